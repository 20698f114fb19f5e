// Nothing after a call that did not return is credited, with no help from a C library.
// expect work statement=2/4 call=1/2 exit=0/1
// expect unreached function=0/1
static void *back[5];
volatile int sink;
__attribute__((noipa)) void jump_away(void) { __builtin_longjmp(back, 1); }
__attribute__((noipa)) void unreached(void) { sink = 3; }
__attribute__((noipa)) void work(void) {
  sink = 1;
  jump_away();
  sink = 2;
  unreached();
}
int main(void) {
  if (!__builtin_setjmp(back))
    work();
  return sink - 1;
}
