// Every branch is taken and every write runs, yet two paths and one write's use are missing.
// expect two_forks edge-pair=4/6 prime-path=2/4 path=2/4
// expect is_armed coupling=1/2
volatile int T = 1, F = 0;
int armed;
void arm(void) { armed = 1; }
void disarm(void) { armed = 0; }
int is_armed(void) { return armed; }
int two_forks(int a, int b) {
  int sum = 0;
  if (a)
    sum += 1;
  if (b)
    sum += 2;
  return sum;
}
int main(void) {
  disarm();
  arm();
  return is_armed() + two_forks(T, T) + two_forks(F, F) != 4;
}
