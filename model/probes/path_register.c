/* Matches the executed edges against all paths at once, as Aho and Corasick match words in a text.

   The state is the longest suffix of the execution that begins some path. Every path that has just
   been toured is a suffix of that one, so there are no more states than steps, however many
   variables are live. */
#include "model/probes/path_register.h"
#include "model/probes/state_register.h"

#define UNKNOWN (UINT32_MAX - 1)

struct path_facts {
  uint32_t shorter; /* the longest proper suffix that is a state too; UNKNOWN until it is needed */
  uint32_t wanted_by, proofs;
  fact_id fact;
};

struct path_register {
  struct planner *planner;
  const struct paths *paths;
  struct path_facts *of_path;
  struct state_register *states;
  uint32_t provings;
};

static uint32_t advance_state(void *automaton, uint32_t state, uint32_t edge);

static uint32_t shorter_state(struct path_register *self, uint32_t state) {
  if (self->of_path[state].shorter == UNKNOWN) {
    struct step step = step_at(self->paths, state);
    self->of_path[state].shorter =
        step.previous == NONE ? NONE
                              : advance_state(self, shorter_state(self, step.previous), step.edge);
  }
  return self->of_path[state].shorter;
}

static uint32_t advance_state(void *automaton, uint32_t state, uint32_t edge) {
  struct path_register *self = automaton;
  for (;; state = shorter_state(self, state)) {
    uint32_t next = paths_find(self->paths, state, edge);
    if (next != NONE || state == NONE)
      return next;
  }
}

struct path_register *path_register_new(struct planner *planner, const struct paths *paths) {
  struct path_register *self = g_new(struct path_register, 1);
  *self =
      (struct path_register){planner, paths, g_new0(struct path_facts, paths->steps->len), NULL, 0};
  for (uint32_t s = 0; s < paths->steps->len; s++)
    self->of_path[s].shorter = UNKNOWN;
  self->states = state_register_new(planner, advance_state, self, UINT32_MAX);
  return self;
}

void path_register_free(struct path_register *path_register) {
  state_register_free(path_register->states);
  g_free(path_register->of_path);
  g_free(path_register);
}

struct reading path_reading(const struct path_register *path_register, uint32_t node) {
  return state_reading(path_register->states, node);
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
  const GArray *states = states_in(path_register->states, node);
  for (uint32_t s = 0; s < states->len; s++)
    for (uint32_t path = g_array_index(states, uint32_t, s); path != NONE;
         path = shorter_state(path_register, path))
      if (of_path[path].wanted_by == proving)
        add_proof(path_register, &of_path[path], first_fact + s);
  for (uint32_t t = 0; t < tours->len; t++) {
    struct tour *tour = tours->pdata[t];
    tour->toured = of_path[tour->path].fact;
  }
}
