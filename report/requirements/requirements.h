/* Requirements, and the tests that verify each. */
#ifndef REPORT_REQUIREMENTS_REQUIREMENTS_H
#define REPORT_REQUIREMENTS_REQUIREMENTS_H

#include "report/runs/runs.h"
#include "report/status.h"

#define GENERATED_TEST_PREFIX "generated/"

/* Why a test exists. A generated test follows from the code, so it verifies no requirement. */
enum test_basis { BASIS_REQUIREMENT, BASIS_NONE, BASIS_GENERATED, BASIS_COUNT };

/* A requirement stands as the worst of its tests, which is the greatest value here. */
enum verification {
  VERIFICATION_PASSED,
  VERIFICATION_NO_VERDICT, /* it ran and counts, but nothing says that it passed */
  VERIFICATION_GENERATED,
  VERIFICATION_NOT_RUN, /* no run of this build has its name */
  VERIFICATION_FAILED,
  VERIFICATION_NO_TEST
};

struct test_link {
  char *test; /* as the runs have it; as the table has it if none does */
  enum verification verification;
};

struct requirement {
  char *id, *text;
  GArray *tests; /* struct test_link */
  enum verification verification;
};

struct requirements {
  GStrv paths;         /* of the tables; NULL if there are none */
  GPtrArray *list;     /* struct requirement *, in the order of the tables */
  GHashTable *of_test; /* a test's name -> GPtrArray of struct requirement * */
};

/* Reads the tables at the NULL-terminated `paths`, which may be NULL, and links them to the runs.
   Call runs_select first. Returns NULL with an error that names the file and line. */
struct requirements *requirements_load(char *const *paths, const struct runs *runs, GError **error);
void requirements_free(struct requirements *requirements);

enum test_basis basis_of_test(const struct requirements *requirements, const char *test);

/* Return "requirement", "none" or "generated"; and "passed", "no-verdict", "generated", "not-run",
   "failed" or "no-test". */
const char *basis_name(enum test_basis basis);
const char *verification_name(enum verification verification);

#endif
