/* Finds each variable's pairs and du-paths. All work stays within the nodes where it is live. */
#include "model/body.h"
#include "model/flow/data_flow.h"

/* What a node is to the variable in hand; all zero where it is not live or defined. */
struct node_role {
  bool is_listed;
  bool is_live; /* a use can be reached from its start without passing a definition */
  bool is_blocked;
  uint32_t last_definition;      /* plus one */
  uint32_t first_use, use_count; /* those that see a definition from outside the node */
  uint32_t reached_by;           /* the last search that came here */
  uint32_t unsorted_arrivals;
};

struct search {
  struct paths *paths;
  const struct graph *graph;
  struct flow_variable *variable;
  struct node_role *roles;
  GArray *listed;  /* nodes whose role is not all zero */
  GArray *blocked; /* nodes from which no use can be reached without repeating a node */
  GArray *stack;   /* struct stack_entry: the path being followed */
  uint32_t searches;
  uint32_t definition;
  uint32_t *first_pair; /* for each use, its first pair with that definition */
  uint64_t count, limit;
  bool is_counting;
};

#define INDEX(array, i) g_array_index(array, uint32_t, i)

static struct use *use_at(const struct search *search, uint32_t index) {
  return BODY_ITEM(search->variable->uses, use, index);
}

static struct node_role *list_node(struct search *search, uint32_t node) {
  if (!search->roles[node].is_listed)
    g_array_append_val(search->listed, node);
  search->roles[node].is_listed = true;
  return &search->roles[node];
}

static void mark_live(struct search *search, uint32_t node) {
  if (list_node(search, node)->is_live)
    return;
  search->roles[node].is_live = true;
  const struct graph *graph = search->graph;
  for (uint32_t i = graph->incoming_of[node].first; i < graph->incoming_of[node].end; i++) {
    uint32_t from = graph->edges[graph->incoming[i]].from;
    if (!search->roles[from].last_definition) {
      search->roles[node].unsorted_arrivals++;
      mark_live(search, from);
    }
  }
}

static void assign_roles(struct search *search) {
  const struct flow_variable *variable = search->variable;
  for (uint32_t d = 0; d < variable->definitions->len; d++) {
    const struct definition *definition = BODY_ITEM(variable->definitions, definition, d);
    if (!definition->is_entry)
      list_node(search, definition->node)->last_definition = d + 1;
  }
  for (uint32_t u = 0; u < variable->uses->len; u++) {
    if (use_at(search, u)->definition != NONE)
      continue;
    struct node_role *role = list_node(search, use_at(search, u)->node);
    if (role->use_count++ == 0)
      role->first_use = u;
    mark_live(search, use_at(search, u)->node);
  }
}

/* A topological sort of the live nodes gets stuck at, and after, a loop without a definition. */
static void sort_from(struct search *search, uint32_t node) {
  search->roles[node].unsorted_arrivals = NONE;
  const struct graph *graph = search->graph;
  if (search->roles[node].last_definition)
    return;
  for (uint32_t e = graph->edges_from[node].first; e < graph->edges_from[node].end; e++) {
    struct node_role *next = &search->roles[graph->edges[e].to];
    if (next->is_live && --next->unsorted_arrivals == 0)
      sort_from(search, graph->edges[e].to);
  }
}

static void flag_uses_after_loops(struct search *search) {
  for (uint32_t l = 0; l < search->listed->len; l++) {
    const struct node_role *role = &search->roles[INDEX(search->listed, l)];
    if (role->is_live && role->unsorted_arrivals == 0)
      sort_from(search, INDEX(search->listed, l));
  }
  for (uint32_t u = 0; u < search->variable->uses->len; u++) {
    struct use *use = use_at(search, u);
    use->follows_loop =
        use->definition == NONE && search->roles[use->node].unsorted_arrivals != NONE;
  }
}

static uint32_t pairs_per_definition(const struct use *use) {
  return use->condition == NONE ? 1 : use->edges.end - use->edges.first;
}

/* The definition NONE stands for the variable having no value. */
static void add_pairs(struct search *search, uint32_t index, uint32_t definition) {
  struct use *use = use_at(search, index);
  GArray *pairs = search->variable->pairs;
  use->may_be_undefined |= definition == NONE;
  for (uint32_t p = 0; definition != NONE && p < pairs_per_definition(use); p++) {
    struct pair pair = {definition, instruction_at(search->graph->code, INDEX(use->reads, 0))->at,
                        use->node, use->condition == NONE ? NONE : use->edges.first + p,
                        .covered = FACT_NEVER};
    g_array_append_val(use->pairs, pairs->len);
    g_array_append_val(pairs, pair);
  }
}

static void reach_from_end(struct search *search, uint32_t node);

static void reach_start(struct search *search, uint32_t node) {
  struct node_role *role = &search->roles[node];
  if (!role->is_live || role->reached_by == search->searches)
    return;
  role->reached_by = search->searches;
  for (uint32_t u = role->first_use; u < role->first_use + role->use_count; u++)
    add_pairs(search, u, search->definition);
  if (!role->last_definition)
    reach_from_end(search, node);
}

static void reach_from_end(struct search *search, uint32_t node) {
  const struct graph *graph = search->graph;
  for (uint32_t e = graph->edges_from[node].first; e < graph->edges_from[node].end; e++)
    reach_start(search, graph->edges[e].to);
}

