/* The state is the start of one of the variable's du-paths, and the node that control is in.

       definition --> a --> b --> use       Coming back to a node of the path cuts it back to there.
                      ^     |               A step that begins no du-path leaves the path as it is:
                      +- c -+               no use can follow before control is back on it.       */
#include "model/probes/sidetrips.h"
#include "model/probes/state_register.h"

/* Each state costs a few bytes of tables and probes. */
#define MAX_STATES (1U << 16)

struct state {
  uint32_t path, node;
};

enum node_flag { IS_LIVE = 1, IS_DEFINED = 2 };

struct sidetrips {
  struct planner *planner;
  uint8_t *node_flags;
  GHashTable *own_paths; /* those that begin the variable's du-paths */
  GHashTable *numbers;   /* struct state, as a 64-bit key -> its index in states */
  GArray *states;
  struct state_register *state_register;
};

static uint32_t end_of(const struct sidetrips *self, uint32_t path) {
  return self->planner->graph->edges[step_at(self->planner->paths, path).edge].to;
}

static uint32_t number_of(struct sidetrips *self, struct state state) {
  gint64 key = (gint64)state.path * self->planner->graph->node_count + state.node;
  void *number;
  if (g_hash_table_lookup_extended(self->numbers, &key, NULL, &number))
    return GPOINTER_TO_UINT(number);
  g_hash_table_insert(self->numbers, g_memdup2(&key, sizeof key),
                      GUINT_TO_POINTER(self->states->len));
  g_array_append_val(self->states, state);
  return self->states->len - 1;
}

static uint32_t own_extension(const struct sidetrips *self, uint32_t path, uint32_t edge) {
  uint32_t longer = paths_find(self->planner->paths, path, edge);
  return g_hash_table_contains(self->own_paths, GUINT_TO_POINTER(longer)) ? longer : NONE;
}

static uint32_t path_after(const struct sidetrips *self, struct state state, uint32_t edge) {
  uint32_t to = self->planner->graph->edges[edge].to;
  for (uint32_t path = state.path; path != NONE;
       path = step_at(self->planner->paths, path).previous)
    if (end_of(self, path) == to)
      return path;
  uint32_t longer =
      end_of(self, state.path) == state.node ? own_extension(self, state.path, edge) : NONE;
  return longer != NONE ? longer : state.path;
}

static uint32_t advance(void *automaton, uint32_t state, uint32_t edge) {
  struct sidetrips *self = automaton;
  const struct flow_edge *taken = &self->planner->graph->edges[edge];
  uint32_t path = NONE;
  if (self->node_flags[taken->from] & IS_DEFINED)
    path = own_extension(self, NONE, edge);
  else if (state != NONE)
    path = path_after(self, *BODY_ITEM(self->states, state, state), edge);
  if (path == NONE || !(self->node_flags[taken->to] & IS_LIVE))
    return NONE;
  return number_of(self, (struct state){path, taken->to});
}

struct sidetrips *sidetrips_new(struct planner *planner, const struct flow_variable *variable) {
  struct sidetrips *self = g_new(struct sidetrips, 1);
  *self = (struct sidetrips){planner,
                             g_new0(uint8_t, planner->graph->node_count),
                             g_hash_table_new(NULL, NULL),
                             g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                             g_array_new(false, false, sizeof(struct state)),
                             NULL};
  for (uint32_t l = 0; l < variable->live_nodes->len; l++)
    self->node_flags[g_array_index(variable->live_nodes, uint32_t, l)] |= IS_LIVE;
  for (uint32_t d = 0; d < variable->definitions->len; d++)
    self->node_flags[BODY_ITEM(variable->definitions, definition, d)->node] |= IS_DEFINED;
  for (uint32_t p = 0; p < variable->pairs->len; p++) {
    const struct pair *pair = BODY_ITEM(variable->pairs, pair, p);
    for (uint32_t d = 0; d < pair->du_path_count; d++)
      for (uint32_t path = pair->du_paths[d].path;
           path != NONE && g_hash_table_add(self->own_paths, GUINT_TO_POINTER(path));)
        path = step_at(planner->paths, path).previous;
  }
  self->state_register = state_register_new(planner, advance, self, MAX_STATES);
  if (!self->state_register)
    g_clear_pointer(&self, sidetrips_free);
  return self;
}

void sidetrips_free(struct sidetrips *sidetrips) {
  g_clear_pointer(&sidetrips->state_register, state_register_free);
  g_free(sidetrips->node_flags);
  g_hash_table_unref(sidetrips->own_paths);
  g_hash_table_unref(sidetrips->numbers);
  g_array_unref(sidetrips->states);
  g_free(sidetrips);
}

struct reading sidetrips_reading(const struct sidetrips *sidetrips, uint32_t node) {
  return state_reading(sidetrips->state_register, node);
}

void prove_sidetrips(struct sidetrips *sidetrips, struct pair *pair, fact_id first_fact) {
  g_autoptr(GHashTable) tour_of_path = g_hash_table_new(NULL, NULL);
  for (uint32_t d = 0; d < pair->du_path_count; d++)
    g_hash_table_insert(tour_of_path, GUINT_TO_POINTER(pair->du_paths[d].path), &pair->du_paths[d]);
  const GArray *states = states_in(sidetrips->state_register, pair->use_node);
  for (uint32_t s = 0; s < states->len; s++) {
    uint32_t state = g_array_index(states, uint32_t, s);
    struct tour *tour =
        state == NONE
            ? NULL
            : g_hash_table_lookup(
                  tour_of_path, GUINT_TO_POINTER(BODY_ITEM(sidetrips->states, state, state)->path));
    if (!tour)
      continue;
    if (tour->with_sidetrips == FACT_NEVER)
      tour->with_sidetrips = new_facts(sidetrips->planner, 1);
    add_inference(sidetrips->planner->conclusions, first_fact + s, tour->with_sidetrips);
  }
}
