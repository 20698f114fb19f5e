/* The validation suite: tool requirements, and cases that carry their own expected results. */
#ifndef REPORT_QUALIFY_SUITE_H
#define REPORT_QUALIFY_SUITE_H

#include "report/status.h"

#define REQUIREMENTS_FILE "requirements.ini"
#define DRIVER_FILE "data/validation/driver.c"

enum result {
  RESULT_NOT_APPLICABLE,
  RESULT_PASSED,
  RESULT_FAILED
}; /* a whole has its parts' MAX */

/* "// expect FUNCTION CRITERION=3/4", or "// expect-status 1 check --min mcdc=100". */
struct expectation {
  char *subject;   /* the function, or the arguments of structcov */
  char *criterion; /* NULL for a status */
  char *wanted, *got;
  bool is_left_out; /* the user's options do not measure the criterion */
  enum result result;
};

struct validation_case {
  char *name; /* "cases/average.c" */
  char *path, *sha256;
  GStrv flags;         /* from "flags:" on its first line */
  GStrv rebuild_flags; /* from "// rebuild FLAGS": it is built again after its run; or NULL */
  bool needs_operating_system;
  GArray *expectations;

  enum result result;
  char *remark; /* why it failed or does not apply */
};

struct requirement {
  char *id, *text;
  char *needs;      /* a criterion without which it does not apply, or NULL */
  GPtrArray *cases; /* struct validation_case * */
};

struct suite {
  char *folder;
  GPtrArray *cases, *requirements;
  GString *manifest; /* of every file that was read, as sha256sum prints it */
};

/* Returns NULL with an error if a file is missing or malformed. */
struct suite *suite_load(const char *folder, GError **error);
void suite_free(struct suite *suite);

static inline struct expectation *expectation_at(const struct validation_case *owner,
                                                 unsigned index) {
  return &g_array_index(owner->expectations, struct expectation, index);
}

typedef struct suite Suite;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

#endif
