/* Finds the sidecars, run files and compiled files under the PATHs of a command line. */
#ifndef REPORT_INPUTS_H
#define REPORT_INPUTS_H

#include "report/status.h"

/* Paths (char *), sorted. A file that can be reached in several ways is listed once. */
struct inputs {
  GPtrArray *sidecars;   /* *.scov.xml */
  GPtrArray *runs;       /* *.scov */
  GPtrArray *binaries;   /* by name or mode, may be an object, archive, library or program */
  GPtrArray *gcov_notes; /* *.gcno */
  GPtrArray *event_logs; /* *.scov-events */
};

/* Searches each of the NULL-terminated `paths` recursively, or "." if there are none. Returns NULL
   with an error if a path is missing, unreadable, or a file of none of these kinds. */
struct inputs *inputs_find(char *const *paths, GError **error);
void inputs_free(struct inputs *inputs);

typedef struct inputs Inputs;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inputs, inputs_free)

#endif
