// A function without probes stays in the total, earns nothing by running, and fails any gate.
// expect hidden function=0/1 statement=0/2 mcdc=0/1
// expect-status 1 check --min mcdc=0
volatile int T = 1, F = 0, sink;
__attribute__((no_structcov)) void hidden(int on) {
  if (on)
    sink++;
}
int main(void) {
  hidden(T);
  hidden(F);
  return 0;
}
