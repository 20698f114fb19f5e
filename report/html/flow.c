/* Records a function's flow graph, and its variables' pairs and du-paths as edges of that graph. */
#include "report/html/details.h"

#include "report/describe.h"

/* Of each status, for one pair. Once a function has listed PATHS_IN_FULL, it is one of each. */
#define PATHS_LISTED 8
#define PATHS_IN_FULL 1000

struct telling {
  const struct records *records;
  const struct function *function;
  GString *words;
  GArray *pairs;      /* struct obligation, in the order that du-paths come in */
  unsigned next_pair; /* in pairs */
  struct tally paths; /* of the current pair */
  unsigned listed[OBLIGATION_OPEN + 1], listed_in_function;
};

static void record_graph_part(const struct obligation *obligation, void *data) {
  const struct telling *telling = data;
  const struct function *function = telling->function;
  if (obligation->kind == OBLIGATION_NODE) {
    record(telling->records, "node", "puu", obligation->at,
           function->nodes[obligation->owner].last_line, obligation->status);
  } else if (obligation->kind == OBLIGATION_EDGE) {
    const struct flow_edge *edge = &function->edges[obligation->owner];
    g_string_truncate(telling->words, 0);
    if (edge_is_choice(function, obligation->owner))
      describe_edge(telling->words, function, obligation->owner);
    record(telling->records, "edge", "uuus", edge->from, edge->to, obligation->status,
           telling->words->str);
  }
}

void record_flow_graph(const struct records *records, const struct observation *observation) {
  g_autoptr(GString) words = g_string_new(NULL);
  struct telling telling = {.records = records, .function = observation->function, .words = words};
  obligations_visit(observation, CRITERION_NODE, record_graph_part, &telling);
  obligations_visit(observation, CRITERION_EDGE, record_graph_part, &telling);
}

static void keep_pair(const struct obligation *obligation, void *pairs) {
  if (obligation->kind == OBLIGATION_PAIR)
    g_array_append_vals(pairs, obligation, 1);
}

static void begin_pair(struct telling *telling) {
  const struct obligation *obligation =
      &g_array_index(telling->pairs, struct obligation, telling->next_pair++);
  const struct variable *variable = &telling->function->variables[obligation->owner];
  const struct pair *pair = &variable->pairs[obligation->part];
  const struct definition *definition = &variable->definitions[pair->definition];
  if (obligation->part == 0)
    record(telling->records, "variable", "su", variable->name, variable->is_approximate);
  describe_pair(g_string_truncate(telling->words, 0), telling->function, variable, pair);
  record(telling->records, "pair", "ppuuuuws", definition->at, pair->use_at, definition->node,
         pair->use_node, pair->edge, obligation->status, obligation->by, telling->words->str);
  telling->paths = (struct tally){0};
  for (size_t s = 0; s < G_N_ELEMENTS(telling->listed); s++)
    telling->listed[s] = 0;
}

/* Its edges are written from the last to the first. */
static void record_path(struct telling *telling, const struct pair *pair,
                        const struct obligation *obligation) {
  unsigned limit = telling->listed_in_function < PATHS_IN_FULL ? PATHS_LISTED : 1;
  if (telling->listed[obligation->status]++ >= limit)
    return;
  telling->listed_in_function++;
  record(telling->records, "path", "uw", obligation->status, obligation->by);
  const struct step *steps = telling->function->steps;
  for (uint32_t s = pair->du_paths[obligation->detail].path; s != NONE; s = steps[s].previous)
    record(telling->records, NULL, "u", steps[s].edge);
}

static void record_du_path(const struct obligation *obligation, void *data) {
  struct telling *telling = data;
  if (obligation->kind != OBLIGATION_DU_PATH)
    return;
  const struct pair *pair =
      &telling->function->variables[obligation->owner].pairs[obligation->part];
  bool is_listed = obligation->detail != NONE;
  if (!is_listed || obligation->detail == 0)
    begin_pair(telling);
  tally_obligation(&telling->paths, obligation);
  if (is_listed)
    record_path(telling, pair, obligation);
  if (!is_listed || obligation->detail + 1 == pair->du_path_count)
    record(telling->records, "paths", "t", &telling->paths);
}

void record_variables(const struct records *records, const struct observation *observation) {
  g_autoptr(GString) words = g_string_new(NULL);
  g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(struct obligation));
  obligations_visit(observation, CRITERION_ALL_USES, keep_pair, pairs);
  struct telling telling = {
      .records = records, .function = observation->function, .words = words, .pairs = pairs};
  obligations_visit(observation, CRITERION_ALL_DU_PATHS, record_du_path, &telling);
}
