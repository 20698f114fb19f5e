/* Matches the executed edges against all paths at once, as Aho and Corasick match words in a text.

   The state is the longest suffix of the execution that begins some path. Every path that has just
   been toured is a suffix of that one, so there are no more states than steps, however many
   variables are live. Each node numbers the states that it can be in, as Ball and Larus number
   paths but from the front, so only an edge into a join has to change the register:

          [0 1 2]     [0 1]           Along a back edge, or where too many numbers would
             | +0      | +3           stand for one state, the change is a table look-up.
             +--> [0 1 2 3 4]                                                              */
#include "model/probes/path_register.h"

#define UNKNOWN (UINT32_MAX - 1)
#define STATE(array, i) g_array_index(array, uint32_t, i)

struct path_facts {
  uint32_t shorter; /* the longest proper suffix that is a state too; UNKNOWN until it is needed */
  uint32_t number;  /* in its node's list of distinct states, plus one */
  uint32_t wanted_by, proofs;
  fact_id fact;
};

struct path_register {
  struct planner *planner;
  const struct paths *paths;
  uint32_t source;
  struct path_facts *of_path;
  uint32_t *empty_number; /* for each node, the same number for the empty path */
  GArray **distinct;      /* for each node, the states that it can be in */
  GArray **states;        /* for each node, the state that each value of the register stands for */
  uint32_t provings;
};

static uint32_t advance_state(struct path_register *self, uint32_t state, uint32_t edge);

static uint32_t shorter_state(struct path_register *self, uint32_t state) {
  if (self->of_path[state].shorter == UNKNOWN) {
    struct step step = step_at(self->paths, state);
    self->of_path[state].shorter =
        step.previous == NONE ? NONE
                              : advance_state(self, shorter_state(self, step.previous), step.edge);
  }
  return self->of_path[state].shorter;
}

static uint32_t advance_state(struct path_register *self, uint32_t state, uint32_t edge) {
  for (;; state = shorter_state(self, state)) {
    uint32_t next = paths_find(self->paths, state, edge);
    if (next != NONE || state == NONE)
      return next;
  }
}

static uint32_t *number_of(const struct path_register *self, uint32_t node, uint32_t state) {
  return state == NONE ? &self->empty_number[node] : &self->of_path[state].number;
}

struct visit {
  uint32_t node, state;
};

static void visit_state(struct path_register *self, GArray *work, struct visit visit) {
  uint32_t *number = number_of(self, visit.node, visit.state);
  if (*number)
    return;
  g_array_append_val(self->distinct[visit.node], visit.state);
  *number = self->distinct[visit.node]->len;
  g_array_append_val(work, visit);
}

/* Returns the block whose OP_REENTER the edge follows, or NONE. */
static uint32_t reentry_before(const struct path_register *self, uint32_t edge) {
  const struct graph *graph = self->paths->graph;
  uint32_t block = graph->arcs[self->planner->edge_arcs[edge]].from;
  return ending_of(graph, block)->operation == OP_REENTER ? block : NONE;
}

static void find_distinct_states(struct path_register *self) {
  const struct graph *graph = self->paths->graph;
  g_autoptr(GArray) work = g_array_new(false, false, sizeof(struct visit));
  visit_state(self, work, (struct visit){0, NONE});
  for (uint32_t w = 0; w < work->len; w++) {
    struct visit visit = *BODY_ITEM(work, visit, w);
    struct span edges = graph->edges_from[visit.node];
    for (uint32_t e = edges.first; e < edges.end; e++) {
      uint32_t to = graph->edges[e].to;
      visit_state(self, work, (struct visit){to, advance_state(self, visit.state, e)});
      if (reentry_before(self, e) != NONE)
        visit_state(self, work, (struct visit){to, NONE});
    }
  }
}

/* Appends the state after `edge` for each value of the register before it; or just one, and then
   returns true, if they are all the same. */
static bool append_advanced(struct path_register *self, uint32_t edge, GArray *states) {
  const GArray *before = self->states[self->paths->graph->edges[edge].from];
  uint32_t first = states->len;
  bool are_same = true;
  g_array_set_size(states, first + before->len);
  for (uint32_t s = 0; s < before->len; s++) {
    STATE(states, first + s) = advance_state(self, STATE(before, s), edge);
    are_same &= STATE(states, first + s) == STATE(states, first);
  }
  if (are_same)
    g_array_set_size(states, first + 1);
  return are_same;
}

