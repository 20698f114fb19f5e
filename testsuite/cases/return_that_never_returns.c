// A return is reached once its operand has a value, and a cleanup may end the program too.
// expect leave statement=1/1 call=1/1 exit=0/1
// expect scoped statement=3/4 exit=0/1
#include <setjmp.h>
#include <stdlib.h>
static jmp_buf back;
static int jump(void) { longjmp(back, 1); }
static void finish(int *status) { exit(*status); }
int leave(void) { return jump(); }
int scoped(int go) {
  {
    __attribute__((cleanup(finish))) int status = 0;
    if (go)
      goto out;
  }
out:
  return 1;
}
int main(void) {
  if (!setjmp(back))
    leave();
  return scoped(1);
}
