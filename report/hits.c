/* Unites the probes and vector sets of attempts. */
#include "report/hits.h"

#include "model/sets.h"
#include "report/parallel.h"

#define SLOT_COMPLETE 2

struct unit_union {
  witness *probes;
  GArray *sets; /* struct keyed_set */
  const struct unit *unit;
  uint32_t *first_members; /* for each joint probe, its first among the unit's joints */
};

struct hits {
  struct unit_union *units;
  unsigned unit_count;
  GHashTable *sets; /* struct vector_set * -> struct set_hits * */
  GMutex sets_lock;
};

static void free_set(void *data) {
  struct set_hits *set = data;
  g_hash_table_unref(set->witness_of_key);
  g_free(set);
}

static void add_empty_sets(struct hits *hits, struct unit_union *into,
                           const struct function *function) {
  g_autoptr(GArray) sets = sets_of(function);
  g_array_append_vals(into->sets, sets->data, sets->len);
  for (uint32_t s = 0; s < sets->len; s++) {
    struct set_hits *set = g_new0(struct set_hits, 1);
    set->witness_of_key =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    g_hash_table_insert(hits->sets, (void *)g_array_index(sets, struct keyed_set, s).set, set);
  }
}

static uint32_t *index_joints(const struct unit *unit) {
  if (unit->joint_count == 0)
    return NULL;
  uint32_t first = unit->joints[0].joint, *index = g_new0(uint32_t, unit->probe_count - first);
  for (uint32_t j = unit->joint_count; j-- > 0;)
    index[unit->joints[j].joint - first] = j;
  return index;
}

struct hits *hits_new(const GPtrArray *units) {
  struct hits *hits = g_new0(struct hits, 1);
  hits->units = g_new(struct unit_union, units->len);
  hits->unit_count = units->len;
  hits->sets = g_hash_table_new_full(NULL, NULL, NULL, free_set);
  g_mutex_init(&hits->sets_lock);
  for (unsigned u = 0; u < units->len; u++) {
    const struct unit *unit = units->pdata[u];
    struct unit_union *into = &hits->units[u];
    *into = (struct unit_union){g_new(witness, unit->probe_count + 1UL),
                                g_array_new(false, false, sizeof(struct keyed_set)), unit,
                                index_joints(unit)};
    for (uint32_t p = 0; p < unit->probe_count; p++)
      into->probes[p] = WITNESS_NONE;
    for (uint32_t f = 0; f < unit->function_count; f++)
      add_empty_sets(hits, into, &unit->functions[f]);
  }
  return hits;
}

void hits_free(struct hits *hits) {
  for (unsigned u = 0; u < hits->unit_count; u++) {
    g_free(hits->units[u].probes);
    g_free(hits->units[u].first_members);
    g_array_unref(hits->units[u].sets);
  }
  g_free(hits->units);
  g_hash_table_unref(hits->sets);
  g_mutex_clear(&hits->sets_lock);
  g_free(hits);
}

/* Most probes have no witness yet; if this one has, the first exchange fails and fetches it. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the exchange writes to it */
static void lower_atomically(witness *best, witness by) {
  witness seen = WITNESS_NONE;
  while (by < seen &&
         !__atomic_compare_exchange_n(best, &seen, by, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    continue;
}

static void add_probe(const struct unit_union *into, uint32_t probe, witness by) {
  if (__atomic_load_n(&into->probes[probe], __ATOMIC_RELAXED) <= by)
    return;
  lower_atomically(&into->probes[probe], by);
  const struct unit *unit = into->unit;
  if (unit->joint_count == 0 || probe < unit->joints[0].joint)
    return;
  for (uint32_t j = into->first_members[probe - unit->joints[0].joint];
       j < unit->joint_count && unit->joints[j].joint == probe; j++)
    lower_atomically(&into->probes[unit->joints[j].member], by);
}

static void add_set(struct set_hits *set, struct keyed_set keyed, const uint8_t *image,
                    witness by) {
  const uint8_t *bytes = image + keyed.set->offset;
  size_t key_size = keyed.key_size;
  set->has_overflowed |= bytes[0] != 0;
  for (uint32_t s = 0; s < keyed.set->capacity; s++) {
    const uint8_t *slot = bytes + 1 + s * (1 + key_size);
    if (slot[0] != SLOT_COMPLETE)
      continue;
    g_autoptr(GBytes) key = g_bytes_new(slot + 1, key_size);
    void *best;
    if (!g_hash_table_lookup_extended(set->witness_of_key, key, NULL, &best) ||
        by < GPOINTER_TO_UINT(best))
      g_hash_table_insert(set->witness_of_key, g_steal_pointer(&key), GUINT_TO_POINTER(by));
  }
}

void hits_add(struct hits *hits, const struct unit_hits *added, witness by) {
  const struct unit_union *into = &hits->units[added->unit_index];
  for (uint32_t p = 0; p < added->probe_count; p++)
    add_probe(into, added->probes[p], by);

  g_mutex_lock(&hits->sets_lock);
  for (unsigned d = 0; d < into->sets->len; d++) {
    struct keyed_set keyed = g_array_index(into->sets, struct keyed_set, d);
    for (uint32_t s = 0; s < added->set_count; s++)
      add_set(g_hash_table_lookup(hits->sets, keyed.set), keyed, added->sets[s], by);
  }
  g_mutex_unlock(&hits->sets_lock);
}

struct reading {
  struct hits *hits;
  const struct runs *runs;
  const GPtrArray *attempts;
  witness by;
};

static void add_unit([[maybe_unused]] const struct attempt *attempt, const struct unit_hits *added,
                     void *data) {
  const struct reading *reading = data;
  hits_add(reading->hits, added, reading->by);
}

static bool add_attempt(unsigned index, void *data, GError **error) {
  struct reading reading = *(const struct reading *)data;
  reading.by = index;
  return runs_visit(reading.runs, reading.attempts->pdata[index], add_unit, &reading, error);
}

bool hits_add_attempts(struct hits *hits, const struct runs *runs, const GPtrArray *attempts,
                       GError **error) {
  struct reading reading = {hits, runs, attempts, WITNESS_NONE};
  return parallel_step("reading runs", attempts->len, add_attempt, &reading, error);
}

const witness *hits_of_probes(const struct hits *hits, unsigned unit_index) {
  return hits->units[unit_index].probes;
}

const struct set_hits *hits_of_set(const struct hits *hits, const struct vector_set *set) {
  return g_hash_table_lookup(hits->sets, set);
}
