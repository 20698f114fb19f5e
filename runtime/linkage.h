/* What the plugin puts into an object so that linking it needs no flag. */
#ifndef RUNTIME_LINKAGE_H
#define RUNTIME_LINKAGE_H

#include "model/unit.h"

/* void (unsigned char *set, unsigned capacity, const unsigned char *key, unsigned key_size),
   hidden: adds a key to a struct vector_set. */
#define RECORD_VECTOR_SYMBOL "__structcov_record_vector"

/* Returns the name of the unit's bytes: a hidden global array that starts out zero. */
char *linkage_hits_symbol(const struct unit *unit);

/* What the name of its vector sets adds to that. */
#define SETS_SUFFIX "_sets"

/* Returns top-level assembly that defines the unit's bytes as `symbol`, describes them to the
   runtime, and carries the runtime itself and a copy of the sidecar. Returns NULL, with an error,
   if the plugin holds no runtime for this pointer size. */
char *linkage_assembly(const struct unit *unit, const char *symbol, GBytes *sidecar,
                       unsigned pointer_size, GError **error);

/* Returns assembly for the event log, to follow that of a unit. Free it with g_free. */
char *linkage_event_assembly(unsigned pointer_size);

/* Returns assembly for the runtime of trace and integrity builds, or NULL if there is none. */
char *linkage_tracer_assembly(unsigned pointer_size);

/* Returns assembly for the sidecar's copy alone. Free it with g_free. */
char *linkage_sidecar_assembly(const struct unit *unit, GBytes *sidecar);

/* Added to the name of a unit's bytes, these name the entries of cortex_m/set_bit.s. */
#define SET_INLINE_BIT_SUFFIX "_set_inline"
#define SET_PUSHED_BIT_SUFFIX "_set_pushed"

/* As linkage_assembly, for Cortex-M firmware. `has_exclusives` says that the core has LDREXB. */
char *linkage_firmware_assembly(const struct unit *unit, const char *symbol, GBytes *sidecar,
                                bool are_bits, bool has_exclusives);

#endif
