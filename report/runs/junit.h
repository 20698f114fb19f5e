/* Verdicts from JUnit XML, for the runs of the same name. */
#ifndef REPORT_RUNS_JUNIT_H
#define REPORT_RUNS_JUNIT_H

#include "report/runs/runs.h"

/* Where several cases match one run, the greatest value holds. */
enum case_result { CASE_PASSED, CASE_SKIPPED, CASE_FAILED };

struct junit_case {
  const char *name, *class_name, *suite; /* "" if not given */
  const char *file;
  enum case_result result;
  bool has_run; /* set by junit_judge */
};

struct junit {
  GArray *cases; /* struct junit_case; empty only if no file was read */
  GStringChunk *strings;
};

/* Reads the files at the NULL-terminated `paths`, which may be NULL. Returns NULL with an error
   that names the file, if one is not XML or has no test case. */
struct junit *junit_read(char *const *paths, GError **error);
void junit_free(struct junit *junit);

/* Before runs_select: gives each attempt the verdict of the cases that have its name. It never
   improves a recorded verdict. If a failed case matches no run, any run that is still without a
   verdict may hold its hits, and will be left out. `junit` must outlive `runs`. */
void junit_judge(struct junit *junit, struct runs *runs);

/* Returns "passed", "skipped" or "failed". */
const char *case_result_name(enum case_result result);

#endif