static void request_on_edge(struct path_register *self, uint32_t edge, struct action action) {
  uint32_t block = reentry_before(self, edge);
  if (block != NONE)
    request_action(self->planner, self->paths->graph->blocks[block].last - 1, action);
  else
    FOR_EACH_ARC(self->planner, arc, edge)
  request_action(self->planner, along_arc(self->planner, arc), action);
}

static bool is_live(const struct path_register *self, uint32_t edge) {
  return self->distinct[self->paths->graph->edges[edge].from]->len > 0;
}

/* Numbers the node's states by putting those of its edges one after another, if that is possible
   and at most doubles their number. */
static bool number_by_adding(struct path_register *self, uint32_t node) {
  const struct graph *graph = self->paths->graph;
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
static void request_renumbering(struct path_register *self, uint32_t edge) {
  uint32_t node = self->paths->graph->edges[edge].to;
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

static void number_states(struct path_register *self) {
  const struct graph *graph = self->paths->graph;
  g_autofree bool *is_renumbered = g_new0(bool, graph->node_count);
  for (uint32_t n = 0; n < graph->node_count; n++) {
    const GArray *distinct = self->distinct[n];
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

struct path_register *path_register_new(struct planner *planner, const struct paths *paths) {
  uint32_t node_count = paths->graph->node_count;
  struct path_register *self = g_new(struct path_register, 1);
  *self = (struct path_register){planner,
                                 paths,
                                 new_register(planner),
                                 g_new0(struct path_facts, paths->steps->len),
                                 g_new0(uint32_t, node_count),
                                 g_new(GArray *, node_count),
                                 g_new(GArray *, node_count),
                                 0};
  for (uint32_t s = 0; s < paths->steps->len; s++)
    self->of_path[s].shorter = UNKNOWN;
  for (uint32_t n = 0; n < node_count; n++) {
    self->distinct[n] = g_array_new(false, false, sizeof(uint32_t));
    self->states[n] = g_array_new(false, false, sizeof(uint32_t));
  }
  find_distinct_states(self);
  number_states(self);
  return self;
}

void path_register_free(struct path_register *path_register) {
  for (uint32_t n = 0; n < path_register->paths->graph->node_count; n++) {
    g_array_unref(path_register->distinct[n]);
    g_array_unref(path_register->states[n]);
  }
  g_free(path_register->of_path);
  g_free(path_register->empty_number);
  g_free(path_register->distinct);
  g_free(path_register->states);
  g_free(path_register);
}

struct reading path_reading(const struct path_register *path_register, uint32_t node) {
  return (struct reading){path_register->source, 0, MAX(path_register->states[node]->len, 1)};
}

/* The first value that proves a path lends it its fact; a second makes it need its own. */
static void add_proof(struct path_register *self, struct path_facts *path, fact_id proof) {
  if (++path->proofs == 1) {
    path->fact = proof;
    return;
  }
  if (path->proofs == 2) {
    fact_id own = new_facts(self->planner, 1);
    add_inference(self->planner->conclusions, path->fact, own);
    path->fact = own;
  }
  add_inference(self->planner->conclusions, proof, path->fact);
}

void prove_tours(struct path_register *path_register, uint32_t node, fact_id first_fact,
                 const GPtrArray *tours) {
  struct path_facts *of_path = path_register->of_path;
  uint32_t proving = ++path_register->provings;
  for (uint32_t t = 0; t < tours->len; t++) {
    struct path_facts *path = &of_path[((struct tour *)tours->pdata[t])->path];
    path->wanted_by = proving;
    path->proofs = 0;
    path->fact = FACT_NEVER;
  }
  const GArray *states = path_register->states[node];
  for (uint32_t s = 0; s < states->len; s++)
    for (uint32_t path = STATE(states, s); path != NONE; path = shorter_state(path_register, path))
      if (of_path[path].wanted_by == proving)
        add_proof(path_register, &of_path[path], first_fact + s);
  for (uint32_t t = 0; t < tours->len; t++) {
    struct tour *tour = tours->pdata[t];
    tour->toured = of_path[tour->path].fact;
  }
}
