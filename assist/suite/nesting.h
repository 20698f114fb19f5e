/* Tests that share a process, as structcov.h records them.

     outer run   |-- main ---------------------------|
     inner tests     |- a -|   |- b -|   |- c -|

   The outer run lacks their hits, and what b leaves in memory can change c. Runs do not name their
   process, so an attempt is taken to be in each other one that it could be in. */
#ifndef ASSIST_SUITE_NESTING_H
#define ASSIST_SUITE_NESTING_H

#include "report/runs/runs.h"

struct judged_attempt {
  const struct attempt *attempt;
  bool has_left_main; /* so it had a process of its own */
  bool is_reached;    /* it ran a function that the change reaches */
};

/* Adds a reason to `tests`, a tree as in struct impact, for each test that holds a reached one or,
   unless tests `are_independent`, follows one in its process. */
void select_by_nesting(const GArray *judged, bool are_independent, GTree *tests);

#endif
