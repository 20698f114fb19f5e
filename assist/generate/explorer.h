/* The search of one function: what it has seen, and how a candidate comes to count. */
#ifndef ASSIST_GENERATE_EXPLORER_H
#define ASSIST_GENERATE_EXPLORER_H

#include "assist/generate/execution.h"
#include "assist/generate/tally.h"

/* A test that got somewhere new, to change further. */
struct parent {
  struct test_case *test;
  GArray *comparisons;
};

struct explorer {
  struct goal *goal;
  struct executor *executor;
  struct tally *tally;
  GRand *random;
  GPtrArray *parents;   /* struct parent * */
  GHashTable *features; /* probes and comparisons that some parent has */
  GHashTable *sets;     /* GBytes *: vector sets that some kept test has */
  bool *is_kept_probe;  /* by probe */
  bool *is_open;        /* by the goal's obligation */
  uint64_t effort;      /* spent, in candidates of a usual length */
  GError *error;        /* once set, nothing more is run */
};

/* Runs the tests, keeps those that hit something new in the function, and notes findings. Returns
   how many ran to their end. */
unsigned explorer_try(struct explorer *explorer, const GPtrArray *tests);

/* Drops the tests that others make needless, and the inputs that make no difference. */
void explorer_minimise(struct explorer *explorer);

unsigned count_broken_assumptions(const struct goal *goal, const struct test_case *test);

#endif
