/* The hits of some pieces, joined unit by unit. */
#ifndef REPORT_RUNS_HIT_TABLE_H
#define REPORT_RUNS_HIT_TABLE_H

#include "report/runs/store.h"

struct hit_list {
  struct unit_key key;
  uint32_t *probes; /* ascending */
  uint32_t probe_count;
  GPtrArray *sets; /* distinct images, sorted */
};

/* Returns an empty table of struct hit_list by struct unit_key. */
GHashTable *hit_table_new(void);

/* Takes `probes`, which must ascend. */
void hit_table_add_probes(GHashTable *table, const struct unit_key *key, uint32_t *probes,
                          uint32_t count);

/* Keeps a copy of an image of the unit's vector sets, unless it is empty or already there. */
void hit_table_add_sets(GHashTable *table, const struct unit_key *key, const uint8_t *image);

/* Adds copies of the hits in another table. */
void hit_table_add_all(GHashTable *table, GHashTable *other);

#endif
