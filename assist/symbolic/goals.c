/* Translates obligations into edges and marks. */
#include "assist/symbolic/goals.h"

#include "model/decision.h"

static GArray *edges_of(const struct function *function, uint32_t step) {
  GArray *edges = g_array_new(false, false, sizeof(uint32_t));
  for (; step != NONE; step = function->steps[step].previous)
    g_array_prepend_val(edges, function->steps[step].edge);
  return edges;
}

GArray *path_of(const struct function *function, const struct obligation *obligation,
                uint32_t *start) {
  if (obligation->kind == OBLIGATION_ROUTE) {
    const struct route *route = &function->routes[obligation->owner][obligation->part];
    *start = route->node;
    return route->tour.toured == FACT_UNMEASURED ? NULL : edges_of(function, route->tour.path);
  }
  if (obligation->kind != OBLIGATION_DU_PATH || obligation->detail == NONE)
    return NULL;
  const struct variable *variable = &function->variables[obligation->owner];
  const struct pair *pair = &variable->pairs[obligation->part];
  GArray *edges = edges_of(function, pair->du_paths[obligation->detail].path);
  *start = variable->definitions[pair->definition].node;
  /* A decision inside the condition can lie between the read and the edge. */
  if (pair->edge != NONE && function->edges[pair->edge].from == pair->use_node)
    g_array_append_val(edges, pair->edge);
  return edges;
}

bool is_served_by_edge(const struct function *function, const struct obligation *obligation,
                       uint32_t edge) {
  const struct flow_edge *e = &function->edges[edge];
  bool is_own = is_condition_edge(e) && e->owner == obligation->owner;
  bool value = e->kind == EDGE_TRUE;
  switch (obligation->kind) {
  case OBLIGATION_EDGE:
    return edge == obligation->owner;
  case OBLIGATION_NODE:
    return e->to == obligation->owner;
  case OBLIGATION_CASE:
    return e->kind == EDGE_CASE && e->owner == obligation->owner && e->part == obligation->part;
  case OBLIGATION_VALUE:
    return is_own && e->part == obligation->part && value == obligation->detail;
  case OBLIGATION_OUTCOME: {
    g_autofree struct successors *successors =
        is_own ? decision_successors(&function->decisions[e->owner]) : NULL;
    return is_own &&
           successors[e->part].after[value] == (obligation->detail ? DECIDED_TRUE : DECIDED_FALSE);
  }
  default:
    return false;
  }
}

static bool is_at(struct place a, struct place b) {
  return a.line == b.line && a.column == b.column;
}

GArray *marks_of(const struct subject *subject, const struct obligation *obligation) {
  if (obligation->kind != OBLIGATION_STATEMENT && obligation->kind != OBLIGATION_EXIT)
    return NULL;
  if (obligation->kind == OBLIGATION_EXIT &&
      subject->listed->exits[obligation->owner].is_closing_brace)
    return NULL;
  uint32_t listed = 0;
  for (uint32_t s = 0; s < subject->listed->statement_count; s++)
    listed += is_at(subject->listed->statements[s].at, obligation->at);
  g_autoptr(GArray) marks = g_array_new(false, false, sizeof(uint32_t));
  struct items code = subject->program->functions[subject->function].statements;
  for (uint32_t s = code.first; s < code.first + code.count; s++) {
    const struct program_statement *statement = &subject->program->statements[s];
    if (statement->kind == STATEMENT_BEGIN && is_at(statement->at, obligation->at))
      g_array_append_val(marks, s);
  }
  return listed > 0 && marks->len == listed ? g_steal_pointer(&marks) : NULL;
}

bool is_redefined_in(const struct variable *variable, uint32_t node) {
  for (uint32_t d = 0; d < variable->definition_count; d++)
    if (variable->definitions[d].node == node && !variable->definitions[d].is_entry)
      return true;
  return false;
}

bool find_pair(const struct function *function, const struct obligation *obligation,
               const GPtrArray *vectors, const char *pair[2]) {
  struct mcdc mcdc = {g_new0(struct seen_vector, vectors->len), .vector_count = vectors->len};
  for (guint v = 0; v < vectors->len; v++)
    mcdc.vectors[v].values = vectors->pdata[v];
  mcdc_analyse(&mcdc, &function->decisions[obligation->owner]);
  const struct independence *shown = &mcdc.conditions[obligation->part];
  const uint32_t *found = obligation->kind == OBLIGATION_MASKING ? shown->unmasked : shown->pair;
  bool has_pair = found[false] != NONE && found[true] != NONE;
  for (int value = 0; has_pair && value < 2; value++)
    pair[value] = mcdc.vectors[found[value]].values;
  mcdc_clear(&mcdc);
  return has_pair;
}
