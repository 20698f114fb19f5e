/* What a suite must still do to keep the obligations that it covers. */
#ifndef ASSIST_SUITE_NEEDS_H
#define ASSIST_SUITE_NEEDS_H

#include "assist/suite/cover.h"
#include "report/obligations.h"
#include "report/project.h"

/* A suite is a GPtrArray of tests, and a test a GPtrArray of its struct attempt *. The runs without
   a name, in `unnamed`, cannot be chosen and are relied on only where the tests do not suffice. */
struct suite {
  GPtrArray *tests;
  GPtrArray *unnamed;
};

/* `criteria` has a bit for each enum criterion. */
bool needs_add(struct cover *cover, const struct project *project, const struct suite *suite,
               uint32_t criteria, GError **error);

/* Counts the obligations that the hits cover under the criteria. */
uint64_t covered_count(const struct project *project, const struct hits *hits, uint32_t criteria);

#endif
