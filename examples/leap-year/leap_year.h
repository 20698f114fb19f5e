/* The Gregorian calendar's rule. */
#ifndef LEAP_YEAR_H
#define LEAP_YEAR_H

#include <stdbool.h>

/* Whether February of this year has 29 days. */
bool is_leap_year(int year);

#endif
