/* The obligations that a change touches: all those of each function whose tokens differ from a git
   revision's, or that uses a macro, type or declaration that does. */
#ifndef REPORT_GATE_CHANGE_H
#define REPORT_GATE_CHANGE_H

#include "report/figures.h"

struct change {
  char *revision;         /* as the user gave it */
  char *commit;           /* where HEAD's history left it; the working tree is compared with this */
  unsigned touched_count; /* of functions */
  bool *is_touched;       /* as in project->functions */
  GPtrArray *tests;       /* char *: the changed files that are passed over as tests */
  GPtrArray *unmeasured;  /* char *: the files with changed functions that no unit compiled */
};

/* Returns NULL with an error if git, the repository or the revision is missing. */
struct change *change_since(const struct project *project, const char *revision, GError **error);
void change_free(struct change *change);

/* Whether a function's obligations are touched. With no change (NULL), all are. */
static inline bool change_touches(const struct change *change, unsigned function_index) {
  return !change || change->is_touched[function_index];
}

/* Sums the figures of the touched functions. */
struct tallies change_totals(const struct change *change, const struct project *project,
                             const struct figures *figures);

typedef struct change Change;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Change, change_free)

#endif
