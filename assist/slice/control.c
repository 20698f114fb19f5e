/* A routine's flow graph, and its control dependences (Ferrante, Ottenstein and Warren). */
#include "assist/slice/builder.h"

#include <string.h>

static uint32_t *nones_new(uint32_t count) {
  return memset(g_new(uint32_t, count), 0xff, count * sizeof(uint32_t));
}

static void add_arc(struct flow *flow, uint32_t from, uint32_t to, bool is_real) {
  struct arc arc = {from, to, flow->first_out[from], flow->first_in[to], is_real};
  flow->first_out[from] = flow->first_in[to] = append(flow->arcs, &arc);
}

/* What a call wrote before it halted matters only if a longjmp can land somewhere. */
static void add_arcs(struct flow *flow, const struct code *code, const struct routine *routine) {
  const struct action *actions = ACTION(code, routine->actions.first);
  uint32_t exit = flow->count - 1;
  g_autoptr(GArray) landings = numbers_new();
  for (uint32_t a = 0; a < exit; a++)
    if (actions[a].kind == ACTION_LANDING)
      append(landings, &a);
  add_arc(flow, 0, exit, false);
  for (uint32_t a = 0; a < exit; a++) {
    const struct action *action = &actions[a];
    FOR_ITEMS (j, action->jumps)
      add_arc(flow, a, NUMBER(code->jumps, j) - routine->actions.first, true);
    bool goes_on = action->goes_on || routine->is_irregular;
    if (goes_on || action->kind == ACTION_JUMP || action->kind == ACTION_RESUME)
      add_arc(flow, a, a + 1, goes_on);
    if (action->may_halt)
      add_arc(flow, a, exit, code->has_landing);
    for (uint32_t l = 0; action->may_halt && l < landings->len; l++)
      add_arc(flow, a, NUMBER(landings, l), true);
  }
}

static void find_live_actions(struct flow *flow, const struct action *actions) {
  g_autoptr(GArray) queue = numbers_new();
  append(queue, &(uint32_t){0});
  flow->is_live[0] = true;
  for (uint32_t q = 0; q < queue->len; q++)
    for (uint32_t a = flow->first_out[NUMBER(queue, q)]; a != NONE; a = ARC(flow, a)->next_out) {
      uint32_t to = ARC(flow, a)->to;
      if (ARC(flow, a)->is_real && !flow->is_live[to] && !actions[to].is_impossible) {
        flow->is_live[to] = true;
        append(queue, &to);
      }
    }
  for (uint32_t a = 0; a < flow->arcs->len; a++)
    ARC(flow, a)->is_real &= flow->is_live[ARC(flow, a)->from];
}

struct flow *flow_new(const struct code *code, const struct routine *routine) {
  uint32_t count = routine->actions.count;
  struct flow *flow = g_new(struct flow, 1);
  *flow = (struct flow){count, g_array_new(false, false, sizeof(struct arc)), nones_new(count),
                        nones_new(count), g_new0(bool, count)};
  add_arcs(flow, code, routine);
  find_live_actions(flow, ACTION(code, routine->actions.first));
  return flow;
}

void flow_free(struct flow *flow) {
  g_array_unref(flow->arcs);
  g_free(flow->first_out);
  g_free(flow->first_in);
  g_free(flow->is_live);
  g_free(flow);
}

struct ranking {
  GArray *order; /* the actions, in postorder of a search against the arcs */
  uint32_t *ranks;
};

static void rank_from(const struct flow *flow, uint32_t start, struct ranking *ranking) {
  struct frame {
    uint32_t action, arc;
  };
  g_autoptr(GArray) stack = g_array_new(false, false, sizeof(struct frame));
  append(stack, &(struct frame){start, flow->first_in[start]});
  ranking->ranks[start] = 0;
  while (stack->len > 0) {
    struct frame *top = ITEM(stack, struct frame, stack->len - 1);
    if (top->arc == NONE) {
      ranking->ranks[top->action] = append(ranking->order, &top->action);
      g_array_set_size(stack, stack->len - 1);
      continue;
    }
    uint32_t from = ARC(flow, top->arc)->from;
    top->arc = ARC(flow, top->arc)->next_in;
    if (ranking->ranks[from] == NONE) {
      ranking->ranks[from] = 0;
      append(stack, &(struct frame){from, flow->first_in[from]});
    }
  }
}

/* An endless loop gets a way out at its end. */
static void rank_actions(struct flow *flow, struct ranking *ranking) {
  uint32_t exit = flow->count - 1;
  rank_from(flow, exit, ranking);
  g_array_set_size(ranking->order, ranking->order->len - 1);
  for (uint32_t a = exit; a-- > 0;)
    if (ranking->ranks[a] == NONE) {
      add_arc(flow, a, exit, false);
      rank_from(flow, a, ranking);
    }
  ranking->ranks[exit] = append(ranking->order, &exit);
}

static uint32_t common_postdominator(const uint32_t *parents, const uint32_t *ranks, uint32_t a,
                                     uint32_t b) {
  while (a != b)
    if (ranks[a] < ranks[b])
      a = parents[a];
    else
      b = parents[b];
  return a;
}

/* Cooper, Harvey and Kennedy's iteration. */
static uint32_t *find_postdominators(struct flow *flow) {
  g_autoptr(GArray) order = numbers_new();
  g_autofree uint32_t *ranks = nones_new(flow->count);
  rank_actions(flow, &(struct ranking){order, ranks});
  uint32_t *parents = nones_new(flow->count);
  parents[flow->count - 1] = flow->count - 1;
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (uint32_t rank = flow->count - 1; rank-- > 0;) {
      uint32_t action = NUMBER(order, rank);
      uint32_t parent = NONE;
      for (uint32_t a = flow->first_out[action]; a != NONE; a = ARC(flow, a)->next_out) {
        uint32_t to = ARC(flow, a)->to;
        if (parents[to] != NONE)
          parent = parent == NONE ? to : common_postdominator(parents, ranks, parent, to);
      }
      has_changed |= parents[action] != parent;
      parents[action] = parent;
    }
  }
  return parents;
}

void add_control_dependences(struct builder *builder, struct flow *flow, uint32_t first_node) {
  g_autofree uint32_t *parents = find_postdominators(flow);
  g_autofree uint32_t *last_branch = nones_new(flow->count);
  for (uint32_t branch = 0; branch < flow->count; branch++)
    for (uint32_t a = flow->first_out[branch]; a != NONE; a = ARC(flow, a)->next_out)
      for (uint32_t ruled = ARC(flow, a)->to;
           ruled != parents[branch] && last_branch[ruled] != branch; ruled = parents[ruled]) {
        last_branch[ruled] = branch;
        depend(builder, first_node + ruled, first_node + branch, DEPENDENCE_LOCAL);
      }
}
