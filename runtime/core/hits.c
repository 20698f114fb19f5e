/* Vector sets, and adding one image of a unit's bytes to another.

     set:   overflow | state key | state key | ...       open addressing, linear probing

   A slot that is being filled is passed over, so a key may be stored twice but is never torn. */
#include "runtime/core/hits.h"

#include <stdbool.h>

enum slot_state { SLOT_EMPTY, SLOT_CLAIMED, SLOT_COMPLETE };

static bool advance_slot(uint8_t *slot, uint8_t from, uint8_t to) {
  uint8_t *state = slot;
  return __atomic_compare_exchange_n(state, &from, to, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

static bool slot_holds(const uint8_t *slot, const uint8_t *key, unsigned key_size) {
  if (__atomic_load_n(slot, __ATOMIC_ACQUIRE) != SLOT_COMPLETE)
    return false;
  for (unsigned i = 0; i < key_size; i++)
    if (slot[1 + i] != key[i])
      return false;
  return true;
}

static bool fill_slot(uint8_t *slot, const uint8_t *key, unsigned key_size) {
  if (__atomic_load_n(slot, __ATOMIC_RELAXED) != SLOT_EMPTY ||
      !advance_slot(slot, SLOT_EMPTY, SLOT_CLAIMED))
    return false;
  for (unsigned i = 0; i < key_size; i++)
    slot[1 + i] = key[i];
  /* This fails if another test's bytes have been mapped here since the claim. */
  return advance_slot(slot, SLOT_CLAIMED, SLOT_COMPLETE);
}

static unsigned first_slot(const uint8_t *key, unsigned key_size, unsigned capacity) {
  uint32_t hash = 0;
  for (unsigned i = 0; i < key_size; i++)
    hash = (hash + key[i] + 1) * UINT32_C(0x9e3779b1);
  return (hash >> 16) * capacity >> 16; /* Cortex-M0 has no wider product */
}

void __structcov_record_vector(uint8_t *set, unsigned capacity, const uint8_t *key,
                               unsigned key_size) {
  if (__atomic_load_n(set, __ATOMIC_RELAXED))
    return;
  unsigned index = first_slot(key, key_size, capacity);
  for (unsigned tried = 0; tried < capacity; tried++) {
    uint8_t *slot = set + 1 + (size_t)index * (1 + key_size);
    if (slot_holds(slot, key, key_size) || fill_slot(slot, key, key_size))
      return;
    index = index + 1 < capacity ? index + 1 : 0;
  }
  __atomic_store_n(set, 1, __ATOMIC_RELAXED);
}

static void add_set(const struct set_descriptor *set, const uint8_t *from, uint8_t *to) {
  for (uint32_t i = 0; i < set->capacity; i++) {
    const uint8_t *slot = from + 1 + (size_t)i * (1 + set->key_size);
    if (*slot == SLOT_COMPLETE)
      __structcov_record_vector(to, set->capacity, slot + 1, set->key_size);
  }
  if (*from)
    *to = 1;
}

/* Nearly all probes are zero, so look at a word at a time; and leave the image's pages clean. */
static void add_probes(const uint8_t *from, uint8_t *to, size_t count) {
  typedef uintptr_t __attribute__((may_alias)) word;
  for (size_t first = 0; first < count; first += sizeof(word)) {
    if (__builtin_expect(*(const word *)(from + first) == 0, 1))
      continue;
    for (size_t i = first; i < first + sizeof(word) && i < count; i++)
      if (from[i])
        to[i] = 1;
  }
}

void hits_add(const struct unit_descriptor *unit, uint8_t *image) {
  const uint8_t *own = relative_target(&unit->hits);
  const struct set_descriptor *sets = relative_target(&unit->sets);
  add_probes(own, image, unit->probe_count);
  for (uint32_t i = 0; i < unit->set_count; i++) {
    size_t offset = (size_t)unit->probe_count + sets[i].offset;
    add_set(&sets[i], own + offset, image + offset);
  }
}
