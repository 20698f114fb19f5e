/* One function for each kind of input. No test of its own exists. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum gear { PARK, DRIVE = 7 };
struct wheel { int16_t speed; unsigned locked : 1, wear : 3; const char tag; };
struct car { struct wheel wheels[4]; struct car *trailer; enum gear gear; float load; };
extern uint16_t battery;
extern const int calibration[];
static int limit = 5;
int read_sensor(int channel);
void read_pair(int *first, struct wheel *second);
_Noreturn void panic(void);

static int hidden(int x) { return x > limit && battery == 12345; }
int (*keep)(int) = hidden;
int members(struct car *car) {
  if (car && car->gear == DRIVE && car->wheels[2].wear == 5 && car->trailer && car->load > 2.5f)
    return car->wheels[1].speed = 3;
  return 0;
}
int by_value(struct wheel wheel) { return wheel.locked && wheel.tag == 'x'; }
int stubs(void) {
  int first = 0;
  struct wheel second = {0};
  read_pair(&first, &second);
  if (read_sensor(0) == 700 && read_sensor(1) < 0 && first == 9)
    panic();
  return second.speed > 100 ? calibration[2] > 4 && first : -1;
}
int debounce(int pressed) {
  static int count;
  count = pressed ? count + 1 : 0;
  return count >= 20 && pressed;
}
int status(void) { return (*(volatile uint32_t *)0x40001000 & 4) && *(volatile uint8_t *)0xe000e010 == 3; }
int text(const char *s) { return s && strlen(s) > 2 && s[0] == '='; }
int callback(int (*f)(int), double x) { return f && x < -1.5 ? f(1) : 0; }
int files(int really) {
  if (really && remove("precious") == 0 && system("touch made") == 0)
    return printf("done\n");
  return 0;
}
