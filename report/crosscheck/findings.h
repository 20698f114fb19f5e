/* The results of comparing with gcov, and the known reasons why the two differ. */
#ifndef REPORT_CROSSCHECK_FINDINGS_H
#define REPORT_CROSSCHECK_FINDINGS_H

#include "report/crosscheck/gcov.h"
#include "report/observation.h"

enum subject { SUBJECT_FUNCTION, SUBJECT_LINE, SUBJECT_DECISION, SUBJECT_COUNT };

enum finding_class {
  CLASS_AGREEMENT,
  CLASS_DISAGREEMENT,
  /* Nothing to compare with. */
  CLASS_NO_COVERAGE_BUILD,
  CLASS_UNMEASURED,
  CLASS_NO_CODE,
  CLASS_NO_DECISION,
  /* Known differences. */
  CLASS_OTHER_RUNS,
  CLASS_DEAD_CODE,
  CLASS_STRAIGHT_RUN,
  CLASS_SHARED_RETURN,
  CLASS_MASKED_CREDIT,
  CLASS_COUNT
};

struct finding {
  enum subject subject;
  enum finding_class class;
  const struct source_file *file;
  uint32_t line;
  char *text; /* what each tool says; NULL if they agree */
};

struct comparison {
  const struct project *project;
  const struct gcov_counts *gcov;
  GPtrArray *observations; /* of each of the project's functions */
  GArray *findings;        /* struct finding */
};

/* Compares what `hits` prove with gcov's counts. Returns each struct finding, in an order that does
   not depend on the hits; free the array with g_array_unref. */
GArray *findings_of(const struct project *project, const struct hits *hits,
                    const struct gcov_counts *gcov);

/* Adds a finding, and takes `text`. */
void add_finding(struct comparison *comparison, enum subject subject, enum finding_class class,
                 const struct source_file *file, uint32_t line, char *text);

void compare_lines(struct comparison *comparison);
void compare_decisions(struct comparison *comparison);

#endif
