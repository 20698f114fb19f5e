/* Operations on a unit's bytes that need no library and no operating system. */
#ifndef RUNTIME_CORE_HITS_H
#define RUNTIME_CORE_HITS_H

#include "runtime/core/descriptor.h"

/* Marks what instrumented code calls; the rest of the runtime is local to it. */
#define RUNTIME_ENTRY __attribute__((used, visibility("hidden")))

/* Adds a key to a vector set, or sets the overflow flag if there is no room. It never waits, so
   threads, processes and signal handlers may call it at once. */
RUNTIME_ENTRY void __structcov_record_vector(uint8_t *set, unsigned capacity, const uint8_t *key,
                                             unsigned key_size);

/* Adds the hits in a unit's own bytes to another image of them. */
void hits_add(const struct unit_descriptor *unit, uint8_t *image);

#endif
