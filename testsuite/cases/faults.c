// A fault loses at most the node that it is in, also where functions were inlined, and nothing
// after it is credited: not even a call whose argument could not be loaded.
// expect check function=1/1 statement=2/3 branch=1/2 exit=1/2
// expect poke branch=1/2 statement=2/4 exit=0/1
// expect divide branch=0/2
// expect load branch=0/2
// expect pass branch=1/2 call=0/1
#include <setjmp.h>
#include <signal.h>
struct big {
  int part[16];
};
static sigjmp_buf back;
static void recover(int signal_number) { siglongjmp(back, signal_number); }
struct big *volatile nowhere;
int after;
static inline int check(int v) {
  if (v > 0)
    return 1;
  return 0;
}
__attribute__((noipa)) void poke(struct big *p, int v) {
  if (check(v)) {
    p->part[0] = 1;
    after = 1;
    after++;
  }
}
__attribute__((noipa)) int take(struct big b) { return b.part[0]; }
__attribute__((noipa)) int pass(int v) {
  struct big *p = nowhere;
  return v ? take(*p) : 0;
}
__attribute__((noipa)) int divide(int a, int b, int c) {
  int r = a / b;
  if (c > 0)
    return r;
  return 0;
}
__attribute__((noipa)) int load(const struct big *p, int c) {
  int r = p->part[0];
  if (c > 0)
    return r;
  return 0;
}
int main(void) {
  signal(SIGFPE, recover);
  signal(SIGSEGV, recover);
  if (!sigsetjmp(back, 1))
    poke(nowhere, 1);
  if (!sigsetjmp(back, 1))
    pass(1);
  if (!sigsetjmp(back, 1))
    divide(1, 0, 1);
  if (!sigsetjmp(back, 1))
    load(nowhere, 1);
  return 0;
}
