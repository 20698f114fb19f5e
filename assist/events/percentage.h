/* The value of --min. */
#ifndef ASSIST_EVENTS_PERCENTAGE_H
#define ASSIST_EVENTS_PERCENTAGE_H

#include <glib.h>

/* Reads a number from 0 to 100, with or without a percent sign. */
static inline bool percentage_read(const char *text, double *percentage) {
  char *end;
  *percentage = g_ascii_strtod(text, &end);
  return end != text && !end[*end == '%'] && *percentage >= 0 && *percentage <= 100;
}

#endif