static void add_all_pairs(struct search *search) {
  const struct flow_variable *variable = search->variable;
  search->searches++;
  search->definition = variable->object->holds_value_on_entry ? 0 : NONE;
  reach_start(search, 0);
  for (uint32_t d = 0; d < variable->definitions->len; d++) {
    uint32_t node = BODY_ITEM(variable->definitions, definition, d)->node;
    search->searches++;
    search->definition = d;
    if (search->roles[node].last_definition == d + 1)
      reach_from_end(search, node);
  }
  for (uint32_t u = 0; u < variable->uses->len; u++)
    if (use_at(search, u)->definition != NONE && use_at(search, u)->condition != NONE)
      add_pairs(search, u, use_at(search, u)->definition);
}

static struct pair *pair_of_use(const struct search *search, const struct use *use,
                                uint32_t index) {
  return BODY_ITEM(search->variable->pairs, pair, INDEX(use->pairs, index));
}

/* The first pass only counts, so the second knows how much room each pair needs. */
static void record_du_path(struct search *search, uint32_t index) {
  const struct use *use = use_at(search, index);
  uint32_t count = pairs_per_definition(use), *first = &search->first_pair[index];
  if (count == 0)
    return;
  while (pair_of_use(search, use, *first)->definition != search->definition)
    *first += count;
  search->count += count;
  uint32_t path = search->is_counting ? NONE : paths_add_stack(search->paths, search->stack);
  for (uint32_t p = *first; p < *first + count; p++) {
    struct pair *pair = pair_of_use(search, use, p);
    if (!search->is_counting)
      pair->du_paths[pair->du_path_count] = (struct tour){path, FACT_NEVER, FACT_NEVER};
    pair->du_path_count++;
  }
}

static bool follow_from_end(struct search *search, uint32_t node);

/* Returns whether a use was reached. A node that leads to none stays blocked until the path is
   cut back past a node that did, as in Johnson's search for cycles, so dead ends are not retried
   and the time is polynomial in the number of paths found. A path's first live node
   always leads to a use, so nothing stays blocked from one definition to the next. */
static bool follow_from_start(struct search *search, uint32_t node) {
  struct node_role *role = &search->roles[node];
  if (!role->is_live || role->is_blocked)
    return false;
  for (uint32_t u = role->first_use; u < role->first_use + role->use_count; u++)
    record_du_path(search, u);
  if (role->last_definition)
    return true;

  uint32_t depth = search->blocked->len;
  role->is_blocked = true;
  g_array_append_val(search->blocked, node);
  if (!follow_from_end(search, node) && role->use_count == 0)
    return false;
  for (uint32_t b = depth; b < search->blocked->len; b++)
    search->roles[INDEX(search->blocked, b)].is_blocked = false;
  g_array_set_size(search->blocked, depth);
  return true;
}

static bool follow_from_end(struct search *search, uint32_t node) {
  struct span edges = search->graph->edges_from[node];
  uint32_t length = search->stack->len;
  bool found = false;
  g_array_set_size(search->stack, length + 1);
  for (uint32_t e = edges.first; e < edges.end && search->count <= search->limit; e++) {
    *BODY_ITEM(search->stack, stack_entry, length) = (struct stack_entry){e, NONE};
    found |= follow_from_start(search, search->graph->edges[e].to);
  }
  g_array_set_size(search->stack, length);
  return found;
}

static void follow_du_paths(struct search *search) {
  const struct flow_variable *variable = search->variable;
  g_autofree uint32_t *first_pair = g_new0(uint32_t, variable->uses->len);
  search->first_pair = first_pair;
  search->count = 0;
  for (uint32_t d = 0; d < variable->definitions->len && search->count <= search->limit; d++) {
    const struct definition *definition = BODY_ITEM(variable->definitions, definition, d);
    search->definition = d;
    if (definition->is_entry)
      follow_from_start(search, 0);
    else if (search->roles[definition->node].last_definition == d + 1)
      follow_from_end(search, definition->node);
  }
  for (uint32_t u = 0; u < variable->uses->len; u++) {
    search->definition = use_at(search, u)->definition;
    if (search->definition != NONE && use_at(search, u)->condition != NONE)
      record_du_path(search, u);
  }
  search->first_pair = NULL;
}

static void add_du_paths(struct search *search) {
  struct flow_variable *variable = search->variable;
  search->is_counting = true;
  follow_du_paths(search);
  variable->has_du_paths = search->count <= search->limit;
  for (uint32_t p = 0; p < variable->pairs->len; p++) {
    struct pair *pair = BODY_ITEM(variable->pairs, pair, p);
    if (variable->has_du_paths)
      pair->du_paths = g_new(struct tour, pair->du_path_count);
    pair->du_path_count = 0;
  }
  search->is_counting = false;
  if (variable->has_du_paths)
    follow_du_paths(search);
}

void find_pairs(struct paths *paths, GArray *variables, uint32_t limit) {
  g_autofree struct node_role *roles = g_new0(struct node_role, paths->graph->node_count);
  g_autoptr(GArray) listed = g_array_new(false, false, sizeof(uint32_t));
  g_autoptr(GArray) blocked = g_array_new(false, false, sizeof(uint32_t));
  g_autoptr(GArray) stack = g_array_new(false, false, sizeof(struct stack_entry));
  struct search search = {paths, paths->graph, NULL, roles, listed, blocked, stack, .limit = limit};
  for (uint32_t v = 0; v < variables->len; v++) {
    search.variable = BODY_ITEM(variables, flow_variable, v);
    assign_roles(&search);
    flag_uses_after_loops(&search);
    add_all_pairs(&search);
    add_du_paths(&search);
    for (uint32_t l = 0; l < listed->len; l++) {
      if (roles[INDEX(listed, l)].is_live)
        g_array_append_val(search.variable->live_nodes, INDEX(listed, l));
      roles[INDEX(listed, l)] = (struct node_role){0};
    }
    g_array_set_size(listed, 0);
  }
}
