/* Works out the vector that is still needed to show a condition.

   Going up from the condition, every other operand that is evaluated must leave its operator's
   value to the condition's side: true under &&, false under ||. Where an operand can get that value
   in several ways, take the one that relies least on constants, and then the shortest. */
#include "report/mcdc.h"

#include <string.h>

/* Each cost outweighs any sum of the one before. */
#define COST_OF_CONDITION UINT64_C(1)
#define COST_OF_UNKNOWN_CONSTANT (UINT64_C(1) << 20)
#define COST_OF_CHANGED_CONSTANT (UINT64_C(1) << 40)

struct planner {
  const struct decision *decision;
  const char *fixed;
  uint64_t (*cost)[2]; /* of making each term false and true */
};

static bool contradicts(char fixed, char value) {
  return (fixed == 'T' && value == 'F') || (fixed == 'F' && value == 'T');
}

static char letter_for(bool value) { return value ? 'T' : 'F'; }

static uint64_t condition_cost(const struct planner *planner, uint32_t condition, bool value) {
  char fixed = planner->fixed[condition];
  if (contradicts(fixed, letter_for(value)))
    return COST_OF_CHANGED_CONSTANT;
  bool is_unknown =
      planner->decision->conditions[condition].is_constant && fixed != letter_for(value);
  return is_unknown ? COST_OF_UNKNOWN_CONSTANT : COST_OF_CONDITION;
}

/* The value of a left operand that makes the right one be evaluated. */
static bool passing_value(const struct term *term) { return term->kind == TERM_AND; }

static uint64_t cost_by_right(const struct planner *planner, const struct term *term, bool value) {
  return planner->cost[term->left][passing_value(term)] + planner->cost[term->right][value];
}

static bool stops_at_left(const struct planner *planner, const struct term *term, bool value) {
  return value != passing_value(term) &&
         planner->cost[term->left][value] <= cost_by_right(planner, term, value);
}

static uint64_t term_cost(const struct planner *planner, const struct term *term, bool value) {
  if (term->kind == TERM_CONDITION)
    return condition_cost(planner, term->left, value);
  if (term->kind == TERM_NOT)
    return planner->cost[term->left][!value];
  return stops_at_left(planner, term, value) ? planner->cost[term->left][value]
                                             : cost_by_right(planner, term, value);
}

static void give_value(const struct planner *planner, uint32_t index, bool value, char *values) {
  const struct term *term = &planner->decision->terms[index];
  if (term->kind == TERM_CONDITION) {
    values[term->left] = letter_for(value);
  } else if (term->kind == TERM_NOT) {
    give_value(planner, term->left, !value, values);
  } else if (stops_at_left(planner, term, value)) {
    give_value(planner, term->left, value, values);
  } else {
    give_value(planner, term->left, passing_value(term), values);
    give_value(planner, term->right, value, values);
  }
}

/* Plans the vector in which the condition has `value` and is not masked. Returns the cost of the
   condition and what follows it. */
static uint64_t plan(const struct planner *planner, uint32_t condition, bool value,
                     struct advice *advice) {
  const struct decision *decision = planner->decision;
  char *values = advice->values[value] = g_strnfill(decision->condition_count, '-');
  bool *outcome = &advice->outcome[value];
  values[condition] = letter_for(value);
  *outcome = value;
  uint64_t cost = condition_cost(planner, condition, value);
  uint32_t below = NONE;
  for (uint32_t t = 0; t < decision->term_count; t++) {
    const struct term *term = &decision->terms[t];
    if (term->kind == TERM_CONDITION) {
      below = term->left == condition ? t : below;
    } else if (term->left == below) {
      if (term->kind == TERM_NOT) {
        *outcome = !*outcome;
      } else if (*outcome == passing_value(term)) {
        give_value(planner, term->right, *outcome, values);
        cost += planner->cost[term->right][*outcome];
      }
      below = t;
    } else if (term->kind != TERM_NOT && term->right == below) {
      give_value(planner, term->left, passing_value(term), values);
      below = t;
    }
  }
  return cost;
}

static void start_from(struct advice *advice, const struct seen_vector *seen, uint32_t condition) {
  bool value = seen->values[condition] == 'T';
  g_free(advice->values[value]);
  advice->values[value] = g_strdup(seen->values);
  advice->by[value] = seen->by;
  memcpy(advice->values[!value], seen->values, condition);
}

struct advice mcdc_advise(const struct mcdc *mcdc, const struct decision *decision,
                          uint32_t condition, const char *fixed) {
  struct planner planner = {decision, fixed,
                            g_malloc0_n(decision->term_count, sizeof(uint64_t[2]))};
  for (uint32_t t = 0; t < decision->term_count; t++)
    for (int value = 0; value < 2; value++)
      planner.cost[t][value] = term_cost(&planner, &decision->terms[t], value);

  struct advice advice = {.by = {WITNESS_NONE, WITNESS_NONE}, .obstacle = NONE};
  uint64_t cost_if_false = plan(&planner, condition, false, &advice);
  uint64_t cost_if_true = plan(&planner, condition, true, &advice);
  g_free(planner.cost);

  const uint32_t *seen = mcdc->conditions[condition].unmasked;
  bool have = seen[false] == NONE || (seen[true] != NONE && cost_if_false < cost_if_true);
  if (seen[have] != NONE)
    start_from(&advice, &mcdc->vectors[seen[have]], condition);

  for (uint32_t c = 0; c < decision->condition_count && advice.obstacle == NONE; c++)
    if (contradicts(fixed[c], advice.values[false][c]) ||
        contradicts(fixed[c], advice.values[true][c]))
      advice.obstacle = c;
  return advice;
}

void advice_clear(struct advice *advice) {
  g_free(advice->values[false]);
  g_free(advice->values[true]);
}
