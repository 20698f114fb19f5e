/* Edge pairs, prime paths and complete paths: tries every path of the graph against the definition,
   and looks for those that fit in every walk. */
#include "testsuite/reference/functions/graph.h"

#include <string.h>

/* A sequence of edges; with none, just the node `start`. */
struct path {
  const struct block *start;
  const unsigned *edges;
  unsigned length;
};

struct census {
  const struct graph *graph;
  unsigned limit;
  struct figure figure;
};

static struct arc edge_at(const struct graph *graph, unsigned edge) {
  return g_array_index(graph->edges, struct arc, edge);
}

static const struct block *node_at(const struct graph *graph, struct path path, unsigned position) {
  return position ? edge_at(graph, path.edges[position - 1]).to : path.start;
}

static bool holds_node(const struct graph *graph, struct path path, const struct block *node,
                       unsigned first, unsigned end) {
  for (unsigned i = first; i < end; i++)
    if (node_at(graph, path, i) == node)
      return true;
  return false;
}

static bool is_cycle(const struct graph *graph, struct path path) {
  return path.length > 0 && node_at(graph, path, path.length) == path.start;
}

/* These two ask whether a simple path is still simple with one more edge. */
static bool can_append(const struct graph *graph, struct path path, struct arc edge) {
  return edge.from == node_at(graph, path, path.length) && !is_cycle(graph, path) &&
         !holds_node(graph, path, edge.to, 1, path.length + 1);
}

static bool can_prepend(const struct graph *graph, struct path path, struct arc edge) {
  return edge.to == path.start && !is_cycle(graph, path) &&
         !holds_node(graph, path, edge.from, 0, path.length);
}

static bool is_in_walk(struct path path, const GArray *walk) {
  for (unsigned i = 0; i + path.length <= walk->len; i++)
    if (memcmp(&g_array_index(walk, unsigned, i), path.edges, path.length * sizeof(unsigned)) == 0)
      return true;
  return false;
}

static bool was_toured(const struct graph *graph, struct path path) {
  for (unsigned i = 0; i < graph->walks->len; i++)
    /* A path without edges is only asked for if no edge leads to its node. */
    if (path.length ? is_in_walk(path, graph->walks->pdata[i]) : path.start->index == 0)
      return true;
  return false;
}

static bool was_whole_activation(const struct graph *graph, struct path path) {
  for (unsigned i = 0; i < graph->walks->len; i++) {
    const GArray *walk = graph->walks->pdata[i], *trace = graph->routine->activations->pdata[i];
    if (walk->len == path.length && (path.length == 0 || is_in_walk(path, walk)) &&
        g_array_index(trace, struct event, trace->len - 1).op->opcode == OP_RETURN)
      return true;
  }
  return false;
}

static void count_edge_pairs(struct census *census) {
  const struct graph *graph = census->graph;
  for (unsigned first = 0; first < graph->edges->len; first++) {
    struct arc edge = edge_at(graph, first);
    bool is_in_pair = false;
    for (unsigned other = 0; other < graph->edges->len; other++) {
      bool follows = edge_at(graph, other).from == edge.to;
      is_in_pair |= follows || edge_at(graph, other).to == edge.from;
      if (follows)
        count_obligation(
            &census->figure,
            was_toured(graph, (struct path){edge.from, (unsigned[]){first, other}, 2}));
    }
    if (!is_in_pair)
      count_obligation(&census->figure, was_toured(graph, (struct path){edge.from, &first, 1}));
  }
}

static void count_if_prime(struct census *census, struct path path) {
  const struct graph *graph = census->graph;
  for (unsigned i = 0; i < graph->edges->len; i++)
    if (can_append(graph, path, edge_at(graph, i)) || can_prepend(graph, path, edge_at(graph, i)))
      return;
  count_obligation(&census->figure, was_toured(graph, path));
}

static void count_if_complete(struct census *census, struct path path) {
  const struct block *last = node_at(census->graph, path, path.length);
  if (last->edge_count == 0)
    count_obligation(&census->figure, was_whole_activation(census->graph, path));
  for (unsigned i = 0; i < last->edge_count; i++)
    if (holds_node(census->graph, path, edge_at(census->graph, last->first_edge + i).to, 0,
                   path.length + 1))
      census->figure.total = census->limit + 1; /* a loop */
}

typedef void path_counter(struct census *, struct path);

static void try_extensions(struct census *census, struct path path, unsigned *edges,
                           path_counter *count) {
  count(census, path);
  const struct block *last = node_at(census->graph, path, path.length);
  for (unsigned i = 0; i < last->edge_count && census->figure.total <= census->limit; i++) {
    edges[path.length] = last->first_edge + i;
    if (can_append(census->graph, path, edge_at(census->graph, edges[path.length])))
      try_extensions(census, (struct path){path.start, edges, path.length + 1}, edges, count);
  }
}

static void try_simple_paths(struct census *census, unsigned start, path_counter *count) {
  const GPtrArray *blocks = census->graph->blocks;
  g_autofree unsigned *edges = g_new(unsigned, blocks->len + 1);
  try_extensions(census, (struct path){blocks->pdata[start], edges, 0}, edges, count);
}

void print_route_figure(const struct graph *graph, const char *criterion, unsigned limit) {
  struct census census = {graph, limit, {0}};
  if (strcmp(criterion, "edge-pair") == 0)
    count_edge_pairs(&census);
  else if (strcmp(criterion, "path") == 0)
    try_simple_paths(&census, 0, count_if_complete);
  else
    for (unsigned i = 0; i < graph->blocks->len; i++)
      try_simple_paths(&census, i, count_if_prime);
  if (census.figure.total > limit)
    census.figure = (struct figure){.unmeasured = 1, .total = 1};
  print_figure(graph->routine->index, criterion, census.figure);
}
