/* How an object describes its unit to the runtime. The linker gathers the descriptors of a program
   or library into one array, and the units' bytes into one section. */
#ifndef RUNTIME_CORE_DESCRIPTOR_H
#define RUNTIME_CORE_DESCRIPTOR_H

#include "runtime/core/format.h"

#define DESCRIPTOR_SECTION "structcov_units"
#define HITS_SECTION "structcov_hits"
/* Empty; it keeps other data off the last page of the hits. */
#define HITS_END_SECTION "structcov_hits_end"

/* A unit's bytes start at, and are padded to, a multiple of this. */
#define HITS_ALIGNMENT 8

/* The distance from this field to its target, which needs no relocation at load time. */
typedef int32_t relative_pointer;

static inline void *relative_target(const relative_pointer *pointer) {
  return (void *)((uintptr_t)pointer + (uintptr_t)(intptr_t)*pointer);
}

struct set_descriptor {
  uint32_t offset; /* from the end of the probes */
  uint32_t capacity, key_size;
};

struct unit_descriptor {
  uint8_t fingerprint[RUN_FINGERPRINT_SIZE];
  uint32_t probe_count, set_size, set_count;
  relative_pointer hits;   /* probe_count + set_size bytes */
  relative_pointer sets;   /* set_count of struct set_descriptor */
  relative_pointer source; /* the path of the main source */
};

#endif
