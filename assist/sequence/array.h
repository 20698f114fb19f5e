/* Builds a sequence covering array. */
#ifndef ASSIST_SEQUENCE_ARRAY_H
#define ASSIST_SEQUENCE_ARRAY_H

#include "assist/sequence/orderings.h"

/* Returns few rows that honour the constraints and show every ordering that is missing. An element
   is a whole row of event_id. The search takes steps in proportion to `effort`, and the result
   depends on nothing but the arguments. */
GArray *array_build(const struct orderings *wanted, uint32_t seed, unsigned effort);

#endif
