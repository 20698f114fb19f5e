/* Fault localisation: ranks lines by how closely what runs there goes with the tests that fail. */
#ifndef ASSIST_SUITE_LOCATE_H
#define ASSIST_SUITE_LOCATE_H

#include "report/line_set.h"
#include "report/project.h"

enum suspicion_formula { FORMULA_OCHIAI, FORMULA_DSTAR };

struct locating {
  enum suspicion_formula formula;
  bool only_statements;
  GPtrArray *failed, *passed; /* struct attempt * */
  GHashTable *slices;         /* as from dynamic_outcome_slices, or NULL */
};

struct suspect {
  struct source_line at;
  double suspicion;
  const char *function;
  char *reason;            /* the statement, vector or pair that is most suspicious there */
  unsigned failed, passed; /* the tests that ran that */
  unsigned statements;     /* those on the line that any test ran */
  unsigned slices;         /* of the failed tests, those that hold the line */
  unsigned rank;           /* one more than the number of lines that are more suspicious */
};

/* Returns a struct suspect for each line that a test ran, the most suspicious first. Returns NULL
   with an error if a run file is damaged. */
GArray *locate_suspects(const struct project *project, const struct locating *locating,
                        GError **error);

#endif
