/* explain --def-use: the textbook tables of a function's data flow, by numbered node. */
#include "report/explain.h"

#include <string.h>

#include "report/describe.h"
#include "report/text_table.h"

struct table {
  GPtrArray *cells;
  unsigned columns;
};

static struct table new_table(const char *headings) {
  g_autofree char **words = g_strsplit(headings, "|", -1);
  struct table table = {g_ptr_array_new_with_free_func(g_free), g_strv_length(words)};
  for (unsigned c = 0; c < table.columns; c++)
    g_ptr_array_add(table.cells, words[c]);
  return table;
}

static void finish_table(GString *output, struct table table) {
  if (table.cells->len > table.columns)
    append_table(output, table.cells, table.columns, table.columns);
  else
    g_string_append(output, "none\n");
  g_ptr_array_unref(table.cells);
}

/* Each cell lists variables, and they come one after another, so a repeat is the last. */
static void add_name(GString *cell, const char *name) {
  const char *last = strrchr(cell->str, ' ');
  if (strcmp(last ? last + 1 : cell->str, name) != 0)
    g_string_append_printf(cell, "%s%s", cell->len ? ", " : "", name);
}

enum { DEFINES, C_USES, P_USES, ACCESS_KINDS };

static GString **accesses_by_node(const struct function *function) {
  GString **cells = g_new0(GString *, (size_t)function->node_count * ACCESS_KINDS);
  for (size_t c = 0; c < (size_t)function->node_count * ACCESS_KINDS; c++)
    cells[c] = g_string_new(NULL);
  for (uint32_t v = 0; v < function->variable_count; v++) {
    const struct variable *variable = &function->variables[v];
    for (uint32_t d = 0; d < variable->definition_count; d++)
      add_name(cells[variable->definitions[d].node * ACCESS_KINDS + DEFINES], variable->name);
    for (const struct pair *pair = variable->pairs; pair != variable->pairs + variable->pair_count;
         pair++)
      add_name(cells[pair->use_node * ACCESS_KINDS + (pair->edge == NONE ? C_USES : P_USES)],
               variable->name);
  }
  return cells;
}

static void append_edge_label(GString *text, const struct function *function, uint32_t index) {
  const struct flow_edge *edge = &function->edges[index];
  if (edge->kind == EDGE_CASE)
    g_string_append_printf(text, "[%s]", function->switches[edge->owner].cases[edge->part].text);
  else if (edge->kind != EDGE_JUMP)
    g_string_append_c(text, edge->kind == EDGE_TRUE ? 'T' : 'F');
}

static void tell_nodes(GString *output, const struct function *function) {
  struct table table = new_table("node|lines|defines|c-uses|p-uses|goes to");
  g_autofree GString **accesses = accesses_by_node(function);
  for (uint32_t n = 0, e = 0; n < function->node_count; n++) {
    const struct node *node = &function->nodes[n];
    g_ptr_array_add(table.cells, g_strdup_printf("%u", n + 1));
    g_ptr_array_add(table.cells, g_strdup_printf(node->last_line > node->at.line ? "%u-%u" : "%u",
                                                 node->at.line, node->last_line));
    for (unsigned kind = 0; kind < ACCESS_KINDS; kind++)
      g_ptr_array_add(table.cells, g_string_free(accesses[n * ACCESS_KINDS + kind], false));
    GString *next = g_string_new(NULL);
    for (; e < function->edge_count && function->edges[e].from == n; e++) {
      g_string_append(next, next->len ? ", " : "");
      append_edge_label(next, function, e);
      g_string_append_printf(next, "%s%u", function->edges[e].kind == EDGE_JUMP ? "" : " ",
                             function->edges[e].to + 1);
    }
    g_ptr_array_add(table.cells, g_string_free(next, false));
  }
  finish_table(output, table);
}

struct rows {
  const struct function *function;
  struct table table;
};

