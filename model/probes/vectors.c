/* Requests the facts of decisions: outcomes, condition values and vectors.

   A vector is a path through the short-circuit graph. The ways to reach a condition are numbered,
   those through its first predecessor first, so a register is added to only where ways join:

     (a || b) && c       a T: way = 0      b T: way = 1      c T: hit[way]   c F: hit[2 + way]

   In a chain there is one way to each condition, and no register. */
#include "model/decision.h"
#include "model/probes/planner.h"
#include "model/sets.h"

/* A decision with more vectors than this keeps a set of this many, in place of a table of all. */
#define MAX_VECTORS 4096

struct numbering {
  struct decision *decision;
  const struct successors *successors;
  const uint32_t *tests;        /* for each condition, its OP_TEST */
  uint32_t *ways;               /* to each condition; past MAX_VECTORS, just more than that */
  struct successors *first_way; /* the number of the first way along each outcome: among those to
                                   the next condition, or among the vectors */
  uint32_t vector_count;
};

static position after_outcome(const struct planner *planner, uint32_t test, bool value) {
  return along_arc(planner, instruction_at(planner->graph->code, test)->first_target + value);
}

static void count_ways(struct numbering *numbering) {
  numbering->ways[0] = 1;
  for (uint32_t c = 0; c < numbering->decision->condition_count; c++)
    for (unsigned value = 0; value < 2; value++) {
      uint32_t next = numbering->successors[c].after[value];
      uint32_t *total = is_decided(next) ? &numbering->vector_count : &numbering->ways[next];
      numbering->first_way[c].after[value] = *total;
      *total = MIN(*total + numbering->ways[c], MAX_VECTORS + 1);
    }
}

static void list_vectors(const struct planner *planner, const struct numbering *numbering,
                         uint32_t condition, uint32_t way, char *values) {
  for (unsigned value = 0; value < 2; value++) {
    uint32_t next = numbering->successors[condition].after[value];
    uint32_t number = way + numbering->first_way[condition].after[value];
    values[condition] = value ? 'T' : 'F';
    if (is_decided(next))
      numbering->decision->vectors[number] =
          (struct vector){g_string_chunk_insert(planner->unit->strings, values), FACT_NEVER};
    else
      list_vectors(planner, numbering, next, number, values);
  }
  values[condition] = '-';
}

static void request_table(struct planner *planner, const struct numbering *numbering) {
  struct decision *decision = numbering->decision;
  decision->vector_count = numbering->vector_count;
  decision->vectors = g_new0(struct vector, decision->vector_count);
  g_autofree char *values = g_strnfill(decision->condition_count, '-');
  list_vectors(planner, numbering, 0, 0, values);

  struct carried_register way = {NONE, false};
  if (decision->vector_count > decision->condition_count + 1) {
    way.source = new_register(planner);
    g_array_append_val(planner->carried, way);
  }
  for (uint32_t c = 0; c < decision->condition_count; c++)
    for (unsigned value = 0; value < 2; value++) {
      position where = after_outcome(planner, numbering->tests[c], value);
      uint32_t next = numbering->successors[c].after[value], ways = numbering->ways[c];
      uint32_t first = numbering->first_way[c].after[value];
      if (is_decided(next) && ways == 1) {
        request_fact(planner, where, &decision->vectors[first].seen);
      } else if (is_decided(next)) {
        fact_id facts = new_facts(planner, ways);
        request_reading(planner, where, (struct reading){way.source, 0, ways}, facts);
        for (uint32_t w = 0; w < ways; w++)
          decision->vectors[first + w].seen = facts + w;
      } else if (ways == 1 && numbering->ways[next] > 1) {
        request_action(planner, where, set_action(way.source, first));
      } else if (first > 0) {
        request_action(planner, where, add_action(way.source, way.source, (int32_t)first));
      }
    }
}

static void request_set(struct planner *planner, const struct numbering *numbering,
                        uint32_t index) {
  struct decision *decision = numbering->decision;
  decision->set = add_set_to_unit(planner->unit, MAX_VECTORS, vector_key_size(decision));
  position start = instruction_at(planner->graph->code, numbering->tests[0])->condition;
  request_action(planner, start, (struct action){ACTION_CLEAR_KEY, .target = index});
  for (uint32_t c = 0; c < decision->condition_count; c++)
    for (unsigned value = 0; value < 2; value++) {
      position where = after_outcome(planner, numbering->tests[c], value);
      if (value)
        request_action(planner, where,
                       (struct action){ACTION_SET_KEY_BIT, .target = index, .value = (int32_t)c});
      if (is_decided(numbering->successors[c].after[value]))
        request_action(planner, where, (struct action){ACTION_RECORD_KEY, .target = index});
    }
}

static void request_values(struct planner *planner, const struct numbering *numbering) {
  struct decision *decision = numbering->decision;
  for (uint32_t c = 0; c < decision->condition_count; c++)
    for (unsigned value = 0; value < 2; value++) {
      position where = after_outcome(planner, numbering->tests[c], value);
      uint32_t next = numbering->successors[c].after[value];
      request_fact(planner, where, &decision->conditions[c].seen[value]);
      if (is_decided(next))
        request_fact(planner, where, &decision->outcome[next == DECIDED_TRUE]);
    }
}

static void request_decision(struct planner *planner, uint32_t index, const uint32_t *tests) {
  struct decision *decision = BODY_ITEM(planner->body->decisions, decision, index);
  uint32_t count = decision->condition_count;
  g_autofree struct successors *successors = decision_successors(decision);
  g_autofree struct successors *first_way = g_new0(struct successors, count);
  g_autofree uint32_t *ways = g_new0(uint32_t, count);
  struct numbering numbering = {decision, successors, tests, ways, first_way, 0};
  request_values(planner, &numbering);
  count_ways(&numbering);
  if (count > MAX_CONDITIONS)
    return;
  if (numbering.vector_count <= MAX_VECTORS)
    request_table(planner, &numbering);
  else if (!planner->graph->code->returns_twice) /* a key could not be wound back */
    request_set(planner, &numbering, index);
}

void request_vectors(struct planner *planner) {
  const struct code *code = planner->graph->code;
  GArray *decisions = planner->body->decisions;
  g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_set_size(tests, (gint)decisions->len);
  for (uint32_t i = 0; i < code->instructions->len; i++) {
    const struct instruction *test = instruction_at(code, i);
    if (test->operation != OP_TEST)
      continue;
    if (!tests->pdata[test->index])
      tests->pdata[test->index] =
          g_new0(uint32_t, BODY_ITEM(decisions, decision, test->index)->condition_count);
    ((uint32_t *)tests->pdata[test->index])[test->part] = i;
  }
  for (uint32_t d = 0; d < decisions->len; d++)
    if (tests->pdata[d])
      request_decision(planner, d, tests->pdata[d]);
}
