/* Records each decision with its vectors, and for each condition the two that show it or would. */
#include "report/html/details.h"

#include "report/explain.h"

/* Those that a condition's pair needs are recorded with the condition, whatever their number. */
#define VECTORS_LISTED 16

struct telling {
  const struct records *records;
  const struct observation *observation;
  const char **labels; /* of the current decision */
  char *fixed;
};

static void begin_decision(struct telling *telling, uint32_t index) {
  const struct decision *decision = &telling->observation->function->decisions[index];
  const struct mcdc *mcdc = &telling->observation->decisions[index];
  g_free((void *)telling->labels);
  g_free(telling->fixed);
  telling->labels = condition_labels(decision);
  telling->fixed = constant_values(telling->observation, decision);
  const char *missing = missing_outcomes(telling->observation, decision);
  record(telling->records, "decision", "psus", decision->at, decision->text, mcdc->vector_count,
         missing);
  for (uint32_t v = 0; v < MIN(mcdc->vector_count, VECTORS_LISTED); v++)
    record(telling->records, "vector", "suw", mcdc->vectors[v].values, mcdc->vectors[v].outcome,
           mcdc->vectors[v].by);
}

static void record_advice(const struct telling *telling, const struct obligation *gap) {
  const struct decision *decision = &telling->observation->function->decisions[gap->owner];
  if (decision->conditions[gap->part].is_constant) {
    record(telling->records, "hindrance", "s", CONSTANT_HINDRANCE);
    return;
  }
  struct advice advice = mcdc_advise(&telling->observation->decisions[gap->owner], decision,
                                     gap->part, telling->fixed);
  for (int value = 0; value < 2; value++)
    record(telling->records, "half", "suw", advice.values[value], advice.outcome[value],
           advice.by[value]);
  g_autofree char *hindrance = advice_hindrance(decision, telling->labels, &advice);
  if (hindrance)
    record(telling->records, "hindrance", "s", hindrance);
  advice_clear(&advice);
}

static void record_condition(const struct obligation *obligation, void *data) {
  struct telling *telling = data;
  if (obligation->kind != OBLIGATION_UNIQUE_CAUSE)
    return;
  if (obligation->part == 0)
    begin_decision(telling, obligation->owner);
  const struct decision *decision = &telling->observation->function->decisions[obligation->owner];
  const struct condition *condition = &decision->conditions[obligation->part];
  const struct mcdc *mcdc = &telling->observation->decisions[obligation->owner];
  const struct independence *shown = &mcdc->conditions[obligation->part];
  const char *label = telling->labels[obligation->part];
  record(telling->records, "condition", "psssuu", condition->at, condition->text,
         label == condition->text ? NULL : label, condition->expansion, obligation->status,
         shown->unmasked[false] != NONE && shown->unmasked[true] != NONE);
  for (int value = 0; value < 2 && obligation->status == OBLIGATION_COVERED; value++) {
    const struct seen_vector *vector = &mcdc->vectors[shown->pair[value]];
    record(telling->records, "half", "suw", vector->values, vector->outcome, vector->by);
  }
  if (obligation->status == OBLIGATION_OPEN)
    record_advice(telling, obligation);
}

void record_decisions(const struct records *records, const struct observation *observation) {
  struct telling telling = {.records = records, .observation = observation};
  obligations_visit(observation, CRITERION_MCDC, record_condition, &telling);
  g_free((void *)telling.labels);
  g_free(telling.fixed);
}
