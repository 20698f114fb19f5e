/* The gate: whether figures meet thresholds. */
#ifndef REPORT_GATE_H
#define REPORT_GATE_H

#include "report/figures.h"

struct threshold {
  enum criterion criterion;
  uint32_t millionths; /* 1,000,000 is 100% */
};

/* Reads "mcdc=99.5", with or without a percent sign. */
bool threshold_parse(const char *text, struct threshold *threshold, GError **error);

/* Compares exactly. An unmeasured obligation fails any threshold. */
bool threshold_is_met(struct threshold threshold, const struct tally *tally);

/* Appends a verdict on each struct threshold, with the first gaps of those not met, and one on the
   whole. Returns true only if all are met, a run counts, and there was something to cover. */
bool gate_judge(GString *output, const struct project *project, const GArray *thresholds);

#endif
