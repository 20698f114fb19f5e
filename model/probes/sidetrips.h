/* A register that follows what is left of the way from a variable's latest definition when its
   loops are erased. */
#ifndef MODEL_PROBES_SIDETRIPS_H
#define MODEL_PROBES_SIDETRIPS_H

#include "model/probes/planner.h"

/* Returns NULL if the register would need too many states; then only direct tours count. */
struct sidetrips *sidetrips_new(struct planner *planner, const struct flow_variable *variable);
void sidetrips_free(struct sidetrips *sidetrips);

struct reading sidetrips_reading(const struct sidetrips *sidetrips, uint32_t node);

/* Gives facts to the pair's du-paths, from the facts of a reading in the node of its use. */
void prove_sidetrips(struct sidetrips *sidetrips, struct pair *pair, fact_id first_fact);

#endif
