/* Which obligations a search has still to cover, and what a run would add. */
#ifndef ASSIST_SYMBOLIC_PROGRESS_H
#define ASSIST_SYMBOLIC_PROGRESS_H

#include "assist/symbolic/machine.h"

struct progress {
  const struct search_request *request;
  bool *covered;
  uint32_t open_count, candidates;
  uint32_t surprises;   /* how many candidates in a row did not do as expected */
  uint8_t *misses;      /* by obligation: how often it was expected and not covered */
  GPtrArray *paths;     /* by obligation: path_of */
  GHashTable *prefixes; /* the set of the hashes of those paths' beginnings */
  GPtrArray **vectors;  /* by decision: those (char *) that runs have shown */
  bool *was_offered;    /* by edge: a candidate took it */
};

struct progress *progress_new(const struct search_request *request);
void progress_free(struct progress *progress);

/* Hands the run's test to the request's runner, if it should add something. Returns the work
   that it took to tell. */
uint64_t progress_offer(struct progress *progress, const struct trace *trace);

/* Lets the request prove what it can. */
void progress_prove(struct progress *progress);

/* Whether the obligation is open, and not given up. */
bool is_wanted(const struct progress *progress, uint32_t obligation);

#endif
