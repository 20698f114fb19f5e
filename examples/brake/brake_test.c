/* usage: tests NAME
   The tests in tests.txt take every branch, but leave a gap in MC/DC that "high-speed" closes. */
#include "brake.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct test {
  const char *name;
  int speed, wheel_speed;
  bool pedal;
  int pressure;
} tests[] = {
    {"parked", 0, 0, true, 100},        {"coasting", 80, 80, false, 0},
    {"skidding", 80, 40, true, 40},     {"aquaplaning", 80, 40, false, 0},
    {"high-speed", 220, 220, true, 40}, {"cruising", 220, 220, false, 0},
};

int main(int argc, char **argv) {
  for (size_t i = 0; argc == 2 && i < sizeof tests / sizeof *tests; i++) {
    const struct test *test = &tests[i];
    if (strcmp(test->name, argv[1]) == 0)
      return brake_pressure(test->speed, test->wheel_speed, test->pedal) != test->pressure;
  }
  fputs("usage: tests NAME, with a name from brake_test.c\n", stderr);
  return EXIT_FAILURE;
}
