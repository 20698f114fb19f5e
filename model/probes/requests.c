/* Keeps the list of requests at each position. */
#include "model/probes/planner.h"

void planner_init(struct planner *planner, struct unit *unit, struct body *body,
                  const struct paths *paths) {
  const struct graph *graph = paths->graph;
  uint32_t instruction_count = graph->code->instructions->len;
  *planner =
      (struct planner){unit,
                       body,
                       graph,
                       paths,
                       .plan = {g_array_new(false, false, sizeof(struct action)),
                                g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref), 0},
                       .requests = g_array_new(false, false, sizeof(struct request)),
                       .requests_at = g_new0(struct span, instruction_count + graph->arc_count),
                       .block_of = g_new(uint32_t, instruction_count),
                       .edge_arcs = g_new(uint32_t, graph->edge_count),
                       .next_arc = g_new(uint32_t, graph->arc_count),
                       .conclusions = g_array_new(false, false, sizeof(struct inference)),
                       .carried = g_array_new(false, false, sizeof(struct carried_register))};
  for (uint32_t b = 0; b < graph->block_count; b++)
    for (uint32_t i = graph->blocks[b].first; i <= graph->blocks[b].last; i++)
      planner->block_of[i] = b;
  for (uint32_t e = 0; e < graph->edge_count; e++)
    planner->edge_arcs[e] = NONE;
  for (uint32_t a = 0; a < graph->arc_count; a++)
    if (graph->arcs[a].edge != NONE) {
      planner->next_arc[a] = planner->edge_arcs[graph->arcs[a].edge];
      planner->edge_arcs[graph->arcs[a].edge] = a;
    }
}

void planner_clear(struct planner *planner) {
  g_array_unref(planner->requests);
  g_free(planner->requests_at);
  g_free(planner->block_of);
  g_free(planner->edge_arcs);
  g_free(planner->next_arc);
  g_array_unref(planner->conclusions);
  g_array_unref(planner->carried);
}

uint32_t new_register(struct planner *planner) { return planner->plan.register_count++; }

fact_id new_facts(struct planner *planner, uint32_t count) {
  planner->body->function.fact_count += count;
  return planner->body->function.fact_count - count;
}

void add_inference(GArray *inferences, fact_id from, fact_id to) {
  struct inference inference = {from, 1, to, 1, 1};
  g_array_append_val(inferences, inference);
}

static bool is_live(const struct planner *planner, position where) {
  const struct graph *graph = planner->graph;
  uint32_t first_arc = along_arc(planner, 0);
  uint32_t block =
      where < first_arc ? planner->block_of[where] : graph->arcs[where - first_arc].from;
  return graph->blocks[block].is_live;
}

static bool add_request(struct planner *planner, position where, struct request request) {
  if (!is_live(planner, where))
    return false;
  request.next = NONE;
  g_array_append_val(planner->requests, request);
  struct span *list = &planner->requests_at[where];
  if (list->first)
    BODY_ITEM(planner->requests, request, list->end - 1)->next = planner->requests->len - 1;
  else
    list->first = planner->requests->len;
  list->end = planner->requests->len;
  return true;
}

void request_fact(struct planner *planner, position where, fact_id *fact) {
  if (*fact == FACT_ABSENT)
    *fact = FACT_NEVER;
  if (!add_request(planner, where, (struct request){REQUEST_FACT, .fact = fact}))
    return;
  if (*fact == FACT_NEVER)
    *fact = FACT_REQUESTED;
  else if (*fact == FACT_REQUESTED) /* with two positions it is neither's own */
    *fact = new_facts(planner, 1);
}

void request_reading(struct planner *planner, position where, struct reading reading,
                     fact_id first_fact) {
  add_request(planner, where,
              (struct request){REQUEST_READING, .reading = reading, .first_fact = first_fact});
}

void request_action(struct planner *planner, position where, struct action action) {
  add_request(planner, where, (struct request){REQUEST_ACTION, .action = action});
}

void request_late_action(struct planner *planner, position where, struct action action) {
  add_request(planner, where, (struct request){REQUEST_LATE_ACTION, .action = action});
}

void request_across_reentry(struct planner *planner, uint32_t block, uint32_t source,
                            uint32_t afterwards) {
  const struct block *ending = &planner->graph->blocks[block];
  position call = ending->last - 1, returned = along_arc(planner, ending->first_arc);
  uint32_t saved = new_register(planner);
  request_action(planner, call, add_action(saved, source, 0));
  request_action(planner, returned, add_action(source, saved, 0));
  if (afterwards != NONE)
    request_action(planner, returned, set_action(saved, afterwards));
}
