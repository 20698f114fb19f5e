/* Requests the facts of edge pairs, prime paths and complete paths from the path register. */
#include "model/probes/path_register.h"

/* A complete path is toured only when the function is left: by its return, or by its last call. */
static position end_of_node(const struct graph *graph, uint32_t node) {
  uint32_t b = graph->blocks_of[node].end - 1;
  while (graph->blocks[graph->node_blocks[b]].is_optional)
    b--;
  uint32_t last = graph->blocks[graph->node_blocks[b]].last;
  return instruction_at(graph->code, last)->operation == OP_STOP &&
                 instruction_at(graph->code, last - 1)->operation == OP_CALL
             ? last - 1
             : last;
}

void request_routes(struct planner *planner, enum route_kind kind, struct path_register *paths) {
  const struct graph *graph = planner->graph;
  struct function *function = &planner->body->function;
  position (*position_in)(const struct graph *, uint32_t) =
      kind == ROUTE_COMPLETE_PATH ? end_of_node : start_of_node;
  g_autofree GPtrArray **ending_in = g_new0(GPtrArray *, graph->node_count);
  for (uint32_t r = 0; r < function->route_counts[kind]; r++) {
    struct route *route = &function->routes[kind][r];
    if (route->tour.path == NONE) {
      if (route->tour.toured != FACT_UNMEASURED)
        request_fact(planner, position_in(graph, route->node), &route->tour.toured);
      continue;
    }
    uint32_t last = graph->edges[step_at(planner->paths, route->tour.path).edge].to;
    if (!ending_in[last])
      ending_in[last] = g_ptr_array_new();
    g_ptr_array_add(ending_in[last], &route->tour);
  }
  for (uint32_t n = 0; n < graph->node_count; n++) {
    if (!ending_in[n])
      continue;
    struct reading reading = path_reading(paths, n);
    fact_id facts = new_facts(planner, reading.count);
    request_reading(planner, position_in(graph, n), reading, facts);
    prove_tours(paths, n, facts, ending_in[n]);
    g_ptr_array_unref(ending_in[n]);
  }
}
