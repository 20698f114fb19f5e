/* What a reader must know before trusting the figures. */
#ifndef REPORT_CAVEATS_H
#define REPORT_CAVEATS_H

#include "report/project.h"

/* Code whose obligations are in no total. */
struct omission {
  char *file; /* as shown */
  char *reason;
};

/* Returns each struct omission once, ordered by file; free the array with g_array_unref. */
GArray *omissions_of(const struct project *project);

/* Returns "counted", "stale", "unrelated", "superseded" or "failed". */
const char *standing_name(enum standing standing);

/* Appends a line, starting with `prefix`, for each run that is left out or did not finish, and for
   each omission. A superseded attempt is routine and gets none. */
void append_caveats(GString *text, const struct project *project, const char *prefix);

/* Prints the same lines on stderr. */
void print_caveats(const struct project *project);

#endif
