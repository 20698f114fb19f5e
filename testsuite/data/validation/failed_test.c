// A test that fails earns nothing, and one that passes keeps what it earned.
// expect by_passing function=1/1 statement=1/1
// expect by_failing function=0/1 statement=0/1
#include <structcov.h>
volatile int sink;
__attribute__((noipa)) void by_passing(void) { sink = 1; }
__attribute__((noipa)) void by_failing(void) { sink = 2; }
int main(void) {
  STRUCTCOV_BEGIN_TEST("passing");
  by_passing();
  STRUCTCOV_END_TEST(1);
  STRUCTCOV_BEGIN_TEST("failing");
  by_failing();
  STRUCTCOV_END_TEST(0);
  return 0;
}
