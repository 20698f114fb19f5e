/* The gate: whether a project, or a change to it, meets what is asked. */
#ifndef REPORT_GATE_GATE_H
#define REPORT_GATE_GATE_H

#include "report/gate/baseline.h"
#include "report/gate/change.h"
#include "report/gate/threshold.h"

/* Judges the thresholds and profiles of project->settings on what `change` touches, and the whole
   project against `baseline`; either may be NULL. Appends each verdict, with the first gaps of
   those not met. Returns true only if all are met, a run counts, no sidecar is lost and, without
   a change, there was something to cover. */
bool gate_judge(GString *output, const struct project *project, const struct change *change,
                const struct baseline *baseline);

/* Returns whether the threshold is met on what `change` touches, which may be NULL, and sets the
   tally that it is judged on. */
bool gate_meets(const struct project *project, const struct figures *figures,
                const struct change *change, struct threshold threshold, struct tally *tally);

/* Fails, naming the line, if a threshold's path has no function. */
bool gate_check_paths(const struct project *project, GError **error);

#endif
