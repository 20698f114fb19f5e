// The two vectors of an independence pair may come from different tests.
// expect both mcdc=1/2 decision=2/2
#include <structcov.h>
volatile int T = 1, F = 0;
int both(int a, int b) { return a && b; }
int main(void) {
  int passed;
  STRUCTCOV_BEGIN_TEST("true");
  passed = both(T, T);
  STRUCTCOV_END_TEST(passed);
  STRUCTCOV_BEGIN_TEST("false");
  passed = !both(T, F);
  STRUCTCOV_END_TEST(passed);
  return 0;
}
