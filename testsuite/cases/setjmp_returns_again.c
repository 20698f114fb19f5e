// After setjmp returns again no du-path is in progress, and the latest definition is the one made
// before the longjmp: the first definition of v never reaches the return.
// expect retry branch=2/2 all-c-uses=0/1 all-defs=0/1
// expect keep all-c-uses=1/1 all-du-paths=0/1
#include <setjmp.h>
static jmp_buf back;
static void jump(void) { longjmp(back, 1); }
static void *where(void) { return back; }
int retry(void) {
  volatile int v = 1;
  if (setjmp(where()))
    return v;
  v = 2;
  jump();
  return 0;
}
int keep(void) {
  volatile int v = 1;
  if (setjmp(where()))
    return v;
  jump();
  return 0;
}
int main(void) { return retry() + keep() - 3; }
