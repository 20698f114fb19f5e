/* MC/DC: which vectors show that a condition decides the outcome, and which would. */
#ifndef REPORT_MCDC_H
#define REPORT_MCDC_H

#include "report/hits.h"

struct seen_vector {
  const char *values; /* as in struct vector */
  witness by;
  bool outcome;
};

/* Indices of seen vectors in which the condition is false and true, or NONE. */
struct independence {
  uint32_t unmasked[2]; /* masking MC/DC needs both */
  uint32_t pair[2];     /* a unique-cause pair: both or neither */
};

struct mcdc {
  struct seen_vector *vectors; /* sorted and distinct */
  uint32_t vector_count;
  struct independence *conditions;
  bool is_incomplete; /* other vectors may have run without being recorded */
};

/* Sorts mcdc->vectors, drops repeats, and fills in their outcomes and mcdc->conditions.
   Takes time in proportion to vectors times conditions. */
void mcdc_analyse(struct mcdc *mcdc, const struct decision *decision);
void mcdc_clear(struct mcdc *mcdc);

/* Two vectors that would show a condition under both variants; [0] has it false and [1] true. */
struct advice {
  char *values[2];
  bool outcome[2];
  witness by[2];     /* WITNESS_NONE for one that is still needed; at least one is */
  uint32_t obstacle; /* a constant condition that would have to change, or NONE */
};

/* Advises on a condition that has no unique-cause pair. `fixed` has, for each condition, 'T' or 'F'
   if it is known to be constant with that value, and any other character otherwise. */
struct advice mcdc_advise(const struct mcdc *mcdc, const struct decision *decision,
                          uint32_t condition, const char *fixed);
void advice_clear(struct advice *advice);

#endif
