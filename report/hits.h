/* The union of what some attempts hit, with an attempt to show for each hit. */
#ifndef REPORT_HITS_H
#define REPORT_HITS_H

#include "report/runs/runs.h"

/* The number of an attempt that proves something, or one of the values below. Lower is better, so
   the union of two is their MIN. */
typedef uint32_t witness;
#define WITNESS_UNMEASURED (UINT32_MAX - 1)
#define WITNESS_NONE UINT32_MAX

static inline bool is_proved(witness by) { return by < WITNESS_UNMEASURED; }

/* What a decision's vector sets held. */
struct set_hits {
  GHashTable *witness_of_key; /* GBytes * -> witness */
  bool has_overflowed;
};

struct hits;

/* Returns no hits for `units`, which holds struct unit * and must outlive the result. */
struct hits *hits_new(const GPtrArray *units);
void hits_free(struct hits *hits);

/* Several threads may add at once. */
void hits_add(struct hits *hits, const struct unit_hits *added, witness by);

/* Adds the attempts (struct attempt *), each with its index as the witness. */
bool hits_add_attempts(struct hits *hits, const struct runs *runs, const GPtrArray *attempts,
                       GError **error);

/* Returns a witness for each of the unit's probes. */
const witness *hits_of_probes(const struct hits *hits, unsigned unit_index);

/* Returns NULL for a set with no capacity. */
const struct set_hits *hits_of_set(const struct hits *hits, const struct vector_set *set);

#endif
