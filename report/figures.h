/* Counts of obligations. */
#ifndef REPORT_FIGURES_H
#define REPORT_FIGURES_H

#include "report/obligations.h"
#include "report/project.h"

/* The rest of the total is open. */
struct tally {
  uint64_t covered, justified, unmeasured, total;
};

struct tallies {
  struct tally of[CRITERION_COUNT];
};

/* A criterion that is not in the project's groups has zeros, and belongs in no report. */
struct figures {
  struct tallies totals;
  struct tallies functions[]; /* as in project->functions */
};

/* Counts what `hits` cover, be they the project's or one attempt's. Free the result with g_free. */
struct figures *figures_count(const struct project *project, const struct hits *hits);

void tally_obligation(struct tally *tally, const struct obligation *obligation);
void tallies_add(struct tallies *sum, const struct tallies *added);

/* Returns "66.6%", rounded down; "n/a" for a total of 0; or "-" if some are unmeasured. Free it
   with g_free. */
char *tally_percentage(const struct tally *tally);

#endif
