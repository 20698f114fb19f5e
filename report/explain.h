/* Tells a function's gaps so that a developer can write the missing test. */
#ifndef REPORT_EXPLAIN_H
#define REPORT_EXPLAIN_H

#include "report/figures.h"

/* Each decision on the way doubles the paths, and a long list would bury the other gaps. */
#define PATHS_SHOWN 8

/* Which gaps to tell. */
struct focus {
  const struct source_file *file; /* NULL for any */
  uint32_t line;                  /* 0 for any */
  /* Every gap under this criterion; or, for CRITERION_COUNT, each cause of gaps once. */
  enum criterion criterion;
};

struct explanation {
  GString *output;
  const struct observation *observation;
  const GPtrArray *witnesses; /* struct attempt * */
  unsigned groups;            /* those that the project measures */
  struct focus focus;
  GString *first_gap; /* or NULL; if it is empty, it gets the name that `justify` takes for one */
};

/* Appends the function's gaps, and then its notes. Adds the obligations in focus, covered or not,
   to `in_focus`, and returns whether any of them is a gap. */
bool explain_function(const struct explanation *explanation, uint64_t *in_focus);

/* Appends the gaps as for a whole file, without notes, and calls `visit` after each with the first
   obligation that it tells. The visitor may empty the output. */
typedef void gap_visitor(const struct explanation *explanation, const struct obligation *first,
                         void *data);
void explain_each_gap(const struct explanation *explanation, gap_visitor *visit, void *data);

/* Each appends one block for open obligations that have the same owner, whose figure is `tally`. */
void explain_conditions(const struct explanation *explanation, const struct obligation *gaps,
                        unsigned count, const struct tally *tally);
void explain_du_paths(const struct explanation *explanation, const struct obligation *gaps,
                      unsigned count, const struct tally *tally);

/* Appends test paths that tour what is open under the focus's criterion. Returns false with an
   error for a criterion that is not about the flow graph. */
bool explain_test_paths(const struct explanation *explanation, GError **error);

/* Appends the tables of definitions and uses, pairs, du-paths and dead definitions. */
void explain_def_use(const struct explanation *explanation);

/* Returns what a decision never was: "evaluated", "false", "true", or NULL. */
const char *missing_outcomes(const struct observation *observation,
                             const struct decision *decision);

/* Return a text for each condition that tells it from its neighbours, and mcdc_advise's `fixed`.
   Free them with g_free. */
const char **condition_labels(const struct decision *decision);
char *constant_values(const struct observation *observation, const struct decision *decision);

/* Returns why it is hard to follow the advice, to free with g_free, or NULL. */
char *advice_hindrance(const struct decision *decision, const char *const *labels,
                       const struct advice *advice);
#define CONSTANT_HINDRANCE "it is constant, so no test can show it"

/* Appends "file:line:column: WHAT 2/3 in FUNCTION". */
void explain_heading(const struct explanation *explanation, struct place at, const char *what,
                     const struct tally *tally);

#endif
