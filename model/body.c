/* Turns the lists collected for a function into its final form. */
#include "model/body.h"

#include <string.h>

struct body *body_new(const char *name, struct place at) {
  struct body *body = g_new0(struct body, 1);
  body->function = (struct function){.name = name, .at = at, .entered = FACT_NEVER};
  body->statements = g_array_new(false, false, sizeof(struct statement));
  body->calls = g_array_new(false, false, sizeof(struct call));
  body->exits = g_array_new(false, false, sizeof(struct exit_point));
  body->decisions = g_array_new(false, false, sizeof(struct decision));
  body->switches = g_array_new(false, false, sizeof(struct switch_statement));
  body->written_names = g_hash_table_new(g_str_hash, g_str_equal);
  return body;
}

void *take_elements(GArray *array, uint32_t *count) {
  *count = array->len;
  return g_array_free(array, false);
}

uint32_t default_case(const struct case_label *cases, uint32_t count) {
  for (uint32_t c = 0; c < count; c++)
    if (strcmp(cases[c].text, "default") == 0)
      return c;
  return NONE;
}

static bool statement_is_absent(void *item) {
  return ((struct statement *)item)->began == FACT_ABSENT;
}

static bool exit_is_absent(void *item) {
  return ((struct exit_point *)item)->reached == FACT_ABSENT;
}

static bool free_decision_if_absent(void *item) {
  struct decision *decision = item;
  if (decision->outcome[false] != FACT_ABSENT)
    return false;
  g_free(decision->terms);
  g_free(decision->conditions);
  return true;
}

static bool free_switch_if_absent(void *item) {
  struct switch_statement *statement = item;
  if (statement->cases[0].taken != FACT_ABSENT)
    return false;
  g_free(statement->cases);
  return true;
}

/* Returns the new index of each element that stays. */
static uint32_t *remove_matching(GArray *array, bool (*matches)(void *)) {
  size_t size = g_array_get_element_size(array);
  uint32_t *new_index = g_new(uint32_t, array->len), kept = 0;
  for (uint32_t i = 0; i < array->len; i++) {
    new_index[i] = kept;
    if (!matches(array->data + i * size))
      memmove(array->data + kept++ * size, array->data + i * size, size);
  }
  g_array_set_size(array, kept);
  return new_index;
}

/* Arguments are evaluated in another order on some targets; the list should not show it. */
static int compare_calls(const void *left, const void *right) {
  const struct call *a = left, *b = right;
  if (a->at.line != b->at.line)
    return a->at.line < b->at.line ? -1 : 1;
  if (a->at.column != b->at.column)
    return a->at.column < b->at.column ? -1 : 1;
  return g_strcmp0(a->callee, b->callee);
}

struct function body_finish(struct body *body) {
  struct function f = body->function;
  g_free(remove_matching(body->statements, statement_is_absent));
  g_free(remove_matching(body->exits, exit_is_absent));
  g_autofree uint32_t *new_decision = remove_matching(body->decisions, free_decision_if_absent);
  g_autofree uint32_t *new_switch = remove_matching(body->switches, free_switch_if_absent);
  for (struct flow_edge *edge = f.edges; edge != f.edges + f.edge_count; edge++)
    if (edge->kind != EDGE_JUMP)
      edge->owner = (edge->kind == EDGE_CASE ? new_switch : new_decision)[edge->owner];
  g_array_sort(body->calls, compare_calls);

  f.statements = take_elements(body->statements, &f.statement_count);
  f.calls = take_elements(body->calls, &f.call_count);
  f.exits = take_elements(body->exits, &f.exit_count);
  f.decisions = take_elements(body->decisions, &f.decision_count);
  f.switches = take_elements(body->switches, &f.switch_count);
  g_hash_table_unref(body->written_names);
  g_free(body);
  return f;
}

void function_leave_graph_unmeasured(struct function *function, const char *reason) {
  function->unmeasured_reason = reason;
  for (uint32_t n = 0; n < function->node_count; n++)
    function->nodes[n].visited = FACT_UNMEASURED;
  for (uint32_t e = 0; e < function->edge_count; e++)
    function->edges[e].taken = FACT_UNMEASURED;
  for (enum route_kind kind = 0; kind < ROUTE_KINDS; kind++)
    for (uint32_t r = 0; r < function->route_counts[kind]; r++)
      function->routes[kind][r].tour.toured = FACT_UNMEASURED;
  for (uint32_t v = 0; v < function->variable_count; v++)
    for (uint32_t p = 0; p < function->variables[v].pair_count; p++) {
      struct pair *pair = &function->variables[v].pairs[p];
      pair->covered = FACT_UNMEASURED;
      for (uint32_t d = 0; d < pair->du_path_count; d++)
        pair->du_paths[d].toured = FACT_UNMEASURED;
    }
}

static void leave_decision_unmeasured(struct decision *decision) {
  decision->outcome[false] = decision->outcome[true] = FACT_UNMEASURED;
  for (uint32_t c = 0; c < decision->condition_count; c++)
    decision->conditions[c].seen[false] = decision->conditions[c].seen[true] = FACT_UNMEASURED;
  g_clear_pointer(&decision->vectors, g_free);
  decision->vector_count = decision->set.capacity = 0;
}

void function_leave_unmeasured(struct function *function, const char *reason) {
  function_leave_graph_unmeasured(function, reason);
  function->entered = FACT_UNMEASURED;
  for (uint32_t s = 0; s < function->statement_count; s++)
    function->statements[s].began = FACT_UNMEASURED;
  for (uint32_t c = 0; c < function->call_count; c++)
    function->calls[c].made = FACT_UNMEASURED;
  for (uint32_t e = 0; e < function->exit_count; e++)
    function->exits[e].reached = FACT_UNMEASURED;
  for (uint32_t d = 0; d < function->decision_count; d++)
    leave_decision_unmeasured(&function->decisions[d]);
  for (uint32_t s = 0; s < function->switch_count; s++)
    for (uint32_t c = 0; c < function->switches[s].case_count; c++)
      function->switches[s].cases[c].taken = FACT_UNMEASURED;
}
