// The gate passes exactly when the figure reaches the minimum, and refuses a mistyped one.
// expect door mcdc=2/3 branch=2/2
// expect-status 0 check --min branch=100
// expect-status 0 check --min mcdc=66
// expect-status 1 check --min mcdc=67
// expect-status 1 check --min branch=100 --min mcdc=100
// expect-status 2 check --min mcdx=0
volatile int T = 1, F = 0, sink;
void door(int card, int pin, int key) {
  if (card && pin && key)
    sink++;
}
int main(void) {
  door(T, T, T);
  door(F, T, T);
  door(T, F, T);
  return 0;
}
