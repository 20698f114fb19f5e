/* What gcov counted in a build that has --coverage too. It never changes a figure. */
#ifndef REPORT_CROSSCHECK_GCOV_H
#define REPORT_CROSSCHECK_GCOV_H

#include "report/project.h"

#define MOST_GCOV_CONDITIONS 64

/* Masking MC/DC of one decision, from GCC 14 and later. */
struct gcov_decision {
  unsigned condition_count;
  uint64_t seen[2]; /* bit i: condition i was false, or true, and not masked */
};

/* United over the units that compiled the line. */
struct gcov_line {
  uint64_t count;
  bool has_unexecuted_block;
  bool has_variants; /* the units disagree on its decisions, so only the first unit's are kept */
  GArray *decisions; /* struct gcov_decision */
};

struct gcov_counts;

/* Runs gcov on each *.gcno under the NULL-terminated `paths`, or under "." if there are none.
   `program` is the gcov to run, or NULL for $GCOV or else the one on the PATH that has the version
   of the project's compiler. Returns NULL with an error if there is no such file or gcov, or if
   gcov rejects a file. */
struct gcov_counts *gcov_load(const struct project *project, char *const *paths,
                              const char *program, GError **error);
void gcov_counts_free(struct gcov_counts *counts);

/* Whether any unit with --coverage has code in the file. */
bool gcov_has_file(const struct gcov_counts *counts, const struct source_file *file);

/* Returns NULL if gcov knows no code on the line. */
const struct gcov_line *gcov_line_at(const struct gcov_counts *counts,
                                     const struct source_file *file, uint32_t line);

/* Returns how often the function was entered, or NULL if gcov does not list it. */
const uint64_t *gcov_entries_of(const struct gcov_counts *counts, const struct source_file *file,
                                const char *function);

/* Whether any unit was compiled with -fcondition-coverage and has a decision. */
bool gcov_has_decisions(const struct gcov_counts *counts);

/* Returns the command that was run and its version, as in "gcov-12 12.2.0". */
const char *gcov_description(const struct gcov_counts *counts);

typedef struct gcov_counts GcovCounts;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GcovCounts, gcov_counts_free)

#endif
