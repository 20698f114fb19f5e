/* Lays out and lists sets. */
#include "model/sets.h"

#include "model/decision.h"

struct vector_set add_set_to_unit(struct unit *unit, uint32_t capacity, uint32_t key_size) {
  struct vector_set set = {unit->set_size, capacity};
  unit->set_size += 1 + capacity * (1 + key_size);
  return set;
}

static void list_set(GArray *sets, struct keyed_set keyed) {
  if (keyed.set->capacity > 0)
    g_array_append_val(sets, keyed);
}

GArray *sets_of(const struct function *function) {
  GArray *sets = g_array_new(false, false, sizeof(struct keyed_set));
  for (uint32_t d = 0; d < function->decision_count; d++)
    list_set(sets, (struct keyed_set){&function->decisions[d].set,
                                      vector_key_size(&function->decisions[d])});
  for (uint32_t g = 0; g < function->global_count; g++)
    list_set(sets, (struct keyed_set){&function->globals[g].set, TAG_SIZE});
  return sets;
}
