/* What some hits prove about one function, over all of its copies. */
#ifndef REPORT_OBSERVATION_H
#define REPORT_OBSERVATION_H

#include "report/functions.h"
#include "report/mcdc.h"

struct observation {
  const struct source_function *source;
  const struct function *function; /* its first copy */
  const struct hits *hits;
  struct mcdc *decisions;
  witness **pairs; /* by variable and pair; a pair is also proved by any of its du-paths */

  /* Private: use witness_at. */
  witness *facts;
  GHashTable *other_copies; /* const fact_id * -> witness, where another copy does better */
  GStringChunk *set_vectors;
};

struct observation *observe(const struct source_function *source, const struct hits *hits);
void observation_free(struct observation *observation);

/* `slot` is the address of a fact in observation->function, as in &statement->began. Copies number
   their facts differently, so the number alone would not do. */
witness witness_at(const struct observation *observation, const fact_id *slot);

typedef struct observation Observation;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Observation, observation_free)

#endif
