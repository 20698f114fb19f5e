/* The forms in which scenarios are written. */
#ifndef ASSIST_SCENARIO_FORMATS_H
#define ASSIST_SCENARIO_FORMATS_H

#include "assist/scenario/plan.h"

#define SCENARIO_FORMATS "table, csv, json, cunit, svg or dot"

typedef bool plan_writer(GString *output, const struct plan *plan, GError **error);

/* Returns the writer of one of SCENARIO_FORMATS, in any letter case, or NULL. */
plan_writer *plan_writer_named(const char *name);

#endif
