/* Each node numbers the states that it can be in, as Ball and Larus number paths but from the
   front, so only an edge into a join has to change the register:

          [0 1 2]     [0 1]           Along a back edge, or where too many numbers would
             | +0      | +3           stand for one state, the change is a table look-up.
             +--> [0 1 2 3 4]                                                              */
#include "model/probes/state_register.h"

#define STATE(array, i) g_array_index(array, uint32_t, i)

struct state_register {
  struct planner *planner;
  transition *advance;
  void *automaton;
  uint32_t source;
  GArray *numbers;        /* for each state, its place among its node's distinct ones, plus one */
  uint32_t *empty_number; /* for each node, the same for NONE */
  GArray **distinct;      /* for each node, the states that it can be in */
  GArray **states;        /* for each node, the state that each value of the register stands for */
};

static uint32_t *number_of(const struct state_register *self, uint32_t node, uint32_t state) {
  if (state == NONE)
    return &self->empty_number[node];
  if (state >= self->numbers->len)
    g_array_set_size(self->numbers, state + 1);
  return &STATE(self->numbers, state);
}

struct visit {
  uint32_t node, state;
};

static void visit_state(struct state_register *self, GArray *work, struct visit visit) {
  uint32_t *number = number_of(self, visit.node, visit.state);
  if (*number)
    return;
  g_array_append_val(self->distinct[visit.node], visit.state);
  *number = self->distinct[visit.node]->len;
  g_array_append_val(work, visit);
}

/* Returns the block whose OP_REENTER the edge follows, or NONE. */
static uint32_t reentry_before(const struct state_register *self, uint32_t edge) {
  const struct graph *graph = self->planner->graph;
  uint32_t block = graph->arcs[self->planner->edge_arcs[edge]].from;
  return ending_of(graph, block)->operation == OP_REENTER ? block : NONE;
}

/* Returns false if there are more than `limit`. */
static bool find_distinct_states(struct state_register *self, uint32_t limit) {
  const struct graph *graph = self->planner->graph;
  g_autoptr(GArray) work = g_array_new(false, false, sizeof(struct visit));
  visit_state(self, work, (struct visit){0, NONE});
  for (uint32_t w = 0; w < work->len && work->len <= limit; w++) {
    struct visit visit = *BODY_ITEM(work, visit, w);
    struct span edges = graph->edges_from[visit.node];
    for (uint32_t e = edges.first; e < edges.end; e++) {
      uint32_t to = graph->edges[e].to;
      visit_state(self, work, (struct visit){to, self->advance(self->automaton, visit.state, e)});
      if (reentry_before(self, e) != NONE)
        visit_state(self, work, (struct visit){to, NONE});
    }
  }
  return work->len <= limit;
}

/* Appends the state after `edge` for each value of the register before it; or just one, and then
   returns true, if they are all the same. */
static bool append_advanced(struct state_register *self, uint32_t edge, GArray *states) {
  const GArray *before = self->states[self->planner->graph->edges[edge].from];
  uint32_t first = states->len;
  bool are_same = true;
  g_array_set_size(states, first + before->len);
  for (uint32_t s = 0; s < before->len; s++) {
    STATE(states, first + s) = self->advance(self->automaton, STATE(before, s), edge);
    are_same &= STATE(states, first + s) == STATE(states, first);
  }
  if (are_same)
    g_array_set_size(states, first + 1);
  return are_same;
}

static void request_on_edge(struct state_register *self, uint32_t edge, struct action action) {
  uint32_t block = reentry_before(self, edge);
  if (block != NONE)
    request_action(self->planner, self->planner->graph->blocks[block].last - 1, action);
  else
    FOR_EACH_ARC (self->planner, arc, edge)
      request_action(self->planner, along_arc(self->planner, arc), action);
}

static bool is_live(const struct state_register *self, uint32_t edge) {
  return self->distinct[self->planner->graph->edges[edge].from]->len > 0;
}

/* Numbers the node's states by putting those of its edges one after another, if that is possible
   and at most doubles their number. */
