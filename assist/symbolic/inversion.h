/* Changes as few inputs as it can, so that a run goes another way at one of its choices. */
#ifndef ASSIST_SYMBOLIC_INVERSION_H
#define ASSIST_SYMBOLIC_INVERSION_H

#include "assist/symbolic/machine.h"

struct inverter {
  struct inputs_table *inputs;
  GRand *random;
  GHashTable *leaves; /* formula -> GPtrArray of its variables and constants */
  uint32_t queries;
};

/* With the run's values in place, looks for values under which `wanted` holds as well as the first
   `count` choices. Returns false if it finds none. */
bool invert(struct inverter *inverter, const GArray *choices, uint32_t count, formula wanted);

#endif
