/* Tries, one at a time, the ways that runs have not taken, until none is left. */
#ifndef ASSIST_SYMBOLIC_TURNS_H
#define ASSIST_SYMBOLIC_TURNS_H

#include "assist/symbolic/searcher.h"

/* How new a way has to be, in the directed order. */
enum turn_level {
  LEVEL_OWN,      /* it leads somewhere new in the function itself */
  LEVEL_CALLEE,   /* or anywhere */
  LEVEL_COUNTING, /* it is new after as many rounds of its loop, as in matching a signature */
  LEVEL_AFTER_2,  /* it is new after the last 2, 5 or 12 choices */
  LEVEL_AFTER_5,
  LEVEL_AFTER_12,
  LEVEL_ANY,
  LEVELS
};

struct turns;

struct turns *turns_new(struct searcher *searcher);
void turns_free(struct turns *turns);

/* Runs on the present values, changes them while that cures a fault, and queues the other ways. */
void turns_explore(struct turns *turns, struct sequence sequence);

/* Takes up to `most` turns, until it is `end`. */
void turns_take(struct turns *turns, enum turn_level last_level, uint32_t most, double end);

/* Returns the paths (struct path *) that have run. */
const GPtrArray *turns_paths(const struct turns *turns);

#endif
