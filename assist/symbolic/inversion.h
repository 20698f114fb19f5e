/* Changes as few inputs as it can, so that a run goes another way at one of its choices. */
#ifndef ASSIST_SYMBOLIC_INVERSION_H
#define ASSIST_SYMBOLIC_INVERSION_H

#include "assist/symbolic/path.h"

struct inverter {
  struct inputs_table *inputs;
  GRand *random;
  GHashTable *leaves;    /* formula -> GPtrArray of its variables and constants */
  GHashTable *hopeless;  /* the set of the hashes of the queries that the solver failed at */
  uint64_t work_in_vain; /* on those */
};

struct inverter inverter_new(struct inputs_table *inputs, uint32_t seed);
void inverter_clear(struct inverter *inverter);

const GPtrArray *leaves_of(struct inverter *inverter, formula f);

/* Guesses values for the first formula's variables under which all of them hold. That takes
   microseconds. Changes nothing if it returns false. */
bool adjust(struct inverter *inverter, const GPtrArray *formulas);

/* With the run's values in place, looks for values under which `wanted` holds as well as the first
   `count` choices. Returns false if it finds none. */
bool invert(struct inverter *inverter, const struct path *path, uint32_t count, formula wanted,
            bool asks_solver);

#endif
