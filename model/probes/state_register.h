/* A register that holds the state of an automaton over the edges that a function takes. */
#ifndef MODEL_PROBES_STATE_REGISTER_H
#define MODEL_PROBES_STATE_REGISTER_H

#include "model/probes/planner.h"

/* Returns the state after an edge. States are small numbers, and each occurs in one node only,
   except NONE: the state on entry, and after setjmp returns again. */
typedef uint32_t transition(void *automaton, uint32_t state, uint32_t edge);

/* Requests the actions that keep a register up to date. Returns NULL, and requests nothing, if
   there are more than `limit` states. */
struct state_register *state_register_new(struct planner *planner, transition *advance,
                                          void *automaton, uint32_t limit);
void state_register_free(struct state_register *state_register);

/* The register while control is in a node, and the state that each of its values stands for. */
struct reading state_reading(const struct state_register *state_register, uint32_t node);
const GArray *states_in(const struct state_register *state_register, uint32_t node);

#endif