/* As 1 2F 5T: each node, and the outcome that leaves it. */
static char *du_path_text(const struct function *function, const struct pair *pair,
                          uint32_t index) {
  GString *text = g_string_new(NULL);
  g_autoptr(GArray) edges = edges_of_path(function, pair->du_paths[index].path, pair->edge);
  uint32_t last = pair->use_node;
  for (unsigned i = 0; i < edges->len; i++) {
    uint32_t edge = g_array_index(edges, uint32_t, i);
    g_string_append_printf(text, "%u", function->edges[edge].from + 1);
    append_edge_label(text, function, edge);
    g_string_append_c(text, ' ');
    last = function->edges[edge].to;
  }
  g_string_append_printf(text, "%u", last + 1);
  return g_string_free(text, false);
}

static void add_row(const struct obligation *obligation, void *data) {
  static const char *const statuses[] = {"covered", "justified", "unmeasured", "open"};
  const struct rows *rows = data;
  if (obligation->kind == OBLIGATION_UNLISTED)
    return;
  const struct variable *variable = &rows->function->variables[obligation->owner];
  const struct pair *pair = &variable->pairs[obligation->part];
  const struct definition *definition = &variable->definitions[pair->definition];
  GString *use = g_string_new(NULL);
  g_string_printf(use, "%s %u", pair->edge == NONE ? "c-use" : "p-use", pair->use_node + 1);
  if (pair->edge != NONE)
    append_edge_label(use, rows->function, pair->edge);
  g_ptr_array_add(rows->table.cells, g_strdup(variable->name));
  g_ptr_array_add(rows->table.cells, definition->is_entry
                                         ? g_strdup("entry")
                                         : g_strdup_printf("%u", definition->node + 1));
  g_ptr_array_add(rows->table.cells, g_string_free(use, false));
  if (obligation->kind == OBLIGATION_DU_PATH)
    g_ptr_array_add(rows->table.cells,
                    obligation->detail == NONE
                        ? g_strdup("too many")
                        : du_path_text(rows->function, pair, obligation->detail));
  g_ptr_array_add(rows->table.cells, g_strdup(statuses[obligation->status]));
}

static void tell_obligations(const struct explanation *explanation, enum criterion criterion,
                             struct table table) {
  obligations_visit(explanation->observation, criterion, add_row,
                    &(struct rows){explanation->observation->function, table});
  finish_table(explanation->output, table);
}

static void tell_dead_definitions(GString *output, const struct function *function) {
  struct table table = new_table("variable|node|line");
  for (uint32_t v = 0; v < function->variable_count; v++)
    for (uint32_t d = 0; d < function->variables[v].definition_count; d++) {
      const struct definition *definition = &function->variables[v].definitions[d];
      if (!definition->is_dead)
        continue;
      g_ptr_array_add(table.cells, g_strdup(function->variables[v].name));
      g_ptr_array_add(table.cells, g_strdup_printf("%u", definition->node + 1));
      g_ptr_array_add(table.cells, g_strdup_printf("%u", definition->at.line));
    }
  finish_table(output, table);
}

void explain_def_use(const struct explanation *explanation) {
  GString *output = explanation->output;
  const struct function *function = explanation->observation->function;
  append_location(output, explanation->observation->source, function->at);
  g_string_append(output, ": data flow of ");
  append_function_name(output, explanation->observation->source);
  g_string_append(output, "\n\nDefinitions and uses\n");
  tell_nodes(output, function);
  g_string_append(output, "\nPairs\n");
  tell_obligations(explanation, CRITERION_ALL_USES, new_table("variable|definition|use|status"));
  g_string_append(output, "\nDu-paths\n");
  tell_obligations(explanation, CRITERION_ALL_DU_PATHS,
                   new_table("variable|definition|use|nodes|status"));
  g_string_append(output, "\nDead definitions\n");
  tell_dead_definitions(output, function);
}
