/* How a change spreads through one unit's macros and declarations. */
#ifndef REPORT_GATE_SPREAD_H
#define REPORT_GATE_SPREAD_H

#include "report/gate/revision.h"

/* Returns the set of struct item * in the files at `paths` that differ from the revision's, or that
   use a name whose meaning does. */
GHashTable *affected_items(struct revision *revision, const GPtrArray *paths, GError **error);

#endif
