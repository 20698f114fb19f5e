/* Evaluates decisions, and finds MC/DC by comparing every vector with every other. */
#include "testsuite/reference/decisions/formula.h"

static bool evaluate(const struct formula *formula, struct evaluation *evaluation) {
  if (formula->connective == CONDITION) {
    evaluation->values[formula->first] = evaluation->inputs[formula->first];
    return evaluation->inputs[formula->first] == 'T';
  }
  bool left = evaluate(formula->left, evaluation);
  if (formula->connective == NOT)
    return !left;
  if (left == (formula->connective == OR))
    return left;
  bool right = evaluate(formula->right, evaluation);
  for (unsigned i = 0; right != left && i < formula->left->count; i++)
    evaluation->is_masked[formula->left->first + i] = true;
  return right;
}

struct evaluation *evaluation_new(const struct formula *formula, char *inputs) {
  struct evaluation *evaluation = g_new(struct evaluation, 1);
  evaluation->inputs = inputs;
  evaluation->values = g_strnfill(formula->count, '-');
  evaluation->is_masked = g_new0(bool, formula->count);
  evaluation->outcome = evaluate(formula, evaluation);
  return evaluation;
}

void evaluation_free(void *evaluation) {
  struct evaluation *freed = evaluation;
  g_free(freed->inputs);
  g_free(freed->values);
  g_free(freed->is_masked);
  g_free(freed);
}

static bool differ_only_in(const char *x, const char *y, unsigned condition) {
  if (x[condition] != 'T' || y[condition] != 'F')
    return false;
  for (unsigned i = 0; x[i]; i++)
    if (i != condition && x[i] != '-' && y[i] != '-' && x[i] != y[i])
      return false;
  return true;
}

static bool has_unique_cause(const GPtrArray *evaluations, unsigned condition) {
  for (unsigned i = 0; i < evaluations->len; i++)
    for (unsigned j = 0; j < evaluations->len; j++) {
      const struct evaluation *x = evaluations->pdata[i], *y = evaluations->pdata[j];
      if (x->outcome != y->outcome && differ_only_in(x->values, y->values, condition))
        return true;
    }
  return false;
}

static bool has_value(const GPtrArray *evaluations, unsigned condition, char value,
                      bool may_be_masked) {
  for (unsigned i = 0; i < evaluations->len; i++) {
    const struct evaluation *x = evaluations->pdata[i];
    if (x->values[condition] == value && (may_be_masked || !x->is_masked[condition]))
      return true;
  }
  return false;
}

static bool has_outcome(const GPtrArray *evaluations, bool outcome) {
  for (unsigned i = 0; i < evaluations->len; i++)
    if (((const struct evaluation *)evaluations->pdata[i])->outcome == outcome)
      return true;
  return false;
}

void print_logic_figures(unsigned function, unsigned conditions, const GPtrArray *evaluations) {
  struct figure decision = {0}, condition = {0}, unique_cause = {0}, masking = {0};
  count_obligation(&decision, has_outcome(evaluations, false));
  count_obligation(&decision, has_outcome(evaluations, true));
  for (unsigned i = 0; i < conditions; i++) {
    count_obligation(&condition, has_value(evaluations, i, 'F', true));
    count_obligation(&condition, has_value(evaluations, i, 'T', true));
    count_obligation(&unique_cause, has_unique_cause(evaluations, i));
    count_obligation(&masking, has_value(evaluations, i, 'F', false) &&
                                   has_value(evaluations, i, 'T', false));
  }
  print_figure(function, "decision", decision);
  print_figure(function, "condition", condition);
  print_figure(function, "cdc",
               (struct figure){.covered = decision.covered + condition.covered,
                               .total = decision.total + condition.total});
  print_figure(function, "mcdc", unique_cause);
  print_figure(function, "mcdc-masking", masking);
}
