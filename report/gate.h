/* The gate: whether figures meet thresholds. */
#ifndef REPORT_GATE_H
#define REPORT_GATE_H

#include "report/gate/threshold.h"

/* Appends a verdict on each struct threshold, with the first gaps of those not met, and one on the
   whole. Returns true only if all are met, a run counts, and there was something to cover. */
bool gate_judge(GString *output, const struct project *project, const GArray *thresholds);

#endif
