/* Puts obligations into words. */
#include "report/describe.h"

#include "report/globals.h"

static const char *truth(bool value) { return value ? "true" : "false"; }

static void append_position(GString *text, struct place at) {
  g_string_append_printf(text, at.column > 0 ? "%u:%u" : "line %u", at.line, at.column);
}

static void append_case(GString *text, const struct switch_statement *statement, uint32_t label) {
  g_string_append_printf(text, "`%s` of `switch (%s)`", statement->cases[label].text,
                         statement->text);
}

/* The full evidence says this many million times, so it does without printf. */
static void append_outcome(GString *text, const struct condition *condition, bool value) {
  g_string_append(g_string_append_c(text, '`'), condition->text);
  g_string_append(text, value ? "` true (line " : "` false (line ");
  char digits[sizeof "4294967295"], *end = digits + sizeof digits, *first = end;
  for (uint32_t rest = condition->at.line; rest > 0 || first == end; rest /= 10)
    *--first = (char)('0' + rest % 10);
  g_string_append_c(g_string_append_len(text, first, end - first), ')');
}

void describe_edge(GString *text, const struct function *function, uint32_t index) {
  const struct flow_edge *edge = &function->edges[index];
  if (edge->kind == EDGE_JUMP) {
    g_string_append_printf(text, "from line %u to line %u", function->nodes[edge->from].last_line,
                           function->nodes[edge->to].at.line);
  } else if (edge->kind == EDGE_CASE) {
    append_case(text, &function->switches[edge->owner], edge->part);
    g_string_append_printf(text, " (line %u)", function->switches[edge->owner].at.line);
  } else {
    append_outcome(text, &function->decisions[edge->owner].conditions[edge->part],
                   edge->kind == EDGE_TRUE);
  }
}

/* A computed goto is a choice too, though its edges are jumps. */
bool edge_is_choice(const struct function *function, uint32_t index) {
  const struct flow_edge *edge = &function->edges[index];
  return edge->kind != EDGE_JUMP || (index > 0 && edge[-1].from == edge->from) ||
         (index + 1 < function->edge_count && edge[1].from == edge->from);
}

GArray *edges_of_path(const struct function *function, uint32_t path, uint32_t last_edge) {
  uint32_t length = 0;
  for (uint32_t s = path; s != NONE; s = function->steps[s].previous)
    length++;
  GArray *edges = g_array_set_size(g_array_new(false, false, sizeof(uint32_t)), length);
  for (uint32_t s = path; s != NONE; s = function->steps[s].previous)
    g_array_index(edges, uint32_t, --length) = function->steps[s].edge;
  if (last_edge != NONE)
    g_array_append_val(edges, last_edge);
  return edges;
}

void describe_outcomes(GString *text, const struct function *function, const GArray *edges,
                       const char *separator) {
  size_t start = text->len;
  for (unsigned i = 0; i < edges->len; i++) {
    if (!edge_is_choice(function, g_array_index(edges, uint32_t, i)))
      continue;
    g_string_append(text, text->len > start ? separator : "");
    describe_edge(text, function, g_array_index(edges, uint32_t, i));
  }
  if (text->len == start)
    g_string_append(text, "straight on");
}

void describe_du_path(GString *text, const struct function *function, const struct pair *pair,
                      uint32_t du_path) {
  g_autoptr(GArray) edges = edges_of_path(function, pair->du_paths[du_path].path, pair->edge);
  describe_outcomes(text, function, edges, ", ");
}

static bool is_placeholder(const struct route *route) {
  return route->tour.path == NONE && route->tour.toured == FACT_UNMEASURED;
}

static void describe_route(GString *text, const struct function *function,
                           const struct obligation *obligation) {
  static const char *const names[ROUTE_KINDS] = {"edge pair", "prime path", "path"};
  const struct route *route = &function->routes[obligation->owner][obligation->part];
  if (is_placeholder(route)) {
    g_string_append_printf(text, "each %s", names[obligation->owner]);
    return;
  }
  g_autoptr(GArray) edges = edges_of_path(function, route->tour.path, NONE);
  uint32_t last =
      edges->len ? function->edges[g_array_index(edges, uint32_t, edges->len - 1)].to : route->node;
  g_string_append_printf(text, "the %s from line %u to line %u, ", names[obligation->owner],
                         function->nodes[route->node].at.line, function->nodes[last].at.line);
  describe_outcomes(text, function, edges, ", ");
}

static void describe_coupling(GString *text, const struct source_function *reader,
                              const struct obligation *obligation) {
  const struct global_write *write = write_of(reader, obligation);
  g_string_append_printf(text, "this read of `%s` seeing the write in ", write->access->name);
  append_function_name(text, write->function);
  g_string_append(text, " at ");
  append_location(text, write->function, write->access->at);
}

static void append_definition(GString *text, const struct definition *definition) {
  g_string_append(text, definition->is_entry ? "the value on entry" : "the definition at ");
  if (!definition->is_entry)
    append_position(text, definition->at);
}

void describe_pair(GString *text, const struct function *function, const struct variable *variable,
                   const struct pair *pair) {
  append_definition(text, &variable->definitions[pair->definition]);
  g_string_append(text, " to the use at ");
  append_position(text, pair->use_at);
  if (pair->edge != NONE) {
    g_string_append(text, " with ");
    describe_edge(text, function, pair->edge);
  }
}

