/* Dynamic slices: what did affect a point, or was affected by it, in the runs of some tests. */
#ifndef ASSIST_SLICE_DYNAMIC_H
#define ASSIST_SLICE_DYNAMIC_H

#include "assist/slice/slice.h"

/* Returns the union of the slices at each execution of the point in the NULL-terminated `tests`,
   passed or failed, from the traces beside their runs. Returns NULL with an error
   if a test has no trace, or none of them reached the point. */
struct slice *dynamic_slice(const struct project *project, char *const *tests,
                            const struct point *point, enum direction direction, GError **error);

/* Sets of lines (report/line_set.h) for one attempt. */
struct outcome_slice {
  GHashTable *executed;
  GHashTable *inside;
};

/* Returns a struct outcome_slice for each of `attempts` (struct attempt *) that has a whole trace,
   by attempt. It is the backward slice of `point`; or if that is NULL, of the attempt's last step
   and of all that it handed to code without a trace. */
GHashTable *dynamic_outcome_slices(const struct project *project, const GPtrArray *attempts,
                                   const struct point *point, GError **error);

#endif
