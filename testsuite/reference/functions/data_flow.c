/* The data-flow criteria, one definition at a time: search the graph for its pairs and du-paths,
   then follow it through every trace. Both are named by text, so that a hash table matches them:

     pair      "4 c" a c-use in node 4;  "4 p9" a p-use read in node 4, on edge 9
     du-path   "4 p9 via 2 5" that pair, by edges 2 and 5                                      */
#include "testsuite/reference/functions/graph.h"

enum use_kind { C_USE, P_USE };

struct study {
  const struct graph *graph;
  unsigned variable;
  const struct op *definition;     /* NULL for the value on entry */
  GHashTable *pairs[2], *du_paths; /* each name, and whether it is covered */
  GString *path;
  bool *is_visited;    /* by node */
  unsigned path_limit; /* listing stops once past this */
  bool lists_paths;    /* otherwise the search visits each node once, and finds only pairs */
  bool allows_sidetrips;
};

static bool is_access(const struct study *study, const struct op *op, enum opcode opcode) {
  return op->opcode == opcode && op->variable == study->variable;
}

/* A read that is no p-use is nothing when its own node has just defined the variable. */
static bool is_use(const struct study *study, const struct op *op) {
  return is_access(study, op, OP_READ) && (op->predicate || study->path->len || !study->definition);
}

static char *pair_name(const struct study *study, const struct op *read, unsigned outcome) {
  struct block *const *block_of = study->graph->block_of;
  unsigned node = block_of[read->index]->index;
  if (!read->predicate)
    return g_strdup_printf("%u c", node);
  /* In `(a = a + 1, a)` the definition reaches two reads: the second at once, the first by a loop.
   */
  bool is_after_definition = study->definition && !study->path->len;
  return g_strdup_printf("%u p%u%s", node, block_of[read->predicate->index]->first_edge + outcome,
                         is_after_definition ? " at once" : "");
}

static char *du_path_name(const struct study *study, const char *pair) {
  return g_strconcat(pair, " via", study->path->str, NULL);
}

static GHashTable *pairs_of(const struct study *study, const struct op *read) {
  return study->pairs[read->predicate ? P_USE : C_USE];
}

static void list_use(struct study *study, const struct op *read) {
  for (unsigned i = 0; i < (read->predicate ? read->predicate->next_count : 1); i++) {
    g_autofree char *pair = pair_name(study, read, i);
    if (study->lists_paths)
      g_hash_table_insert(study->du_paths, du_path_name(study, pair), NULL);
    else
      g_hash_table_insert(pairs_of(study, read), g_strdup(pair), NULL);
  }
}

/* Follows the definition from the operation at `position` of a node. */
static void search(struct study *study, const struct block *block, unsigned position) {
  for (; position < block->ops->len; position++) {
    const struct op *op = block->ops->pdata[position];
    if (is_access(study, op, OP_WRITE))
      return;
    if (is_use(study, op))
      list_use(study, op);
  }
  size_t length = study->path->len;
  for (unsigned edge = block->first_edge; edge < block->first_edge + block->edge_count; edge++) {
    const struct block *next = g_array_index(study->graph->edges, struct arc, edge).to;
    if (study->is_visited[next->index] || g_hash_table_size(study->du_paths) > study->path_limit)
      continue;
    study->is_visited[next->index] = true;
    g_string_append_printf(study->path, " %u", edge);
    search(study, next, 0);
    g_string_truncate(study->path, length);
    study->is_visited[next->index] = !study->lists_paths;
  }
}

/* A path may come back to the node of its definition, and ends there at the definition. */
static void search_from_definition(struct study *study, bool lists_paths) {
  g_autofree bool *is_visited = g_new0(bool, study->graph->blocks->len);
  study->is_visited = is_visited;
  study->lists_paths = lists_paths;
  if (study->definition) {
    const struct block *block = study->graph->block_of[study->definition->index];
    unsigned position = 0;
    g_ptr_array_find(block->ops, study->definition, &position);
    search(study, block, position + 1);
  } else {
    search(study, study->graph->blocks->pdata[0], 0);
  }
  study->is_visited = NULL;
}

/* Returns false if the name is not listed. */
static bool cover(GHashTable *table, const char *name) {
  if (!g_hash_table_contains(table, name))
    return false;
  g_hash_table_insert(table, g_strdup(name), GINT_TO_POINTER(true));
  return true;
}

/* A p-use belongs to the outcome that comes next for its predicate, if that ever comes. */
static void cover_use(struct study *study, const GArray *trace, unsigned time) {
  const struct event *events = &g_array_index(trace, struct event, 0);
  const struct op *read = events[time].op;
  while (read->predicate && events[time].op != read->predicate)
    if (++time == trace->len)
      return;
  g_autofree char *pair = pair_name(study, read, events[time].successor);
  g_autofree char *du_path = du_path_name(study, pair);
  if (!cover(pairs_of(study, read), pair))
    g_error("the search missed pair %s", pair);
  cover(study->du_paths, du_path);
}

/* Adds an edge to the stretch since the definition. A sidetrip is erased as soon as it closes. */
static void extend_stretch(struct study *study, GArray *stretch, unsigned edge) {
  const struct arc *arcs = &g_array_index(study->graph->edges, struct arc, 0);
  for (unsigned i = 0; study->allows_sidetrips && i < stretch->len; i++)
    if (arcs[g_array_index(stretch, unsigned, i)].to == arcs[edge].to) {
      g_array_set_size(stretch, i + 1);
      g_string_truncate(study->path, 0);
      for (unsigned j = 0; j <= i; j++)
        g_string_append_printf(study->path, " %u", g_array_index(stretch, unsigned, j));
      return;
    }
  g_array_append_val(stretch, edge);
  g_string_append_printf(study->path, " %u", edge);
}

