/* Lists edge pairs, prime paths and complete paths. Each search runs twice, first only counting, so
   a function that is past the limit adds no path to the tree. */
#include "model/body.h"
#include "model/flow/paths.h"

struct search {
  struct paths *paths;
  const struct graph *graph;
  GArray *stack;  /* struct stack_entry */
  GArray *routes; /* NULL while counting */
  bool *is_on_path;
  uint32_t start;
  uint64_t count, limit;
  uint64_t ends; /* paths from this start that cannot go on */
};

static bool is_within_limit(const struct search *search) {
  return search->count <= search->limit && search->ends <= search->limit;
}

static void push(struct search *search, uint32_t edge) {
  g_array_append_val(search->stack, ((struct stack_entry){edge, NONE}));
}

static void pop(struct search *search) { g_array_set_size(search->stack, search->stack->len - 1); }

static void record(struct search *search) {
  search->count++;
  if (!search->routes)
    return;
  struct route route = {search->start,
                        {paths_add_stack(search->paths, search->stack), FACT_NEVER, FACT_NEVER}};
  g_array_append_val(search->routes, route);
}

static bool is_empty(struct span span) { return span.first == span.end; }

static void search_edge_pairs(struct search *search) {
  const struct graph *graph = search->graph;
  for (uint32_t e = 0; e < graph->edge_count && is_within_limit(search); e++) {
    struct span next = graph->edges_from[graph->edges[e].to];
    search->start = graph->edges[e].from;
    push(search, e);
    if (is_empty(next) && is_empty(graph->incoming_of[search->start]))
      record(search);
    for (uint32_t second = next.first; second < next.end; second++) {
      push(search, second);
      record(search);
      pop(search);
    }
    pop(search);
  }
}

/* A path that cannot go on is prime if no edge can go in front of it either. */
static bool can_extend_front(const struct search *search) {
  const struct graph *graph = search->graph;
  struct span incoming = graph->incoming_of[search->start];
  for (uint32_t i = incoming.first; i < incoming.end; i++)
    if (!search->is_on_path[graph->edges[graph->incoming[i]].from])
      return true;
  return false;
}

/* Each path that cannot go on is the end of another prime path, so their number bounds the search
   even from a node where few begin. */
static void follow_simple_paths(struct search *search, uint32_t node) {
  const struct graph *graph = search->graph;
  bool goes_on = false;
  search->is_on_path[node] = true;
  for (uint32_t e = graph->edges_from[node].first;
       e < graph->edges_from[node].end && is_within_limit(search); e++) {
    uint32_t to = graph->edges[e].to;
    if (search->is_on_path[to] && to != search->start)
      continue;
    goes_on = true;
    push(search, e);
    if (to == search->start)
      record(search);
    else
      follow_simple_paths(search, to);
    pop(search);
  }
  search->ends += !goes_on;
  if (!goes_on && !can_extend_front(search))
    record(search);
  search->is_on_path[node] = false;
}

/* A prime path starts where no edge leads, or on a cycle; and in any order of the nodes, one on a
   cycle lies within the reach of an edge that goes back. */
static void search_prime_paths(struct search *search) {
  const struct graph *graph = search->graph;
  uint32_t loop_end = 0;
  for (uint32_t n = 0; n < graph->node_count && is_within_limit(search); n++) {
    struct span incoming = graph->incoming_of[n];
    for (uint32_t i = incoming.first; i < incoming.end; i++)
      loop_end = MAX(loop_end, graph->edges[graph->incoming[i]].from + 1);
    search->start = n;
    search->ends = 0;
    if (n < loop_end || is_empty(incoming))
      follow_simple_paths(search, n);
  }
}

static void search_complete_paths(struct search *search) {
  const struct graph *graph = search->graph;
  for (uint32_t e = 0; e < graph->edge_count; e++)
    if (graph->edges[e].to <= graph->edges[e].from && head_of(graph, graph->edges[e].from)->is_live)
      search->count = search->limit + 1; /* a loop gives no end of them */
  search->start = 0;
  follow_simple_paths(search, 0);
}

void find_routes(struct paths *paths, struct function *function, enum route_kind kind,
                 uint32_t limit) {
  static void (*const searches[ROUTE_KINDS])(struct search *) = {
      search_edge_pairs, search_prime_paths, search_complete_paths};
  g_autoptr(GArray) stack = g_array_new(false, false, sizeof(struct stack_entry));
  g_autofree bool *is_on_path = g_new0(bool, paths->graph->node_count);
  struct search counting = {paths, paths->graph, stack, NULL, is_on_path, .limit = limit};
  struct search listing = counting;
  listing.routes = g_array_new(false, false, sizeof(struct route));
  searches[kind](&counting);
  if (is_within_limit(&counting))
    searches[kind](&listing);
  else
    g_array_append_val(listing.routes, ((struct route){0, {NONE, FACT_UNMEASURED, FACT_NEVER}}));
  function->routes[kind] = take_elements(listing.routes, &function->route_counts[kind]);
}
