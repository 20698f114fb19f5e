/* The paths that a function has obligations on, as a tree of shared prefixes. */
#ifndef MODEL_FLOW_PATHS_H
#define MODEL_FLOW_PATHS_H

#include "model/flow/graph.h"

struct paths {
  const struct graph *graph;
  GArray *steps;       /* struct step */
  GArray *first_slots; /* for each step, where its longer paths are in slots; 0 if it has none */
  GArray *slots;       /* a step plus one, or 0. It starts with the paths of one edge */
};

void paths_init(struct paths *paths, const struct graph *graph);

/* Hands the steps to the function. */
void paths_finish(struct paths *paths, struct function *function);

/* Return the path that is `path` and then `edge`: adding it, or NONE if it is not there. */
uint32_t paths_add(struct paths *paths, uint32_t path, uint32_t edge);
uint32_t paths_find(const struct paths *paths, uint32_t path, uint32_t edge);

/* An edge of the path that a search is following. */
struct stack_entry {
  uint32_t edge;
  uint32_t path; /* NONE until the path up to here has been added */
};

/* Adds and returns the path on a stack of those. */
uint32_t paths_add_stack(struct paths *paths, GArray *stack);

/* routes.c: gives the function its routes of one kind, or an unmeasured one past the limit. */
void find_routes(struct paths *paths, struct function *function, enum route_kind kind,
                 uint32_t limit);

static inline struct step step_at(const struct paths *paths, uint32_t path) {
  return g_array_index(paths->steps, struct step, path);
}

#endif
