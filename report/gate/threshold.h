/* A minimum for one criterion. */
#ifndef REPORT_GATE_THRESHOLD_H
#define REPORT_GATE_THRESHOLD_H

#include "report/figures.h"

#define MILLION 1000000U
#define MILLIONTHS_IN_PERCENT 10000U

struct threshold {
  enum criterion criterion;
  uint32_t millionths;
  char *pattern; /* the files that it is for; NULL for all */
  char *origin;  /* "structcov.ini:7"; NULL on the command line */
};

/* Reads "mcdc=99.5", with or without a percent sign. */
bool threshold_parse(const char *text, struct threshold *threshold, GError **error);

/* Compares exactly. An unmeasured obligation that is not justified fails any threshold. */
bool threshold_is_met(struct threshold threshold, const struct tally *tally);

#endif
