/* A decision as a short-circuit graph: which condition is evaluated after each outcome.

     (a && b) || c        a --T--> b --T--> true
                          |F       |F
                          +------> c --T--> true, --F--> false      */
#ifndef MODEL_DECISION_H
#define MODEL_DECISION_H

#include "model/unit.h"

#define DECIDED_FALSE (UINT32_MAX - 1)
#define DECIDED_TRUE UINT32_MAX

/* MC/DC is measured for decisions of up to this many conditions. */
#define MAX_CONDITIONS 1000

/* A later condition's index, DECIDED_FALSE or DECIDED_TRUE, for the values false and true. */
struct successors {
  uint32_t after[2];
};

static inline bool is_decided(uint32_t successor) { return successor >= DECIDED_FALSE; }

/* Returns the successors of each condition; free them with g_free. */
struct successors *decision_successors(const struct decision *decision);

/* Returns the outcome when the conditions have these values. */
bool decision_outcome(const struct decision *decision, const bool *values);

/* The bytes in a key of the decision's vector set. */
uint32_t vector_key_size(const struct decision *decision);

#endif
