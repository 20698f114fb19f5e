/* Joins probes after the compiler has optimised a function.

   Inlining and folding leave probes with nothing between them that could stop the program. A store
   costs far more than the work around it, so one joint probe stands for each such group:

       a; x = p->x; b; c; f (); d; e; return        a; x = p->x; {b c}; f (); {d e}; return    */
#ifndef MODEL_PROBES_JOINING_H
#define MODEL_PROBES_JOINING_H

#include "model/unit.h"

/* An item of optimised code is a probe's index, or something before which every probe that has run
   must be stored. After a call they may have been cleared for the next test. */
#define ITEM_TRAP (UINT32_MAX - 1)
#define ITEM_CALL UINT32_MAX

/* A block that leaves the function, or has an arc that can hold no code, ends with ITEM_CALL. */
struct optimised_block {
  uint32_t first_item, item_count;
  uint32_t first_arc, arc_count;
  bool is_entry; /* control can arrive other than by an arc that can hold code */
};

struct optimised_function {
  const struct optimised_block *blocks;
  uint32_t block_count;
  const uint32_t *items;
  const uint32_t *arcs; /* the block that each leads to */
};

struct store {
  uint32_t probe;
  uint32_t item; /* it goes before this one; or, for NONE, */
  uint32_t arc;  /* along this */
};

/* The joint probes of a unit. */
struct joiner *joiner_new(struct unit *unit);
void joiner_finish(struct joiner *joiner);

/* Returns the struct store that take the place of all the function's probes. */
GArray *join_probes(struct joiner *joiner, const struct optimised_function *function);

#endif
