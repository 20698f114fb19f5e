/* Data dependences within a routine, one cell at a time. As in SSA form, each read depends on one
   node: a write, or a node without a line where several meet. */
#include "assist/slice/builder.h"

/* The node that stands for the cell's value, if `cell` is the current one. */
struct version {
  uint32_t cell, node;
};

struct tracing {
  struct builder *builder;
  const struct flow *flow;
  uint32_t cell;                  /* from 1 */
  struct version *before, *after; /* by action */
  uint32_t *only_predecessors;    /* NONE at a join */
  GArray *joins;                  /* those whose node still lacks its dependences */
};

static uint32_t value_before(struct tracing *tracing, uint32_t action) {
  struct version found = {tracing->cell, NONE};
  uint32_t top = action;
  for (; top != 0 && tracing->before[top].cell != tracing->cell;
       top = tracing->only_predecessors[top]) {
    uint32_t previous = tracing->only_predecessors[top];
    if (previous == NONE) {
      append(tracing->joins, &top);
      found.node = add_node(tracing->builder, (struct span){0});
    } else if (tracing->after[previous].cell == tracing->cell) {
      found = tracing->after[previous];
    } else {
      continue;
    }
    tracing->before[top] = found;
    break;
  }
  if (top != 0)
    found = tracing->before[top];
  for (; action != top; action = tracing->only_predecessors[action])
    tracing->before[action] = found;
  return found.node;
}

static void complete_joins(struct tracing *tracing) {
  const struct flow *flow = tracing->flow;
  for (uint32_t j = 0; j < tracing->joins->len; j++) {
    uint32_t join = NUMBER(tracing->joins, j);
    for (uint32_t a = flow->first_in[join]; a != NONE; a = ARC(flow, a)->next_in) {
      uint32_t from = ARC(flow, a)->from;
      if (ARC(flow, a)->is_real)
        depend(tracing->builder, tracing->before[join].node,
               tracing->after[from].cell == tracing->cell ? tracing->after[from].node
                                                          : value_before(tracing, from),
               DEPENDENCE_LOCAL);
    }
  }
  g_array_set_size(tracing->joins, 0);
}

/* An action's writes to a cell become one node. It has the earlier value too, unless the action's
   only write replaces that. */
static void trace_cell(struct tracing *tracing, const struct event *first,
                       const struct event *end) {
  struct builder *builder = tracing->builder;
  tracing->cell = first->cell + 1;
  for (const struct event *event = first; event < end; event++) {
    struct version *after = &tracing->after[event->action];
    if (event->mode < ACCESS_WRITE)
      continue;
    if (event->mode == ACCESS_WRITE && after->cell != tracing->cell) {
      *after = (struct version){tracing->cell, event->node};
      continue;
    }
    uint32_t merged = add_node(builder, (struct span){0});
    depend(builder, merged, event->node, DEPENDENCE_LOCAL);
    depend(builder, merged, after->cell == tracing->cell ? after->node : NONE, DEPENDENCE_LOCAL);
    *after = (struct version){tracing->cell, merged};
  }
  for (const struct event *event = first; event < end; event++)
    if (event->mode != ACCESS_WRITE)
      depend(builder, event->mode < ACCESS_WRITE ? event->node : tracing->after[event->action].node,
             value_before(tracing, event->action), DEPENDENCE_LOCAL);
  complete_joins(tracing);
}

static uint32_t *find_only_predecessors(const struct flow *flow) {
  uint32_t *only = g_new0(uint32_t, flow->count);
  g_autofree bool *has_one = g_new0(bool, flow->count);
  for (uint32_t a = 0; a < flow->arcs->len; a++) {
    const struct arc *arc = ARC(flow, a);
    if (arc->is_real) {
      only[arc->to] = has_one[arc->to] ? NONE : arc->from;
      has_one[arc->to] = true;
    }
  }
  return only;
}

static int compare_events(const void *left, const void *right) {
  const struct event *a = left;
  const struct event *b = right;
  return (a->cell > b->cell) - (a->cell < b->cell);
}

void add_data_dependences(struct builder *builder, const struct flow *flow, GArray *events) {
  g_autofree struct version *before = g_new0(struct version, flow->count);
  g_autofree struct version *after = g_new0(struct version, flow->count);
  g_autofree uint32_t *only_predecessors = find_only_predecessors(flow);
  g_autoptr(GArray) joins = numbers_new();
  struct tracing tracing = {builder, flow, 0, before, after, only_predecessors, joins};
  g_array_sort(events, compare_events);
  const struct event *all = (const void *)events->data;
  for (uint32_t first = 0, end = 0; first < events->len; first = end) {
    while (end < events->len && all[end].cell == all[first].cell)
      end++;
    trace_cell(&tracing, all + first, all + end);
  }
}
