/* Turns a decision's formula into its short-circuit graph. */
#include "model/decision.h"

struct successors *decision_successors(const struct decision *decision) {
  uint32_t count = decision->term_count;
  struct successors *of_condition = g_new0(struct successors, decision->condition_count);
  if (count == 0)
    return of_condition;

  g_autofree uint32_t *first_condition = g_new(uint32_t, count);
  for (uint32_t t = 0; t < count; t++) {
    const struct term *term = &decision->terms[t];
    first_condition[t] = term->kind == TERM_CONDITION ? term->left : first_condition[term->left];
  }

  /* Postfix order read backwards meets each term before its operands. */
  g_autofree struct successors *of_term = g_new0(struct successors, count);
  of_term[count - 1] = (struct successors){{DECIDED_FALSE, DECIDED_TRUE}};
  for (uint32_t t = count; t-- > 0;) {
    const struct term *term = &decision->terms[t];
    struct successors whole = of_term[t];
    if (term->kind == TERM_CONDITION) {
      of_condition[term->left] = whole;
    } else if (term->kind == TERM_NOT) {
      of_term[term->left] = (struct successors){{whole.after[true], whole.after[false]}};
    } else {
      of_term[term->left] = of_term[term->right] = whole;
      of_term[term->left].after[term->kind == TERM_AND] = first_condition[term->right];
    }
  }
  return of_condition;
}

bool decision_outcome(const struct decision *decision, const bool *values) {
  g_autofree struct successors *successors = decision_successors(decision);
  uint32_t next = 0;
  while (!is_decided(next))
    next = successors[next].after[values[next]];
  return next == DECIDED_TRUE;
}

uint32_t vector_key_size(const struct decision *decision) {
  return (decision->condition_count + 7) / 8;
}
