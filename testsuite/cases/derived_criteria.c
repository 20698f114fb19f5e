// The criteria that are made of others' obligations. `a` has only p-uses, `b` and `c` only c-uses.
// expect pick decision=1/2 condition=1/2 cdc=2/4 all-defs=2/3 all-c-uses=1/2 all-p-uses=1/2
// expect pick all-c-uses-some-p-uses=2/3 all-p-uses-some-c-uses=2/4 all-du-paths=2/4
volatile int T = 1;
int pick(int a, int b, int c) {
  if (a)
    return b;
  return c;
}
int main(void) { return pick(T, 0, 1); }
