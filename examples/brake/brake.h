/* A toy anti-lock brake controller for one wheel. */
#ifndef BRAKE_H
#define BRAKE_H

#include <stdbool.h>

/* Returns the brake pressure in percent, from speeds in km/h. */
int brake_pressure(int speed, int wheel_speed, bool pedal);

#endif
