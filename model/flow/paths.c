/* The tree of paths. A step has one slot for each edge that leaves the node where it ends. */
#include "model/flow/paths.h"
#include "model/body.h"

void paths_init(struct paths *paths, const struct graph *graph) {
  *paths = (struct paths){graph, g_array_new(false, false, sizeof(struct step)),
                          g_array_new(false, true, sizeof(uint32_t)),
                          g_array_new(false, true, sizeof(uint32_t))};
  g_array_set_size(paths->slots, graph->edge_count);
}

void paths_finish(struct paths *paths, struct function *function) {
  function->steps = take_elements(paths->steps, &function->step_count);
  g_array_unref(paths->first_slots);
  g_array_unref(paths->slots);
}

static struct span siblings_of(const struct paths *paths, uint32_t edge) {
  return paths->graph->edges_from[paths->graph->edges[edge].from];
}

static uint32_t *slot_of(const struct paths *paths, uint32_t path, uint32_t edge) {
  if (path == NONE)
    return &g_array_index(paths->slots, uint32_t, edge);
  uint32_t first = g_array_index(paths->first_slots, uint32_t, path);
  return first
             ? &g_array_index(paths->slots, uint32_t, first + edge - siblings_of(paths, edge).first)
             : NULL;
}

uint32_t paths_find(const struct paths *paths, uint32_t path, uint32_t edge) {
  const uint32_t *slot = slot_of(paths, path, edge);
  return slot && *slot ? *slot - 1 : NONE;
}

uint32_t paths_add(struct paths *paths, uint32_t path, uint32_t edge) {
  uint32_t *slot = slot_of(paths, path, edge);
  if (!slot) {
    struct span siblings = siblings_of(paths, edge);
    g_array_index(paths->first_slots, uint32_t, path) = paths->slots->len;
    g_array_set_size(paths->slots, paths->slots->len + siblings.end - siblings.first);
    slot = slot_of(paths, path, edge);
  }
  if (!*slot) {
    struct step step = {path, edge};
    g_array_append_val(paths->steps, step);
    g_array_set_size(paths->first_slots, paths->steps->len);
    *slot = paths->steps->len;
  }
  return *slot - 1;
}

uint32_t paths_add_stack(struct paths *paths, GArray *stack) {
  struct stack_entry *entries = (void *)stack->data;
  uint32_t known = stack->len;
  while (known > 0 && entries[known - 1].path == NONE)
    known--;
  uint32_t path = known > 0 ? entries[known - 1].path : NONE;
  for (; known < stack->len; known++)
    path = entries[known].path = paths_add(paths, path, entries[known].edge);
  return path;
}
