/* The events that real runs recorded. */
#ifndef ASSIST_EVENTS_RECORDED_H
#define ASSIST_EVENTS_RECORDED_H

#include <stdint.h>

#include "report/status.h"

struct recorded_event {
  char *name;
  uint64_t time; /* microseconds; never less than the time of the event before */
};

/* One attempt at a test, one process that ran without an attempt, or one row of a table. */
struct recording {
  char *test;  /* as messages name it */
  bool counts; /* false for a failed attempt: it can be looked at, but earns nothing */
  bool has_times;
  GArray *events; /* struct recorded_event, in order */
};

/* Tells whether a table's cell names an event. Rows above the first with such a cell are titles. */
typedef bool event_test(const char *name, const void *data);

/* Returns struct recording * from the NULL-terminated `paths`, or from "." if there are none. A
   file that structcov did not write is a table with a test in each row and no header. Other paths
   are loaded as a project, and give the logs of its current attempts. Returns NULL with an error if
   a file is damaged or those paths have no such log. */
GPtrArray *recordings_load(char *const *paths, event_test *is_event, const void *data,
                           GError **error);

#endif
