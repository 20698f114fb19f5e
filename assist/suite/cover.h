/* The cheapest choice of tests that meets every need: set cover, in which a need may take two
   tests.

     need:  (one of {1 4} and one of {2})  or  (one of {3} and one of {3 5})  */
#ifndef ASSIST_SUITE_COVER_H
#define ASSIST_SUITE_COVER_H

#include <glib.h>
#include <stdint.h>

/* One way to meet a need: a test from each side. A side holds distinct uint32_t, at least one. */
struct way {
  const GArray *sides[2];
};

struct cover;

/* Costs are positive, and are copied. */
struct cover *cover_new(const int64_t *costs, uint32_t test_count);
void cover_free(struct cover *cover);

/* Adds a need that any of the ways meets; there is at least one. They are copied. */
void cover_add_need(struct cover *cover, const struct way *ways, unsigned way_count);

struct choice {
  bool *is_chosen; /* for each test; free it with g_free */
  int64_t cost;
  int64_t bound; /* no choice costs less; equal to `cost` if this one is proved the best */
};

/* The choice meets every need and has no test to spare, however short the time is. */
struct choice cover_solve(const struct cover *cover, int milliseconds);

#endif
