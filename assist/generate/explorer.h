/* The search of one function: what it has seen, and how a candidate comes to count. */
#ifndef ASSIST_GENERATE_EXPLORER_H
#define ASSIST_GENERATE_EXPLORER_H

#include "assist/generate/corpus.h"
#include "assist/generate/tally.h"

struct explorer {
  struct goal *goal;
  struct executor *executor;
  struct tally *tally;
  struct corpus *corpus;
  GRand *random;
  GHashTable *sets;    /* GBytes *: vector sets that some kept test has */
  bool *is_kept_probe; /* by probe */
  bool *is_open;       /* by the goal's obligation */
  unsigned next_proof; /* the first obligation that no proof was tried for */
  unsigned doubts;     /* how many tests were run again, to see why they took two ways */
  double seconds;      /* spent, as reckoned from counts: a seed has to give the same tests */
  GError *error;       /* once set, nothing more is run */
};

/* Runs any number of tests and reckons their cost. Returns a struct outcome * for each, or NULL. */
GPtrArray *explorer_run(struct explorer *explorer, const GPtrArray *tests, struct manner manner);

/* Runs the tests, keeps those that hit something new in the function, and notes findings. Returns
   their outcomes, or NULL. */
GPtrArray *explorer_try(struct explorer *explorer, const GPtrArray *tests);

/* Runs the tests twice more, with outputs. Returns a struct kept_test * for each, or NULL for one
   that went wrong or took two ways; NULL if nothing can be run. */
GPtrArray *explorer_confirm(struct explorer *explorer, const GPtrArray *tests);

/* minimising.c: drops the tests that others make needless, and, until explorer->seconds reaches
   `end`, the inputs that make no difference. */
void explorer_minimise(struct explorer *explorer, double end);

unsigned count_broken_assumptions(const struct goal *goal, const struct test_case *test);

#endif
