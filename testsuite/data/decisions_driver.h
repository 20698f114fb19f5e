/* The unmeasured half of a program of random decisions. Each input line is a function's number
   and the values of its conditions; each output line is an outcome. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static int call(int index, const char *v);
static jmp_buf second_round;

int identity(int value) { return value; }

/* Leaves a do loop whose decision was true, with no further decision in the measured code. */
void stop_if(int round) {
  if (round)
    longjmp(second_round, 1);
}

int main(void) {
  static char values[1001];
  static int index;
  while (scanf("%d %1000s", &index, values) == 2) {
    for (char *value = values; *value; value++)
      *value = *value == 'T';
    if (setjmp(second_round))
      puts("1");
    else
      printf("%d\n", call(index, values));
  }
  return 0;
}
