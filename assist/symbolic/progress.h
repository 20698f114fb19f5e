/* Which obligations a search has still to cover, and what a run would add. */
#ifndef ASSIST_SYMBOLIC_PROGRESS_H
#define ASSIST_SYMBOLIC_PROGRESS_H

#include "assist/symbolic/machine.h"

struct progress {
  const struct search_request *request;
  bool *covered;
  uint32_t open_count, candidates;
  uint8_t *misses;      /* by obligation: how often it was expected and not covered */
  GPtrArray *paths;     /* by obligation: path_of */
  GHashTable *prefixes; /* the set of the hashes of those paths' beginnings */
  GHashTable **vectors; /* by decision: the set of those that candidates have shown */
  bool *was_offered;    /* by edge: a candidate took it */
};

struct progress *progress_new(const struct search_request *request);
void progress_free(struct progress *progress);

/* Hands the run's test to the request's runner, if it should add something. */
void progress_offer(struct progress *progress, const struct trace *trace);

#endif
