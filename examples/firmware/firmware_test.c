/* Runs the brake controller's tests on the target. Each test's hits go out through the UART. */
#include "../brake/brake.h"
#include "board.h"

#include <structcov.h>

static void test(const char *name, int speed, int wheel_speed, bool pedal, int pressure) {
  STRUCTCOV_BEGIN_TEST(name);
  bool passed = brake_pressure(speed, wheel_speed, pedal) == pressure;
  STRUCTCOV_END_TEST(passed);
}

int main(void) {
  STRUCTCOV_SET_OUTPUT(board_write_byte);
  test("parked", 0, 0, true, 100);
  test("coasting", 80, 80, false, 0);
  test("skidding", 80, 40, true, 40);
  test("aquaplaning", 80, 40, false, 0);
  return 0;
}
