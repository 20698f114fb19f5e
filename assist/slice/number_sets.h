/* Sets of small numbers. Equal sets are stored once and have the same name, so that most steps of a
   fixed-point iteration cost one comparison. */
#ifndef ASSIST_SLICE_NUMBER_SETS_H
#define ASSIST_SLICE_NUMBER_SETS_H

#include "model/unit.h"

typedef uint32_t set_id;
#define EMPTY_SET 0

struct number_sets;
struct number_sets *number_sets_new(void);
void number_sets_free(struct number_sets *sets);

set_id set_of(struct number_sets *sets, const uint32_t *numbers, size_t count);
set_id set_union(struct number_sets *sets, set_id left, set_id right);
set_id set_minus(struct number_sets *sets, set_id left, set_id right);
uint32_t set_size(const struct number_sets *sets, set_id set);

/* Returns the least member that is at least `from`, or NONE. */
uint32_t set_next(const struct number_sets *sets, set_id set, uint32_t from);

#define FOR_MEMBERS(member, sets, set)                                                             \
  for (uint32_t member = set_next(sets, set, 0); (member) != NONE;                                 \
       (member) = set_next(sets, set, (member) + 1))

#endif