static void follow_trace(struct study *study, const GArray *trace, const GArray *walk) {
  bool is_latest = !study->definition;
  unsigned nodes_entered = 0;
  g_autoptr(GArray) stretch = g_array_new(FALSE, FALSE, sizeof(unsigned));
  g_string_truncate(study->path, 0);
  for (unsigned time = 0; time < trace->len; time++) {
    const struct op *op = g_array_index(trace, struct event, time).op;
    if (starts_block(study->graph, op) && nodes_entered++ && is_latest)
      extend_stretch(study, stretch, g_array_index(walk, unsigned, nodes_entered - 2));
    if (is_access(study, op, OP_WRITE)) {
      is_latest = op == study->definition;
      g_array_set_size(stretch, 0);
      g_string_truncate(study->path, 0);
    } else if (is_latest && is_use(study, op)) {
      cover_use(study, trace, time);
    }
  }
}

static struct figure figure_of(GHashTable *table) {
  struct figure figure = {0};
  GHashTableIter entries;
  void *is_covered;
  g_hash_table_iter_init(&entries, table);
  while (g_hash_table_iter_next(&entries, NULL, &is_covered))
    count_obligation(&figure, is_covered != NULL);
  return figure;
}

static struct figure sum(struct figure x, struct figure y) {
  return (struct figure){x.covered + y.covered, x.unmeasured + y.unmeasured, x.total + y.total};
}

struct totals {
  struct figure definitions, uses[2], all_of_kind_some_other[2], du_paths;
};

static void add_pairs(struct totals *totals, const struct figure pairs[2]) {
  struct figure all = sum(pairs[C_USE], pairs[P_USE]);
  if (all.total == 0)
    return;
  struct figure any = {.covered = all.covered > 0, .total = 1};
  totals->definitions = sum(totals->definitions, any);
  for (unsigned kind = C_USE; kind <= P_USE; kind++) {
    totals->uses[kind] = sum(totals->uses[kind], pairs[kind]);
    totals->all_of_kind_some_other[kind] =
        sum(totals->all_of_kind_some_other[kind], pairs[kind].total ? pairs[kind] : any);
  }
}

static GHashTable *names_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* Adds the definition's pairs to the totals, and returns the figure for its du-paths. */
static struct figure study_definition(struct study study, struct totals *totals) {
  g_autoptr(GHashTable) c_pairs = study.pairs[C_USE] = names_new();
  g_autoptr(GHashTable) p_pairs = study.pairs[P_USE] = names_new();
  g_autoptr(GHashTable) du_paths = study.du_paths = names_new();
  study.path = g_string_new("");
  search_from_definition(&study, false);
  search_from_definition(&study, true);
  const struct graph *graph = study.graph;
  for (unsigned i = 0; i < graph->walks->len; i++)
    follow_trace(&study, graph->routine->activations->pdata[i], graph->walks->pdata[i]);
  g_string_free(study.path, TRUE);
  add_pairs(totals, (struct figure[]){figure_of(c_pairs), figure_of(p_pairs)});
  return figure_of(du_paths);
}

static unsigned pair_count(const struct totals *totals) {
  return totals->uses[C_USE].total + totals->uses[P_USE].total;
}

static void study_variable(struct study study, struct totals *totals) {
  unsigned earlier_pairs = pair_count(totals);
  struct figure du_paths = {0};
  if (study.variable < FIRST_LOCAL)
    du_paths = study_definition(study, totals);
  const GPtrArray *ops = study.graph->routine->ops;
  for (unsigned i = 0; i < ops->len; i++) {
    study.definition = ops->pdata[i];
    if (is_access(&study, study.definition, OP_WRITE))
      du_paths = sum(du_paths, study_definition(study, totals));
  }
  if (du_paths.total > study.path_limit) {
    unsigned pairs = pair_count(totals) - earlier_pairs;
    du_paths = (struct figure){.unmeasured = pairs, .total = pairs};
  }
  totals->du_paths = sum(totals->du_paths, du_paths);
}

void print_data_flow_figures(const struct graph *graph, unsigned du_path_limit,
                             bool allows_sidetrips) {
  struct totals totals = {0};
  for (unsigned i = 0; i < VARIABLE_COUNT; i++)
    study_variable((struct study){.graph = graph,
                                  .variable = i,
                                  .path_limit = du_path_limit,
                                  .allows_sidetrips = allows_sidetrips},
                   &totals);
  unsigned function = graph->routine->index;
  print_figure(function, "all-defs", totals.definitions);
  print_figure(function, "all-uses", sum(totals.uses[C_USE], totals.uses[P_USE]));
  print_figure(function, "all-c-uses", totals.uses[C_USE]);
  print_figure(function, "all-p-uses", totals.uses[P_USE]);
  print_figure(function, "all-c-uses-some-p-uses", totals.all_of_kind_some_other[C_USE]);
  print_figure(function, "all-p-uses-some-c-uses", totals.all_of_kind_some_other[P_USE]);
  print_figure(function, "all-du-paths", totals.du_paths);
}