static bool number_by_adding(struct state_register *self, uint32_t node) {
  const struct graph *graph = self->planner->graph;
  struct span incoming = graph->incoming_of[node];
  GArray *states = self->states[node];
  g_autofree struct action *actions = g_new0(struct action, incoming.end - incoming.first);
  uint32_t live_edges = 0;
  for (uint32_t i = incoming.first; i < incoming.end; i++) {
    uint32_t edge = graph->incoming[i], first = states->len;
    if (!is_live(self, edge))
      continue;
    if (graph->edges[edge].from >= node || reentry_before(self, edge) != NONE)
      return false;
    actions[i - incoming.first] = append_advanced(self, edge, states)
                                      ? set_action(self->source, first)
                                      : add_action(self->source, self->source, (int32_t)first);
    if (++live_edges > 1 && states->len > 2 * self->distinct[node]->len)
      return false;
  }
  for (uint32_t i = incoming.first; i < incoming.end; i++) {
    struct action action = actions[i - incoming.first];
    if (is_live(self, graph->incoming[i]) && (action.kind == ACTION_SET || action.value))
      request_on_edge(self, graph->incoming[i], action);
  }
  return true;
}

/* For an edge into a node that numbers just its distinct states. */
static void request_renumbering(struct state_register *self, uint32_t edge) {
  uint32_t node = self->planner->graph->edges[edge].to;
  g_autoptr(GArray) table = g_array_new(false, false, sizeof(uint32_t));
  bool is_constant = append_advanced(self, edge, table), is_sum = true;
  for (uint32_t s = 0; s < table->len; s++) {
    STATE(table, s) = *number_of(self, node, STATE(table, s)) - 1;
    is_sum &= STATE(table, s) == STATE(table, 0) + s;
  }
  struct action action = add_action(self->source, self->source, (int32_t)STATE(table, 0));
  if (is_constant) {
    action.kind = ACTION_SET;
  } else if (!is_sum) {
    action.kind = ACTION_LOOK_UP;
    action.value = (int32_t)self->planner->plan.tables->len;
    g_ptr_array_add(self->planner->plan.tables, g_array_ref(table));
  }
  if (action.kind != ACTION_ADD || action.value)
    request_on_edge(self, edge, action);
  if (reentry_before(self, edge) != NONE)
    request_across_reentry(self->planner, reentry_before(self, edge), self->source,
                           self->empty_number[node] - 1);
}

static void number_states(struct state_register *self) {
  const struct graph *graph = self->planner->graph;
  g_autofree bool *is_renumbered = g_new0(bool, graph->node_count);
  for (uint32_t n = 0; n < graph->node_count; n++) {
    const GArray *distinct = self->distinct[n];
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every node was given an array. */
    if (distinct->len > 1 && number_by_adding(self, n))
      continue;
    is_renumbered[n] = distinct->len > 1;
    g_array_set_size(self->states[n], 0);
    g_array_append_vals(self->states[n], distinct->data, distinct->len);
  }
  for (uint32_t e = 0; e < graph->edge_count; e++)
    if (is_renumbered[graph->edges[e].to] && is_live(self, e))
      request_renumbering(self, e);
}

struct state_register *state_register_new(struct planner *planner, transition *advance,
                                          void *automaton, uint32_t limit) {
  uint32_t node_count = planner->graph->node_count;
  struct state_register *self = g_new(struct state_register, 1);
  *self = (struct state_register){planner,
                                  advance,
                                  automaton,
                                  new_register(planner),
                                  g_array_new(false, true, sizeof(uint32_t)),
                                  g_new0(uint32_t, node_count),
                                  g_new0(GArray *, node_count),
                                  g_new0(GArray *, node_count)};
  for (uint32_t n = 0; n < node_count; n++) {
    self->distinct[n] = g_array_new(false, false, sizeof(uint32_t));
    self->states[n] = g_array_new(false, false, sizeof(uint32_t));
  }
  if (!find_distinct_states(self, limit)) {
    state_register_free(self);
    return NULL;
  }
  number_states(self);
  return self;
}

void state_register_free(struct state_register *state_register) {
  for (uint32_t n = 0; n < state_register->planner->graph->node_count; n++) {
    g_array_unref(state_register->distinct[n]);
    g_array_unref(state_register->states[n]);
  }
  g_array_unref(state_register->numbers);
  g_free(state_register->empty_number);
  g_free(state_register->distinct);
  g_free(state_register->states);
  g_free(state_register);
}

struct reading state_reading(const struct state_register *state_register, uint32_t node) {
  return (struct reading){state_register->source, 0, MAX(state_register->states[node]->len, 1)};
}

const GArray *states_in(const struct state_register *state_register, uint32_t node) {
  return state_register->states[node];
}
