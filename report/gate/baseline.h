/* An earlier JSON report, against which coverage must not drop. */
#ifndef REPORT_GATE_BASELINE_H
#define REPORT_GATE_BASELINE_H

#include "report/figures.h"

struct baseline;

/* Needs none of the sources that the report was made from. */
struct baseline *baseline_load(const char *path, GError **error);
void baseline_free(struct baseline *baseline);

/* Appends a verdict on each criterion that `is_asked`, or with NULL on each of the baseline's.
   Returns false if the total or a function dropped, or a file is no longer measured. */
bool baseline_judge(GString *output, const struct baseline *baseline, const struct project *project,
                    const struct figures *figures, const bool *is_asked);

typedef struct baseline Baseline;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

#endif
