/* Records how an attempt ended. */
#ifndef REPORT_RUNS_VERDICT_H
#define REPORT_RUNS_VERDICT_H

#include "report/runs/runs.h"

/* Replaces the run files that the journal lists by merged files that hold the outcome's verdict,
   one for each test in each folder. Until that is done, the attempt reads as interrupted. */
bool record_verdict(const struct attempt *outcome, const char *journal, GError **error);

#endif
