/* What a run should do for an obligation: take some of the function's edges, one after another. */
#ifndef ASSIST_SYMBOLIC_AIM_H
#define ASSIST_SYMBOLIC_AIM_H

#include "model/unit.h"

#define FAR (UINT32_MAX / 2)

struct aim {
  const struct function *function;
  GArray *edges;       /* uint32_t; at least one */
  uint32_t *distances; /* by node: how many edges lie before the first, or FAR */
};

/* Takes the edges. */
struct aim aim_new(const struct function *function, GArray *edges);
void aim_clear(struct aim *aim);

/* Returns how many of the aim's edges a run has behind it, given how many it had before `edge`,
   which is NONE at the end of a call. */
uint32_t aim_advance(const struct aim *aim, uint32_t matched, uint32_t edge);

/* Returns how many edges a run would still lack after this one: 0 if it has arrived, or FAR. */
uint32_t aim_distance_after(const struct aim *aim, uint32_t matched, uint32_t edge);

/* Returns the edges (uint32_t) of a vector in which the condition is evaluated, or NULL. With a
   `partner`, the two show that the condition decides the outcome. Free choices are made at random.
 */
GArray *edges_of_vector(const struct function *function, uint32_t decision, uint32_t condition,
                        const char *partner, GRand *random);

#endif
