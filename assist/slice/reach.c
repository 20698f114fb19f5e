/* Slices the graph in two phases. The first may climb to callers; once it has stepped down into a
   callee it is in the second, which may not, until unordered memory makes it forget the call. */
#include "assist/slice/graph.h"

enum phase { UNREACHED, MAY_DESCEND, MAY_CLIMB };

struct search {
  const struct graph_node *nodes;
  const struct dependence *dependences;
  enum dependence_kind climbing;
  uint8_t *phases;
  GArray *queue;
};

static void reach(struct search *search, uint32_t node, enum phase phase) {
  if (search->phases[node] < phase) {
    search->phases[node] = (uint8_t)phase;
    g_array_append_val(search->queue, node);
  }
}

static void follow(struct search *search, uint32_t node) {
  enum phase phase = search->phases[node];
  for (uint32_t d = search->nodes[node].first; d < search->nodes[node + 1].first; d++) {
    struct dependence next = search->dependences[d];
    bool climbs = next.kind == search->climbing;
    if (next.kind == DEPENDENCE_SHARED || (climbs && phase == MAY_CLIMB))
      reach(search, next.on, MAY_CLIMB);
    else if (next.kind == DEPENDENCE_LOCAL)
      reach(search, next.on, phase);
    else if (!climbs)
      reach(search, next.on, MAY_DESCEND);
  }
}

/* Fills `nodes`, which are zero, and `dependences` with the graph turned round. */
static void reverse(const struct graph *graph, struct graph_node *nodes,
                    struct dependence *dependences) {
  for (size_t d = 0; d < graph->dependences_count; d++)
    nodes[graph->dependences[d].on].first++;
  for (size_t n = 1; n < graph->nodes_count; n++)
    nodes[n].first += nodes[n - 1].first;
  for (uint32_t n = 0; n + 1 < graph->nodes_count; n++)
    for (uint32_t d = graph->nodes[n].first; d < graph->nodes[n + 1].first; d++)
      dependences[--nodes[graph->dependences[d].on].first] =
          (struct dependence){n & 0x3fffffff, graph->dependences[d].kind};
}

uint8_t *graph_reach(const struct graph *graph, const GArray *seeds, enum direction direction,
                     bool leaves_function) {
  g_autoptr(GArray) queue = g_array_new(false, false, sizeof(uint32_t));
  struct search search = {graph->nodes, graph->dependences, DEPENDENCE_CALL,
                          g_new0(uint8_t, graph->nodes_count), queue};
  g_autofree struct graph_node *nodes = NULL;
  g_autofree struct dependence *dependences = NULL;
  if (direction == FORWARD) {
    search.nodes = nodes = g_new0(struct graph_node, graph->nodes_count);
    search.dependences = dependences = g_new0(struct dependence, graph->dependences_count);
    search.climbing = DEPENDENCE_RETURN;
    reverse(graph, nodes, dependences);
  }
  for (uint32_t s = 0; s < seeds->len; s++)
    reach(&search, g_array_index(seeds, uint32_t, s), leaves_function ? MAY_CLIMB : MAY_DESCEND);
  for (uint32_t q = 0; q < queue->len; q++)
    follow(&search, g_array_index(queue, uint32_t, q));
  return search.phases;
}
