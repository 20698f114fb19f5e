/* The unmeasured half of a program of random functions. Each input line is a function's number,
   its arguments and the globals; each output line is its result and the globals. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#define MORE_INPUT 3

static unsigned call(unsigned index, unsigned p, unsigned q);
static jmp_buf out;
unsigned g, h;

unsigned may_leave(unsigned value) {
  if (value % 5)
    return value + 1;
  printf("left %u %u\n", g, h);
  if (value % 4)
    longjmp(out, 1);
  exit(MORE_INPUT); /* which leaves the offset of stdin after this line */
}

int main(void) {
  unsigned index, p, q;
  setjmp(out);
  while (scanf("%u %u %u %u %u", &index, &p, &q, &g, &h) == 5) {
    unsigned result = call(index, p, q);
    printf("%u %u %u\n", result, g, h);
  }
  return 0;
}
