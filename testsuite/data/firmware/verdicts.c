/* Tests that pass, fail, are never ended, and are stopped by a reset. */
#include "board.h"
#include <structcov.h>

#define STEP(name) static __attribute__((noinline)) void name(void) { __asm__ volatile(""); }
STEP(forgotten) STEP(outside) STEP(passing) STEP(failing) STEP(abandoned) STEP(crashing)

int main(void) {
  STRUCTCOV_SET_OUTPUT(board_write_byte);
  forgotten();
  STRUCTCOV_CLEAR();
  outside();
  STRUCTCOV_BEGIN_TEST_IN("group", "passes");
  passing();
  STRUCTCOV_DUMP();
  STRUCTCOV_END_TEST(1);
  STRUCTCOV_BEGIN_TEST("fails");
  failing();
  STRUCTCOV_END_TEST(0);
  STRUCTCOV_BEGIN_TEST("never ended");
  abandoned();
  STRUCTCOV_BEGIN_TEST("crashes");
  crashing();
  STRUCTCOV_END_TEST(1);
  STRUCTCOV_BEGIN_TEST("crashes");
  crashing();
  __builtin_trap();
}