static void describe_data_flow(GString *text, const struct function *function,
                               const struct obligation *obligation) {
  const struct variable *variable = &function->variables[obligation->owner];
  g_string_append_printf(text, "`%s`%s from ", variable->name,
                         variable->is_approximate ? " (approximate)" : "");
  if (obligation->kind == OBLIGATION_DEFINITION) {
    append_definition(text, &variable->definitions[obligation->part]);
    g_string_append(text, " to any use");
    return;
  }
  const struct pair *pair = &variable->pairs[obligation->part];
  describe_pair(text, function, variable, pair);
  if (obligation->kind == OBLIGATION_DU_PATH && obligation->detail == NONE) {
    g_string_append(text, ", by each du-path");
  } else if (obligation->kind == OBLIGATION_DU_PATH) {
    g_string_append(text, ", by the du-path ");
    describe_du_path(text, function, pair, obligation->detail);
  }
}

static void describe_logic(GString *text, const struct decision *decision,
                           const struct obligation *obligation) {
  if (obligation->kind == OBLIGATION_OUTCOME) {
    g_string_append_printf(text, "the decision `%s` being %s", decision->text,
                           truth(obligation->detail));
    return;
  }
  const struct condition *condition = &decision->conditions[obligation->part];
  g_string_append_printf(text, "the %scondition `%s` ", condition->is_constant ? "constant " : "",
                         condition->text);
  if (obligation->kind == OBLIGATION_VALUE)
    g_string_append_printf(text, "being %s", truth(obligation->detail));
  else
    g_string_append(text, "deciding the outcome");
}

static void describe_call(GString *text, const struct call *call) {
  if (call->callee)
    g_string_append_printf(text, "the call of `%s`", call->callee);
  else
    g_string_append(text, "the call through a pointer");
}

static void describe_node(GString *text, const struct node *node) {
  if (node->last_line > node->at.line)
    g_string_append_printf(text, "the code on lines %u to %u", node->at.line, node->last_line);
  else
    g_string_append_printf(text, "the code on line %u", node->at.line);
}

void describe_obligation(GString *text, const struct observation *observation,
                         const struct obligation *obligation) {
  const struct function *function = observation->function;
  uint32_t owner = obligation->owner;
  switch (obligation->kind) {
  case OBLIGATION_UNLISTED:
    g_string_append(text, function->is_opaque ? "everything" : "this criterion");
    break;
  case OBLIGATION_ENTRY:
    g_string_append(text, "the entry");
    break;
  case OBLIGATION_EXIT:
    g_string_append(text, function->exits[owner].is_closing_brace ? "the exit at the closing brace"
                                                                  : "the exit by this `return`");
    break;
  case OBLIGATION_CALL:
    describe_call(text, &function->calls[owner]);
    break;
  case OBLIGATION_STATEMENT:
    g_string_append(text, "this statement");
    break;
  case OBLIGATION_NODE:
    describe_node(text, &function->nodes[owner]);
    break;
  case OBLIGATION_EDGE:
    g_string_append(text, "the edge ");
    describe_edge(text, function, owner);
    break;
  case OBLIGATION_ROUTE:
    describe_route(text, function, obligation);
    break;
  case OBLIGATION_COUPLING:
    describe_coupling(text, observation->source, obligation);
    break;
  case OBLIGATION_CASE:
    append_case(text, &function->switches[owner], obligation->part);
    break;
  case OBLIGATION_OUTCOME:
  case OBLIGATION_VALUE:
  case OBLIGATION_UNIQUE_CAUSE:
  case OBLIGATION_MASKING:
    describe_logic(text, &function->decisions[owner], obligation);
    break;
  case OBLIGATION_DEFINITION:
  case OBLIGATION_PAIR:
  case OBLIGATION_DU_PATH:
    describe_data_flow(text, function, obligation);
    break;
  }
}

static const char *why_unmeasured(const struct function *function,
                                  const struct obligation *obligation) {
  bool is_mcdc =
      obligation->kind == OBLIGATION_UNIQUE_CAUSE || obligation->kind == OBLIGATION_MASKING;
  if (obligation->kind == OBLIGATION_UNLISTED && !function->is_opaque)
    return "the plugin's criteria argument left it out";
  if (obligation->kind == OBLIGATION_DU_PATH && obligation->detail == NONE)
    return "the variable has too many du-paths to list";
  if (obligation->kind == OBLIGATION_ROUTE && !function->unmeasured_reason)
    return obligation->owner == ROUTE_COMPLETE_PATH ? "the function has a loop, or too many paths"
                                                    : "the function has too many";
  if (obligation->kind == OBLIGATION_COUPLING && !function->unmeasured_reason)
    return "the write is not measured, or the read saw too many others";
  if (is_mcdc && function->decisions[obligation->owner].set.capacity > 0)
    return "more vectors ran than the decision's set holds";
  if (function->unmeasured_reason)
    return function->unmeasured_reason;
  return is_mcdc ? "the decision has too many conditions" : "it is past a limit";
}

void describe_with_reason(GString *text, const struct observation *observation,
                          const struct obligation *obligation) {
  describe_obligation(text, observation, obligation);
  if (obligation->status == OBLIGATION_UNMEASURED)
    g_string_append_printf(text, " (%s)", why_unmeasured(observation->function, obligation));
  if (obligation->status > OBLIGATION_JUSTIFIED && obligation->justification)
    g_string_append(text, " (its justification is not approved)");
}

void describe_gap(GString *text, const struct observation *observation,
                  const struct obligation *obligation) {
  static const char *const statuses[] = {"covered", "justified", "unmeasured", "not covered"};
  append_location(text, observation->source, obligation->at);
  g_string_append_printf(text, ": %s in ", statuses[obligation->status]);
  append_function_name(text, observation->source);
  g_string_append(text, ": ");
  describe_with_reason(text, observation, obligation);
  g_string_append_c(text, '\n');
}
