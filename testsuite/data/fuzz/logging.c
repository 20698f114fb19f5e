/* Leaves an event log, a trace and a log of checks, and has each kind of name for rules.txt. */
#include "structcov.h"

enum mode { OFF, ON };
struct state {
  unsigned gear : 3;
  enum mode mode;
  double gain;
  short limits[4];
} state;
int speed;

static int clamp(int value, struct state *s) {
  s->limits[1] = (short)value;
  if (value > 250)
    value = 250;
  return value;
}

int main(int argc, char **argv) {
  structcov_event("boot");
  speed = argv[0] ? 300 : 0;
  structcov_event("drive");
  for (int i = 0; i <= argc; i++)
    speed = clamp(speed, &state);
  structcov_event("park");
  return speed != 250;
}
