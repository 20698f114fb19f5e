/* TESTS named tests of the units that are copies of module.c, for a host or a Cortex-M3. Each test
   feeds a few channels, and records that as events. One in 50 fails. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "examples/firmware/board.h"
#include "runtime/structcov.h"

#ifndef TESTS
#define TESTS 10
#endif

enum { CHANNELS_IN_TEST = 20, SAMPLES = 12, EVENTS = 25 };

/* The benchmark writes this table. */
extern bool (*const adders[])(void *channel, int32_t sample);
extern const unsigned adder_count;

static unsigned random_below(unsigned limit) {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return (state >> 8) % limit;
}

static void feed(unsigned unit) {
  char event[16];
  (void)snprintf(event, sizeof event, "%u", unit % EVENTS + 1);
  structcov_event(event);
  int32_t channel[16] = {0};
  unsigned spread = 1 + random_below(1000);
  for (unsigned s = 0; s < SAMPLES; s++)
    adders[unit](channel, (int32_t)random_below(spread));
}

int main(void) {
#ifdef __arm__
  STRUCTCOV_SET_OUTPUT(board_write_byte);
#endif
  for (unsigned test = 0; test < TESTS; test++) {
    char name[16];
    (void)snprintf(name, sizeof name, "test %u", test);
    STRUCTCOV_BEGIN_TEST(name);
    for (unsigned c = 0; c < CHANNELS_IN_TEST; c++)
      feed(random_below(adder_count));
    STRUCTCOV_END_TEST(test % 50 != 1);
  }
  return 0;
}
