/* Checks that a unit's indices are in range, so that no reader of a sidecar has to. */
#include "model/sidecar_layout.h"

#include <string.h>

#include "model/decision.h"

/* A report keeps a word for each probe and fact, however short the sidecar is. */
#define MAX_COUNT (1U << 27)

static bool fits(uint64_t first, uint64_t count, uint64_t limit) { return first + count <= limit; }

static bool is_index_or_none(uint32_t index, uint32_t count) {
  return index == NONE || index < count;
}

/* The terms must be one tree whose leaves are the conditions, in order. */
static bool formula_is_valid(const struct decision *decision) {
  g_autofree uint32_t *operands = g_new(uint32_t, decision->term_count);
  uint32_t depth = 0;
  uint32_t conditions = 0;
  for (uint32_t t = 0; t < decision->term_count; t++) {
    const struct term *term = &decision->terms[t];
    bool is_binary = term->kind == TERM_AND || term->kind == TERM_OR;
    if (is_binary && (depth == 0 || operands[--depth] != term->right))
      return false;
    if (term->kind == TERM_CONDITION ? term->left != conditions++
                                     : depth == 0 || operands[--depth] != term->left)
      return false;
    operands[depth++] = t;
  }
  return depth == !decision->is_constant && conditions == decision->condition_count;
}

/* A vector must be one path through the short-circuit graph. */
static bool vector_is_valid(const char *values, const struct successors *successors,
                            uint32_t count) {
  if (strlen(values) != count)
    return false;
  uint32_t next = 0;
  for (uint32_t c = 0; c < count; c++) {
    if (c == next ? values[c] != 'T' && values[c] != 'F' : values[c] != '-')
      return false;
    if (c == next)
      next = successors[c].after[values[c] == 'T'];
  }
  return count > 0;
}

static bool set_is_valid(const struct unit *unit, struct vector_set set, uint64_t key_size) {
  return set.capacity == 0 || fits(set.offset, 1 + set.capacity * (1 + key_size), unit->set_size);
}

static bool decision_is_valid(const struct unit *unit, const struct decision *decision) {
  if (!formula_is_valid(decision))
    return false;
  g_autofree struct successors *successors = decision_successors(decision);
  for (uint32_t v = 0; v < decision->vector_count; v++)
    if (!vector_is_valid(decision->vectors[v].values, successors, decision->condition_count))
      return false;
  return (decision->set.capacity == 0 || !decision->is_constant) &&
         set_is_valid(unit, decision->set, vector_key_size(decision));
}

static bool edge_is_valid(const struct function *function, const struct flow_edge *edge) {
  if (edge->from >= function->node_count || edge->to >= function->node_count ||
      (edge != function->edges && edge[-1].from > edge->from))
    return false;
  if (edge->kind == EDGE_JUMP)
    return true;
  if (edge->kind == EDGE_CASE)
    return edge->owner < function->switch_count &&
           edge->part < function->switches[edge->owner].case_count;
  return edge->owner < function->decision_count &&
         edge->part < function->decisions[edge->owner].condition_count;
}

static bool tours_are_valid(const struct function *function, const struct tour *tours,
                            uint32_t count) {
  for (uint32_t t = 0; t < count; t++)
    if (!is_index_or_none(tours[t].path, function->step_count))
      return false;
  return true;
}

static bool variable_is_valid(const struct function *function, const struct variable *variable) {
  for (uint32_t d = 0; d < variable->definition_count; d++)
    if (variable->definitions[d].node >= function->node_count)
      return false;
  for (uint32_t p = 0; p < variable->pair_count; p++) {
    const struct pair *pair = &variable->pairs[p];
    if (pair->definition >= variable->definition_count || pair->use_node >= function->node_count ||
        !is_index_or_none(pair->edge, function->edge_count) ||
        !tours_are_valid(function, pair->du_paths, pair->du_path_count))
      return false;
  }
  return true;
}

static bool inferences_are_valid(const struct inference *inferences, uint32_t count,
                                 uint32_t premise_count, uint32_t fact_count) {
  for (uint32_t i = 0; i < count; i++) {
    const struct inference *rule = &inferences[i];
    if (rule->stride == 0 || rule->span == 0 || !fits(rule->from, rule->count, premise_count))
      return false;
    uint32_t reach = rule->span == 1 ? 1 : MIN(rule->span, (rule->count - 1) / rule->stride + 1);
    if (rule->count > 0 && !fits(rule->to, reach, fact_count))
      return false;
  }
  return true;
}

static bool routes_are_valid(const struct function *function) {
  for (enum route_kind kind = 0; kind < ROUTE_KINDS; kind++)
    for (uint32_t r = 0; r < function->route_counts[kind]; r++)
      if (function->routes[kind][r].node >= function->node_count ||
          !tours_are_valid(function, &function->routes[kind][r].tour, 1))
        return false;
  return true;
}

/* Returns what is wrong, or NULL. */
static const char *faulty_part(const struct unit *unit, const struct function *function) {
  if (function->name[0] == '\0')
    return "name";
  if (!fits(function->first_probe, function->probe_count, unit->probe_count))
    return "probe range";
  if (function->fact_count > MAX_COUNT)
    return "number of facts";
  for (uint32_t d = 0; d < function->decision_count; d++)
    if (!decision_is_valid(unit, &function->decisions[d]))
      return "decision";
  for (uint32_t e = 0; e < function->edge_count; e++)
    if (!edge_is_valid(function, &function->edges[e]))
      return "edge";
  for (uint32_t s = 0; s < function->step_count; s++)
    if (!is_index_or_none(function->steps[s].previous, s) ||
        function->steps[s].edge >= function->edge_count)
      return "step";
  for (uint32_t v = 0; v < function->variable_count; v++)
    if (!variable_is_valid(function, &function->variables[v]))
      return "variable";
  if (!routes_are_valid(function))
    return "path";
  for (uint32_t g = 0; g < function->global_count; g++)
    if (!set_is_valid(unit, function->globals[g].set, TAG_SIZE))
      return "global";
  if (!inferences_are_valid(function->probe_inferences, function->probe_inference_count,
                            function->probe_count, function->fact_count) ||
      !inferences_are_valid(function->inferences, function->inference_count, function->fact_count,
                            function->fact_count))
    return "inference";
  return NULL;
}

char *unit_find_fault(const struct unit *unit) {
  if (unit->source_count == 0)
    return g_strdup("it names no source");
  if (!g_path_is_absolute(unit->directory))
    return g_strdup("its directory is not an absolute path");
  if (MAX(unit->probe_count, unit->set_size) > MAX_COUNT)
    return g_strdup_printf("it has more than %u probes or bytes of sets", MAX_COUNT);
  for (uint32_t j = 0; j < unit->joint_count; j++)
    if (unit->joints[j].joint >= unit->probe_count ||
        unit->joints[j].member >= unit->joints[0].joint ||
        (j > 0 && unit->joints[j].joint < unit->joints[j - 1].joint))
      return g_strdup("it has an invalid joint probe");
  for (uint32_t f = 0; f < unit->function_count; f++) {
    const char *part = faulty_part(unit, &unit->functions[f]);
    if (part)
      return g_strdup_printf("function %s has an invalid %s", unit->functions[f].name, part);
  }
  return NULL;
}
