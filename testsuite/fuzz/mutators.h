/* Each mutator makes a few random changes to a sample. Those for a format with a checksum seal the
   result again, so that it reaches the checks behind the checksum. */
#ifndef TESTSUITE_FUZZ_MUTATORS_H
#define TESTSUITE_FUZZ_MUTATORS_H

#include <glib.h>
#include <stdint.h>

typedef void mutator(GString *file);

mutator mutate_bytes, mutate_text;
mutator mutate_sidecar, mutate_object;
mutator mutate_run, mutate_merged;
/* These two take a run file, and make of it what firmware with the same hits would have left. */
mutator mutate_uart_log, mutate_debugger_dump;

/* All chance comes from GLib's global generator, which is seeded for each round. */
static inline uint32_t below(size_t limit) {
  return limit ? (uint32_t)(g_random_int() % limit) : 0;
}

static inline bool one_in(unsigned count) { return below(count) == 0; }

#define ANY_OF(array) (array)[below(G_N_ELEMENTS(array))]

/* Returns a number that is near `old`, small, or at the end of a type's range. */
uint32_t awkward_number(uint32_t old);
/* Returns text that means something to one of the formats that are read or written. */
const char *awkward_text(void);

#endif
