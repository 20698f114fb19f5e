/* Finds independence pairs without comparing every two vectors.

     a && (b || c)      a b c | outcome
                        T F T | T
                        T F F | F        only c differs, so this pair shows c

   Two vectors first differ at a condition that both evaluate. If it is masked in neither, each
   operator above it takes opposite values in the two, so only one of them evaluates that operator's
   right operand: they share no later condition, and their outcomes differ. If it is masked in one,
   they meet again, and then differ in a second condition or not in outcome. So a unique-cause pair
   is two vectors that agree before the condition, differ in it, and do not mask it; and sorting
   brings those that agree together. */
#include "report/mcdc.h"

#include <stdlib.h>
#include <string.h>

#include "report/number_order.h"

/* What one vector does to each term. */
struct term_state {
  char value; /* 'T', 'F' or '-' */
  bool is_masked;
};

static void evaluate(const struct decision *decision, const char *values,
                     struct term_state *states) {
  for (uint32_t t = 0; t < decision->term_count; t++) {
    const struct term *term = &decision->terms[t];
    char value;
    if (term->kind == TERM_CONDITION)
      value = values[term->left];
    else if (states[term->left].value == '-')
      value = '-';
    else if (term->kind == TERM_NOT)
      value = states[term->left].value == 'T' ? 'F' : 'T';
    else
      value = states[states[term->right].value == '-' ? term->left : term->right].value;
    states[t] = (struct term_state){value, false};
  }
}

/* Returns the outcome, and tells which conditions were evaluated and not masked. */
static bool find_unmasked(const struct decision *decision, const char *values,
                          struct term_state *states, bool *is_unmasked) {
  evaluate(decision, values, states);
  for (uint32_t t = decision->term_count; t-- > 0;) {
    const struct term *term = &decision->terms[t];
    if (term->kind == TERM_CONDITION) {
      is_unmasked[term->left] = states[t].value != '-' && !states[t].is_masked;
    } else if (term->kind == TERM_NOT) {
      states[term->left].is_masked = states[t].is_masked;
    } else {
      states[term->right].is_masked = states[t].is_masked;
      states[term->left].is_masked =
          states[t].is_masked || states[t].value != states[term->left].value;
    }
  }
  return states[decision->term_count - 1].value == 'T';
}

static int compare_vectors(const void *left, const void *right) {
  const struct seen_vector *a = left;
  const struct seen_vector *b = right;
  int order = strcmp(a->values, b->values);
  return order != 0 ? order : ORDER(a->by, b->by);
}

static void sort_distinct(struct mcdc *mcdc) {
  if (mcdc->vector_count < 2)
    return;
  qsort(mcdc->vectors, mcdc->vector_count, sizeof *mcdc->vectors, compare_vectors);
  uint32_t kept = 1;
  for (uint32_t v = 1; v < mcdc->vector_count; v++)
    if (strcmp(mcdc->vectors[v].values, mcdc->vectors[kept - 1].values) != 0)
      mcdc->vectors[kept++] = mcdc->vectors[v];
  mcdc->vector_count = kept;
}

static witness witness_of(const struct mcdc *mcdc, uint32_t vector) {
  return vector == NONE ? WITNESS_NONE : mcdc->vectors[vector].by;
}

static witness witness_of_both(const struct mcdc *mcdc, const uint32_t vectors[2]) {
  return MAX(witness_of(mcdc, vectors[0]), witness_of(mcdc, vectors[1]));
}

static void keep_better(const struct mcdc *mcdc, uint32_t *best, uint32_t vector) {
  if (witness_of(mcdc, vector) < witness_of(mcdc, *best))
    *best = vector;
}

/* The best unmasked vectors among those that agree with the current one before a condition. */
struct candidates {
  uint32_t with[2];
};

static void find_pairs(struct mcdc *mcdc, const struct decision *decision) {
  uint32_t count = decision->condition_count;
  g_autofree struct term_state *states = g_new0(struct term_state, decision->term_count);
  g_autofree bool *is_unmasked = g_new0(bool, count);
  g_autofree struct candidates *candidates = g_new0(struct candidates, count);
  for (uint32_t v = 0; v < mcdc->vector_count; v++) {
    const char *values = mcdc->vectors[v].values;
    mcdc->vectors[v].outcome = find_unmasked(decision, values, states, is_unmasked);
    bool agrees_so_far = v > 0;
    for (uint32_t c = 0; c < count; c++) {
      if (!agrees_so_far)
        candidates[c] = (struct candidates){{NONE, NONE}};
      agrees_so_far = agrees_so_far && values[c] == mcdc->vectors[v - 1].values[c];
      if (!is_unmasked[c])
        continue;
      struct independence *shown = &mcdc->conditions[c];
      keep_better(mcdc, &shown->unmasked[values[c] == 'T'], v);
      keep_better(mcdc, &candidates[c].with[values[c] == 'T'], v);
      if (witness_of_both(mcdc, candidates[c].with) < witness_of_both(mcdc, shown->pair))
        memcpy(shown->pair, candidates[c].with, sizeof shown->pair);
    }
  }
}

void mcdc_analyse(struct mcdc *mcdc, const struct decision *decision) {
  mcdc->conditions = g_new(struct independence, decision->condition_count);
  for (uint32_t c = 0; c < decision->condition_count; c++)
    mcdc->conditions[c] = (struct independence){{NONE, NONE}, {NONE, NONE}};
  sort_distinct(mcdc);
  if (mcdc->vector_count > 0)
    find_pairs(mcdc, decision);
}

void mcdc_clear(struct mcdc *mcdc) {
  g_free(mcdc->vectors);
  g_free(mcdc->conditions);
}
