/* Tells an MC/DC gap as the vector that exists and the vector that is needed.

     `speed > 200` is not shown to decide the outcome
       have  slip > 20: F   speed > 200: F   pedal: -   → F   (test "coasting")
       need  slip > 20: F   speed > 200: T   pedal: T   → T                      */
#include "report/explain.h"

#include <string.h>

#include "model/printable.h"

static void append_decision(GString *output, const struct decision *decision) {
  static const char *const around[][2] = {[DECISION_IF] = {"if (", ")"},
                                          [DECISION_WHILE] = {"while (", ")"},
                                          [DECISION_DO] = {"do ... while (", ")"},
                                          [DECISION_FOR] = {"for (...; ", "; ...)"},
                                          [DECISION_SELECT] = {"", " ? ... : ..."},
                                          [DECISION_VALUE] = {"", ""}};
  g_string_append_printf(output, "    %s%s%s\n", around[decision->kind][0], decision->text,
                         around[decision->kind][1]);
}

const char *missing_outcomes(const struct observation *observation,
                             const struct decision *decision) {
  static const char *const missing[2][2] = {{"evaluated", "false"}, {"true", NULL}};
  return missing[is_proved(witness_at(observation, &decision->outcome[false]))]
                [is_proved(witness_at(observation, &decision->outcome[true]))];
}

/* A constant's value shows in which of its values ran or, failing that, could. */
static char constant_value(const struct observation *observation,
                           const struct condition *condition) {
  if (!condition->is_constant)
    return '-';
  for (int value = 0; value < 2; value++)
    if (is_proved(witness_at(observation, &condition->seen[value])) ||
        (condition->seen[value] != FACT_NEVER && condition->seen[!value] == FACT_NEVER))
      return value ? 'T' : 'F';
  return '-';
}

char *constant_values(const struct observation *observation, const struct decision *decision) {
  char *fixed = g_strnfill(decision->condition_count, '-');
  for (uint32_t c = 0; c < decision->condition_count; c++)
    fixed[c] = constant_value(observation, &decision->conditions[c]);
  return fixed;
}

static const char *expanded_text(const struct condition *condition) {
  return condition->expansion ? condition->expansion : condition->text;
}

/* Conditions that come from one macro all have its text, and only their expansions differ. */
const char **condition_labels(const struct decision *decision) {
  const char **labels = g_new0(const char *, decision->condition_count);
  for (uint32_t c = 0; c < decision->condition_count; c++) {
    const struct condition *condition = &decision->conditions[c];
    bool is_shared =
        (c > 0 && strcmp(condition[-1].text, condition->text) == 0) ||
        (c + 1 < decision->condition_count && strcmp(condition[1].text, condition->text) == 0);
    labels[c] = is_shared ? expanded_text(condition) : condition->text;
  }
  return labels;
}

static void append_vector(const struct explanation *explanation, const char *const *labels,
                          const struct advice *advice, bool which) {
  GString *output = explanation->output;
  const char *values = advice->values[which];
  witness by = advice->by[which];
  g_string_append(output, is_proved(by) ? "    have  " : "    need  ");
  for (size_t c = 0; values[c]; c++)
    g_string_append_printf(output, "%s: %c   ", labels[c], values[c]);
  g_string_append(output, advice->outcome[which] ? "→ T" : "→ F");
  const struct attempt *attempt = is_proved(by) ? explanation->witnesses->pdata[by] : NULL;
  if (attempt && attempt->test[0] != '\0') {
    g_autofree char *test = printable(attempt->test);
    g_string_append_printf(output, "   (test \"%s\")", test);
  }
  g_string_append_c(output, '\n');
}

/* Returns a text that a needed vector makes both true and false, or NULL. */
static const char *find_coupled(const struct decision *decision, const struct advice *advice) {
  for (int which = 0; which < 2; which++) {
    g_autoptr(GHashTable) value_of = g_hash_table_new(g_str_hash, g_str_equal);
    char *values = advice->values[which];
    for (uint32_t c = 0; c < decision->condition_count && !is_proved(advice->by[which]); c++) {
      if (values[c] == '-')
        continue;
      const char *text = expanded_text(&decision->conditions[c]);
      const char *earlier = g_hash_table_lookup(value_of, text);
      if (earlier && *earlier != values[c])
        return text;
      g_hash_table_insert(value_of, (char *)text, &values[c]);
    }
  }
  return NULL;
}

char *advice_hindrance(const struct decision *decision, const char *const *labels,
                       const struct advice *advice) {
  if (advice->obstacle != NONE)
    return g_strdup_printf("no test can give this, because `%s` is constant",
                           labels[advice->obstacle]);
  const char *coupled = decision->condition_count > 1 ? find_coupled(decision, advice) : NULL;
  return coupled ? g_strdup_printf("this needs `%s` to change within the decision", coupled) : NULL;
}

static void append_advice(const struct explanation *explanation, const struct obligation *gap,
                          const char *const *labels, const char *fixed) {
  GString *output = explanation->output;
  const struct decision *decision = &explanation->observation->function->decisions[gap->owner];
  const struct mcdc *mcdc = &explanation->observation->decisions[gap->owner];
  const uint32_t *unmasked = mcdc->conditions[gap->part].unmasked;
  g_string_append_printf(output, "  `%s` is not shown to decide the outcome%s\n", labels[gap->part],
                         unmasked[0] != NONE && unmasked[1] != NONE
                             ? " by unique cause, though it is under masking"
                             : "");
  if (decision->conditions[gap->part].is_constant) {
    g_string_append(output, "    " CONSTANT_HINDRANCE "\n");
    return;
  }
  struct advice advice = mcdc_advise(mcdc, decision, gap->part, fixed);
  bool first = is_proved(advice.by[true]);
  append_vector(explanation, labels, &advice, first);
  append_vector(explanation, labels, &advice, !first);
  g_autofree char *hindrance = advice_hindrance(decision, labels, &advice);
  if (hindrance)
    g_string_append_printf(output, "    %s\n", hindrance);
  advice_clear(&advice);
}

void explain_conditions(const struct explanation *explanation, const struct obligation *gaps,
                        unsigned count, const struct tally *tally) {
  const struct decision *decision = &explanation->observation->function->decisions[gaps->owner];
  explain_heading(explanation, decision->at,
                  gaps->kind == OBLIGATION_MASKING ? "masking MC/DC" : "MC/DC", tally);
  append_decision(explanation->output, decision);
  const char *missing = missing_outcomes(explanation->observation, decision);
  if (missing)
    g_string_append_printf(explanation->output, "  the decision was never %s\n", missing);

  g_autofree const char **labels = condition_labels(decision);
  g_autofree char *fixed = constant_values(explanation->observation, decision);
  for (unsigned g = 0; g < count; g++)
    append_advice(explanation, &gaps[g], labels, fixed);
}
