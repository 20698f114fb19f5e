/* One decision of three conditions: four tests are enough for MC/DC. */
#include "leap_year.h"

bool is_leap_year(int year) { return (year % 4 == 0 && year % 100 != 0) || year % 400 == 0; }
