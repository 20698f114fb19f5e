/* The sets in a unit's bytes: of a decision's vectors, or of the writes that a read saw. */
#ifndef MODEL_SETS_H
#define MODEL_SETS_H

#include "model/unit.h"

struct keyed_set {
  const struct vector_set *set;
  uint32_t key_size;
};

struct vector_set add_set_to_unit(struct unit *unit, uint32_t capacity, uint32_t key_size);

/* Returns a struct keyed_set for each of the function's sets. */
GArray *sets_of(const struct function *function);

#endif
