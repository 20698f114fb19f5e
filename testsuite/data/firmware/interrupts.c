/* A fast timer interrupts the main loop, and both set bits of the same bytes. In each round the
   interrupt hits one probe once, so a store that is not atomic sooner or later loses it. */
#include "board.h"
#include <structcov.h>

#define REGISTER(address) (*(volatile unsigned *)(address))
extern const unsigned __structcov_table[];
static volatile unsigned ticks, sink;

static __attribute__((noinline)) void in_interrupt(void) { sink++; }
static __attribute__((noinline)) void in_loop(void) { sink++; }

__attribute__((no_structcov)) static void tick(void) {
  REGISTER(0xe000e010) = 0;
  REGISTER(0xe000ed04) = 1 << 25; /* in case the timer has run out twice */
  in_interrupt();
  ticks++;
}

static void (*vectors[16])(void) __attribute__((aligned(128))) = {[15] = tick};

__attribute__((no_structcov)) int main(void) {
  const unsigned *unit = __structcov_table;
  while (unit[4] == 0)
    unit += unit[1] / 4;
  volatile unsigned char *hits = (unsigned char *)unit[2];
  in_interrupt();
  in_loop();
  unsigned char both = *hits;
  REGISTER(0xe000ed08) = (unsigned)vectors;
  for (unsigned round = 0; round < 200; round++) {
    *hits = 0;
    REGISTER(0xe000e014) = 2 + round;
    REGISTER(0xe000e018) = 0;
    REGISTER(0xe000e010) = 7;
    for (volatile unsigned wait = 0; wait < 4; wait++)
      continue;
    in_loop();
    while (ticks <= round)
      continue;
    board_write_byte(*hits == both && (both & (both - 1)) ? '.' : 'X');
  }
  return 0;
}
