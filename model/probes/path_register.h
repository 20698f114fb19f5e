/* One register that follows every path with an obligation, of all variables at once. */
#ifndef MODEL_PROBES_PATH_REGISTER_H
#define MODEL_PROBES_PATH_REGISTER_H

#include "model/probes/planner.h"

/* Requests the actions that keep the register up to date. No path may be added afterwards. */
struct path_register *path_register_new(struct planner *planner, const struct paths *paths);
void path_register_free(struct path_register *path_register);

/* The register while control is in a node. */
struct reading path_reading(const struct path_register *path_register, uint32_t node);

/* Gives facts to tours that end in `node`, from the facts of a reading of the register there.
   No tour may be of the empty path. */
void prove_tours(struct path_register *path_register, uint32_t node, fact_id first_fact,
                 const GPtrArray *tours);

#endif
