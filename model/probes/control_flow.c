/* Requests the facts that need no register: statements, calls, exits, branches, nodes and edges. */
#include "model/probes/planner.h"

static void request_cases(struct planner *planner, const struct instruction *instruction) {
  struct switch_statement *statement =
      BODY_ITEM(planner->body->switches, switch_statement, instruction->index);
  for (uint32_t c = 0; c < statement->case_count; c++) /* a case out of range has no arc */
    if (statement->cases[c].taken == FACT_ABSENT)
      statement->cases[c].taken = FACT_NEVER;
  for (uint32_t t = 0; t < instruction->target_count; t++) {
    uint32_t arc = instruction->first_target + t;
    uint32_t index = g_array_index(planner->graph->code->targets, struct target, arc).case_index;
    request_fact(planner, along_arc(planner, arc), &statement->cases[index].taken);
  }
}

static void request_for_instruction(struct planner *planner, uint32_t index) {
  const struct instruction *instruction = instruction_at(planner->graph->code, index);
  struct body *body = planner->body;
  enum operation operation = instruction->operation;
  bool is_live = planner->graph->blocks[planner->block_of[index]].is_live;
  if (instruction->index == NONE)
    return;
  if (operation == OP_STATEMENT)
    request_fact(planner, index,
                 &BODY_ITEM(body->statements, statement, instruction->index)->began);
  else if (operation == OP_CALL)
    request_fact(planner, index, &BODY_ITEM(body->calls, call, instruction->index)->made);
  else if (operation == OP_RETURN || (operation == OP_CLOSING_BRACE && is_live))
    request_fact(planner, index, &BODY_ITEM(body->exits, exit_point, instruction->index)->reached);
  else if (operation == OP_SWITCH)
    request_cases(planner, instruction);
}

/* A node begins with the first thing in it, which keeps it behind any cleanup on the way there. */
position start_of_node(const struct graph *graph, uint32_t node) {
  const struct block *head = head_of(graph, node);
  position start = head->first + 1;
  while (start < head->last && instruction_at(graph->code, start)->operation == OP_CALL &&
         instruction_at(graph->code, start)->index == NONE)
    start++;
  return start;
}

void request_control_flow(struct planner *planner) {
  const struct graph *graph = planner->graph;
  request_fact(planner, 0, &planner->body->function.entered);
  for (uint32_t i = 0; i < graph->code->instructions->len; i++)
    request_for_instruction(planner, i);
  if (graph->code->irregular_flow)
    return;
  for (uint32_t n = 0; n < graph->node_count; n++)
    request_fact(planner, start_of_node(graph, n), &graph->nodes[n].visited);
  for (uint32_t a = 0; a < graph->arc_count; a++)
    if (graph->arcs[a].edge != NONE)
      request_fact(planner, along_arc(planner, a), &graph->edges[graph->arcs[a].edge].taken);
}
