/* Eases the brake while the wheel slips, or at a speed where full pressure would lock it. */
#include "brake.h"

enum { EASED_PRESSURE = 40, FULL_PRESSURE = 100 };

static int slip_percent(int speed, int wheel_speed) {
  if (speed == 0)
    return 0;
  return 100 * (speed - wheel_speed) / speed;
}

int brake_pressure(int speed, int wheel_speed, bool pedal) {
  int slip = slip_percent(speed, wheel_speed);
  int pressure = pedal ? FULL_PRESSURE : 0;
  if ((slip > 20 || speed > 200) && pedal)
    pressure = EASED_PRESSURE;
  return pressure;
}
