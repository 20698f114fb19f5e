/* Runs program() as one test. */
#include <structcov.h>
int program(void);
#ifdef __arm__
void board_write_byte(char byte);
#endif

__attribute__((no_structcov)) int main(void) {
#ifdef __arm__
  STRUCTCOV_SET_OUTPUT(board_write_byte);
#endif
#ifdef __ARM_FP
  *(volatile unsigned *)0xe000ed88 |= 0xf << 20; /* turns the floating-point unit on */
#endif
  STRUCTCOV_BEGIN_TEST("all");
  STRUCTCOV_END_TEST(program() == 0);
  return 0;
}
