/* Takes a function from its code to its obligations and probes. */
#include "model/probes/path_register.h"

static void keep_registers_across_reentries(struct planner *planner) {
  const struct graph *graph = planner->graph;
  for (uint32_t b = 0; b < graph->block_count; b++) {
    if (ending_of(graph, b)->operation != OP_REENTER || ending_of(graph, b)->condition == NONE)
      continue;
    for (uint32_t c = 0; c < planner->carried->len; c++) {
      const struct carried_register *carried = BODY_ITEM(planner->carried, carried_register, c);
      request_across_reentry(planner, b, carried->source, carried->is_path ? 0 : NONE);
    }
  }
}

static void request_paths(struct planner *planner, GArray *variables) {
  struct path_register *path_register = path_register_new(planner, planner->paths);
  request_data_flow(planner, variables, path_register);
  for (enum route_kind kind = 0; kind < ROUTE_KINDS; kind++)
    request_routes(planner, kind, path_register);
  path_register_free(path_register);
}

static void name_edges(const struct graph *graph, struct plan *plan) {
  for (uint32_t a = 0; a < graph->arc_count; a++) {
    struct action action = {ACTION_NAME_EDGE, graph->blocks[graph->arcs[a].from].last, a,
                            .target = graph->arcs[a].edge};
    if (action.target != NONE)
      g_array_append_val(plan->actions, action);
  }
}

struct plan plan_function(struct unit *unit, struct body *body, const struct code *code,
                          enum plan_purpose purpose) {
  bool is_probed = purpose <= PLAN_FAST_PROBES;
  struct function *function = &body->function;
  struct graph graph;
  find_blocks(&graph, code);
  find_nodes(&graph, function);
  struct paths paths;
  paths_init(&paths, &graph);
  GArray *variables = find_accesses(&graph);
  find_pairs(&paths, variables, unit->du_path_limit);
  for (enum route_kind kind = 0; kind < ROUTE_KINDS; kind++)
    if (unit->groups & 1U << kind)
      find_routes(&paths, function, kind, unit->path_limit);

  struct planner planner;
  planner_init(&planner, unit, body, &paths);
  planner.favours_speed = purpose == PLAN_FAST_PROBES;
  request_control_flow(&planner);
  request_vectors(&planner);
  if (is_probed && unit->groups && !code->irregular_flow)
    request_paths(&planner, variables);
  if (unit->groups & GROUP_COUPLING)
    request_coupling(&planner, is_probed);
  keep_registers_across_reentries(&planner);
  if (is_probed)
    place_probes(&planner);
  if (purpose == PLAN_EDGE_NAMES)
    name_edges(&graph, &planner.plan);
  function->first_probe = unit->probe_count;
  unit->probe_count += function->probe_count;

  data_flow_finish(variables, function);
  paths_finish(&paths, function);
  if (code->irregular_flow)
    function_leave_graph_unmeasured(function, code->irregular_flow);
  planner_clear(&planner);
  graph_clear(&graph);
  return planner.plan;
}

void plan_clear(struct plan *plan) {
  g_array_unref(plan->actions);
  g_ptr_array_unref(plan->tables);
}
