/* Joins hits. Probes are listed by index, because few of a unit's are ever hit. */
#include "report/runs/hit_table.h"

#include <string.h>

static void hit_list_free(void *data) {
  struct hit_list *list = data;
  g_free(list->probes);
  g_ptr_array_unref(list->sets);
  g_free(list);
}

GHashTable *hit_table_new(void) {
  return g_hash_table_new_full(unit_key_hash, unit_key_equal, NULL, hit_list_free);
}

static struct hit_list *list_for(GHashTable *table, const struct unit_key *key) {
  struct hit_list *list = g_hash_table_lookup(table, key);
  if (!list) {
    list = g_new(struct hit_list, 1);
    *list = (struct hit_list){.key = *key, .sets = g_ptr_array_new_with_free_func(g_free)};
    g_hash_table_insert(table, &list->key, list);
  }
  return list;
}

static void join_probes(struct hit_list *list, const uint32_t *probes, uint32_t count) {
  uint32_t *joined = g_new(uint32_t, (size_t)list->probe_count + count);
  uint32_t length = 0;
  for (uint32_t i = 0, j = 0; i < list->probe_count || j < count; length++) {
    uint32_t old = i < list->probe_count ? list->probes[i] : NONE;
    uint32_t added = j < count ? probes[j] : NONE;
    joined[length] = MIN(old, added);
    i += old <= added;
    j += added <= old;
  }
  g_free(list->probes);
  list->probes = joined;
  list->probe_count = length;
}

void hit_table_add_probes(GHashTable *table, const struct unit_key *key, uint32_t *probes,
                          uint32_t count) {
  if (count > 0) {
    struct hit_list *list = list_for(table, key);
    if (list->probes) {
      join_probes(list, probes, count);
    } else {
      list->probes = g_steal_pointer(&probes);
      list->probe_count = count;
    }
  }
  g_free(probes);
}

void hit_table_add_sets(GHashTable *table, const struct unit_key *key, const uint8_t *image) {
  if (key->set_size == 0 || (image[0] == 0 && memcmp(image, image + 1, key->set_size - 1) == 0))
    return;
  GPtrArray *sets = list_for(table, key)->sets;
  unsigned place = 0;
  for (; place < sets->len; place++) {
    int order = memcmp(image, sets->pdata[place], key->set_size);
    if (order == 0)
      return;
    if (order < 0)
      break;
  }
  g_ptr_array_insert(sets, (int)place, g_memdup2(image, key->set_size));
}

void hit_table_add_all(GHashTable *table, GHashTable *other) {
  GHashTableIter each;
  g_hash_table_iter_init(&each, other);
  for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
    const struct hit_list *list = value;
    hit_table_add_probes(table, &list->key,
                         g_memdup2(list->probes, list->probe_count * sizeof *list->probes),
                         list->probe_count);
    for (unsigned i = 0; i < list->sets->len; i++)
      hit_table_add_sets(table, &list->key, list->sets->pdata[i]);
  }
}
