/* Looks for tests that cover open obligations, by symbolic execution. */
#ifndef ASSIST_SYMBOLIC_SEARCH_H
#define ASSIST_SYMBOLIC_SEARCH_H

#include "assist/symbolic/subject.h"
#include "assist/symbolic/test_case.h"
#include "report/obligations.h"

enum search_order { SEARCH_DIRECTED, SEARCH_DEPTH_FIRST, SEARCH_BREADTH_FIRST, SEARCH_RANDOM };

struct candidate {
  const struct test_case *test; /* copy it to keep it */
  const GArray *edges;          /* uint32_t: the edges it should take, with NONE after each call */
  const bool *expected; /* by obligation: it should be covered once this and the earlier have run */
};

/* Runs a candidate against the real code, and sets covered[i] for each of the request's obligations
   that is now covered. Returns false if the run earned nothing, as after a crash. A candidate may
   bring only the first vector of an MC/DC pair, so keep each one that ran. */
typedef bool candidate_runner(const struct candidate *candidate, bool *covered, void *data);

struct search_request {
  struct subject subject;
  const struct obligation *obligations; /* open */
  uint32_t obligation_count;

  /* By symbol: the functions and variables that a test defines. NULL: what is neither defined,
   * built in nor the system's. */
  const bool *is_stubbed;
  bool
      is_host; /* a test can set registers, make allocations fail and put its objects on the heap */
  const struct observation *known; /* what has run already; or NULL */

  enum search_order order;
  uint32_t seed;
  /* The search adds to *spent what it reckons from its count of steps, so that a seed always gives
     the same tests, and stops when that reaches `seconds`. The runner may add to it too. */
  double seconds, *spent;

  candidate_runner *run;
  /* Called once, when the easy obligations are covered, to mark those that need no test; or NULL.
   */
  void (*prove)(bool *is_decided, void *data);
  void *data;
};

/* Goes on until all is covered, no path is left or the budget is spent. Candidates meet the
   assumptions and have no undefined behaviour that the search can see. Returns the first construct
   that it met and does not support. */
struct unsupported search_tests(const struct search_request *request);

#endif
