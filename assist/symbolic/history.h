/* Memory as a proof sees it: the writes so far, which a read searches from the latest back. Where
   paths join, so do their histories. A write that may or may not overlap a read makes it unknown.
 */
#ifndef ASSIST_SYMBOLIC_HISTORY_H
#define ASSIST_SYMBOLIC_HISTORY_H

#include "assist/symbolic/inputs.h"

/* Some bits in a symbol, or behind a pointer whose target is not known. */
struct region {
  uint32_t symbol, frame; /* NONE and 0 behind a pointer; static storage is in frame 0 */
  formula pointer;
  formula offset; /* in bytes and not constant, or NULL */
  int64_t bit;
  uint64_t width; /* or WIDTH_ALL, for all of the symbol or of what the pointer can reach */
};
#define WIDTH_ALL UINT64_MAX

/* The frame of the function that the proof is about. */
#define OUTERMOST_FRAME 1

/* NULL is the memory at the function's entry. */
typedef const struct write *history;

struct histories;

/* Most unknowns arise only if `doubt` is true. A proof leaves it free; with it false, a solution is
   more likely to be a real execution. */
struct histories *histories_new(struct inputs_table *inputs, uint32_t function, formula doubt);
void histories_free(struct histories *all);

formula history_read(struct histories *all, history past, const struct region *region,
                     uint32_t type);

/* Writes any value if `value` is NULL, and zeros if it is a zero narrower than the region. */
history history_write(struct histories *all, history past, const struct region *region,
                      formula value);
history history_copy(struct histories *all, history past, const struct region *to,
                     const struct region *from);

/* Writes anything to all that code elsewhere can reach. */
history history_forget(struct histories *all, history past);

history history_join(struct histories *all, formula test, history if_true, history if_false);

struct region region_of_pointer(struct histories *all, formula pointer);
void region_advance(struct histories *all, struct region *region, formula bytes);
formula region_address(struct histories *all, const struct region *region);

/* Tells which input the region would be at the function's entry, if any. */
bool region_as_input(const struct histories *all, const struct region *region, uint32_t type,
                     struct input_place *place);

#endif
