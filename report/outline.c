/* Lists a function's shape and the slots that hold its facts, in a fixed order. */
#include "report/outline.h"

#include <string.h>

#define ADD_SHAPE(outline, ...)                                                                    \
  g_array_append_vals((outline)->shape, (const uint32_t[]){__VA_ARGS__},                           \
                      sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

static void add_slot(struct outline *outline, const fact_id *slot) {
  g_ptr_array_add(outline->slots, (void *)slot);
}

/* Each unit numbers its sources differently, so a place's source is left out. */
static void add_event(struct outline *outline, struct place at, const fact_id *slot) {
  ADD_SHAPE(outline, at.line, at.column);
  add_slot(outline, slot);
}

static void add_decision(struct outline *outline, const struct decision *decision) {
  ADD_SHAPE(outline, decision->kind, decision->term_count, decision->condition_count);
  for (uint32_t t = 0; t < decision->term_count; t++)
    ADD_SHAPE(outline, decision->terms[t].kind);
  for (int value = 0; value < 2; value++) {
    add_event(outline, decision->at, &decision->outcome[value]);
    for (uint32_t c = 0; c < decision->condition_count; c++)
      add_event(outline, decision->conditions[c].at, &decision->conditions[c].seen[value]);
  }
}

static void add_graph(struct outline *outline, const struct function *function) {
  ADD_SHAPE(outline, function->node_count, function->edge_count);
  for (uint32_t n = 0; n < function->node_count; n++)
    add_event(outline, function->nodes[n].at, &function->nodes[n].visited);
  for (uint32_t e = 0; e < function->edge_count; e++) {
    const struct flow_edge *edge = &function->edges[e];
    ADD_SHAPE(outline, edge->from, edge->to, edge->kind, edge->owner, edge->part);
    add_slot(outline, &edge->taken);
  }
}

static void add_control(struct outline *outline, const struct function *function) {
  ADD_SHAPE(outline, function->is_opaque, function->statement_count, function->call_count,
            function->exit_count, function->decision_count, function->switch_count);
  add_slot(outline, &function->entered);
  for (uint32_t s = 0; s < function->statement_count; s++)
    add_event(outline, function->statements[s].at, &function->statements[s].began);
  for (uint32_t c = 0; c < function->call_count; c++)
    add_event(outline, function->calls[c].at, &function->calls[c].made);
  for (uint32_t e = 0; e < function->exit_count; e++)
    add_event(outline, function->exits[e].at, &function->exits[e].reached);
  for (uint32_t d = 0; d < function->decision_count; d++)
    add_decision(outline, &function->decisions[d]);
  for (uint32_t s = 0; s < function->switch_count; s++) {
    const struct switch_statement *statement = &function->switches[s];
    ADD_SHAPE(outline, statement->case_count);
    for (uint32_t c = 0; c < statement->case_count; c++)
      add_event(outline, statement->cases[c].at, &statement->cases[c].taken);
  }
  add_graph(outline, function);
}

static void add_pairs(struct outline *outline, const struct variable *variable) {
  ADD_SHAPE(outline, g_str_hash(variable->name), variable->definition_count, variable->pair_count);
  for (uint32_t d = 0; d < variable->definition_count; d++) {
    const struct definition *definition = &variable->definitions[d];
    ADD_SHAPE(outline, definition->node, definition->at.line, definition->at.column);
  }
  for (uint32_t p = 0; p < variable->pair_count; p++) {
    const struct pair *pair = &variable->pairs[p];
    ADD_SHAPE(outline, pair->definition, pair->use_node, pair->edge);
    add_event(outline, pair->use_at, &pair->covered);
  }
}

/* Steps are numbered differently under other criteria, so a path is its edges. */
static void add_tour(struct outline *outline, const struct function *function,
                     const struct tour *tour) {
  for (uint32_t s = tour->path; s != NONE; s = function->steps[s].previous)
    ADD_SHAPE(outline, function->steps[s].edge);
  ADD_SHAPE(outline, NONE);
  add_slot(outline, &tour->toured);
}

static void add_du_paths(struct outline *outline, const struct function *function,
                         const struct variable *variable) {
  for (uint32_t p = 0; p < variable->pair_count; p++) {
    const struct pair *pair = &variable->pairs[p];
    ADD_SHAPE(outline, pair->du_path_count);
    for (uint32_t t = 0; t < pair->du_path_count; t++) {
      add_tour(outline, function, &pair->du_paths[t]);
      add_slot(outline, &pair->du_paths[t].with_sidetrips);
    }
  }
}

struct outline outline_of(const struct function *function, enum section section) {
  struct outline outline = {g_array_new(false, false, sizeof(uint32_t)), g_ptr_array_new()};
  ADD_SHAPE(&outline, section);
  if (section == SECTION_CONTROL)
    add_control(&outline, function);
  for (uint32_t v = 0; section == SECTION_PAIRS && v < function->variable_count; v++)
    add_pairs(&outline, &function->variables[v]);
  for (uint32_t v = 0; section == SECTION_DU_PATHS && v < function->variable_count; v++)
    add_du_paths(&outline, function, &function->variables[v]);
  for (uint32_t g = 0; section == SECTION_GLOBALS && g < function->global_count; g++)
    ADD_SHAPE(&outline, g_str_hash(function->globals[g].name), function->globals[g].tag);
  for (uint32_t r = 0;
       section >= SECTION_ROUTES && r < function->route_counts[section - SECTION_ROUTES]; r++)
    add_tour(&outline, function, &function->routes[section - SECTION_ROUTES][r].tour);
  return outline;
}

bool outlines_match(const struct outline *a, const struct outline *b) {
  return a->shape->len == b->shape->len &&
         memcmp(a->shape->data, b->shape->data, a->shape->len * sizeof(uint32_t)) == 0;
}

void outline_clear(struct outline *outline) {
  g_array_unref(outline->shape);
  g_ptr_array_unref(outline->slots);
}
