#include <setjmp.h>
#include <stdarg.h>

struct pair { int x, y; };
jmp_buf landing;
int input, output;

struct pair swap(struct pair from) {
  struct pair to;
  to.x = from.y; // swap-x
  to.y = from.x; // swap-y
  return to; // swap-out
}

int twice(int value, int unused) {
  return 2 * value; // twice
}

void jump(int code) {
  longjmp(landing, code); // longjmp
}

void *work(void *unused) {
  output = input + 1; // worker
  return 0;
}

int pick(int count, ...) {
  va_list list;
  va_start(list, count);
  int value = va_arg(list, int); // va-arg
  va_end(list);
  return value;
}
