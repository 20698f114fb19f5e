/* The scope of a report or a check: only the obligations on the lines of a slice. */
#ifndef REPORT_SCOPE_H
#define REPORT_SCOPE_H

#include "report/line_set.h"
#include "report/project.h"

#define SLICE_FORMAT "structcov-slice"
#define SLICE_VERSION 1

struct scope {
  char *description; /* "only the 12 lines of slice.json count: backward slice of ..." */
  GHashTable *lines;
};

/* Limits the project to the slice whose JSON is at `path`. Fails if that has no lines, names a file
   that no unit has, or was made from other text. */
bool scope_load(struct project *project, const char *path, GError **error);
void scope_free(struct scope *scope);

#endif
