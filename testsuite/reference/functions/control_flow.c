/* The criteria that ask only whether something is in a trace. */
#include "testsuite/reference/functions/graph.h"

static bool was_left_by(const struct routine *routine, const struct op *op, unsigned successor) {
  for (unsigned i = 0; i < routine->activations->len; i++) {
    const GArray *trace = routine->activations->pdata[i];
    for (unsigned j = 0; j < trace->len; j++) {
      struct event event = g_array_index(trace, struct event, j);
      if (event.op == op && event.successor == successor)
        return true;
    }
  }
  return false;
}

static bool was_run(const struct routine *routine, const struct op *op) {
  for (unsigned successor = 0; successor < MAX(op->next_count, 1); successor++)
    if (was_left_by(routine, op, successor))
      return true;
  return false;
}

static bool was_taken(const struct graph *graph, unsigned edge) {
  for (unsigned i = 0; i < graph->walks->len; i++) {
    const GArray *walk = graph->walks->pdata[i];
    for (unsigned j = 0; j < walk->len; j++)
      if (g_array_index(walk, unsigned, j) == edge)
        return true;
  }
  return false;
}

void print_control_flow_figures(const struct graph *graph) {
  static const char *const names[MARK_COUNT] = {[FUNCTION] = "function", [STATEMENT] = "statement",
                                                [BRANCH] = "branch",     [DECISION] = "decision",
                                                [CALL] = "call",         [EXIT] = "exit"};
  const struct routine *routine = graph->routine;
  struct figure marks[MARK_COUNT] = {0}, conditions = {0}, nodes = {0}, edges = {0};
  for (unsigned i = 0; i < routine->ops->len; i++) {
    const struct op *op = routine->ops->pdata[i];
    if (op->opcode == OP_MARK)
      count_obligation(&marks[op->mark], was_run(routine, op));
    if (starts_block(graph, op))
      count_obligation(&nodes, was_run(routine, op));
    for (unsigned value = 0; op->opcode == OP_TEST && value < 2; value++)
      count_obligation(&conditions, was_left_by(routine, op, value));
  }
  for (unsigned i = 0; i < graph->edges->len; i++)
    count_obligation(&edges, was_taken(graph, i));

  for (unsigned i = 0; i < MARK_COUNT; i++)
    print_figure(routine->index, names[i], marks[i]);
  print_figure(routine->index, "condition", conditions);
  print_figure(routine->index, "node", nodes);
  print_figure(routine->index, "edge", edges);
}
