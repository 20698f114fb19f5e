/* What the parts of a search share. */
#ifndef ASSIST_SYMBOLIC_SEARCHER_H
#define ASSIST_SYMBOLIC_SEARCHER_H

#include "assist/symbolic/progress.h"

struct searcher {
  const struct search_request *request;
  struct inputs_table *inputs;
  struct inverter inverter;
  struct progress *progress;
  struct path **witnesses; /* by edge: a short path that took it, or NULL */
  struct path *first;      /* the first that ran */
  uint64_t reckoned_work;  /* the part of the pool's that is in *request->spent */
  bool has_static_state, has_own_static_state; /* a run met a static local */
  struct unsupported unsupported;
};

struct searcher searcher_new(const struct search_request *request);
void searcher_clear(struct searcher *searcher);

/* Returns *request->spent, brought up to date. */
double searcher_seconds(struct searcher *searcher);

/* Whether all is covered, or the budget or the time until `end` is spent. */
bool searcher_is_over(struct searcher *searcher, double end);

/* Runs the machine on the present values, and offers the test if the run ends. Unref the path. */
struct path *searcher_run(struct searcher *searcher, struct sequence sequence, struct guide *guide);

#endif
