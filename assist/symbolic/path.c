/* Keeps paths, and says what their choices' other ways would need. */
#include "assist/symbolic/path.h"

#include "assist/symbolic/operations.h"

struct path *path_new(struct sequence sequence) {
  struct path *path = g_rc_box_new(struct path);
  *path = (struct path){g_array_new(false, false, sizeof(struct choice)),
                        g_array_new(false, false, sizeof(uint32_t)),
                        g_array_new(false, false, sizeof(struct value)), .sequence = sequence};
  return path;
}

struct path *path_ref(struct path *path) { return g_rc_box_acquire(path); }

static void path_clear(void *data) {
  struct path *path = data;
  g_array_unref(path->choices);
  g_array_unref(path->edges);
  g_array_unref(path->values);
}

void path_unref(void *path) {
  if (path)
    g_rc_box_release_full(path, path_clear);
}

void path_restore(struct inputs_table *inputs, const struct path *path) {
  f_reset_variables(inputs->pool);
  for (guint v = 0; path && v < path->values->len; v++) {
    struct value value = g_array_index(path->values, struct value, v);
    f_assign(inputs->pool, value.variable, value.bits);
  }
}

static bool is_switch(const struct program *program, const struct choice *choice) {
  return choice->kind <= CHOICE_CALLEE &&
         program->statements[choice->statement].kind == STATEMENT_SWITCH;
}

uint32_t way_count(const struct program *program, const struct choice *choice) {
  return is_switch(program, choice) ? program->statements[choice->statement].jumps.count : 2;
}

formula truth_of_way(const struct inputs_table *inputs, const struct choice *choice, uint32_t way) {
  struct formulas *pool = inputs->pool;
  const struct program *program = inputs->program;
  if (!is_switch(program, choice))
    return way ? choice->subject : f_not(pool, choice->subject);
  struct items labels = program->statements[choice->statement].jumps;
  if (way > 0)
    return matches_case(pool, choice->subject, &program->jumps[labels.first + way]);
  formula matches_any = f_truth(pool, false);
  for (uint32_t j = 1; j < labels.count; j++) {
    struct program_jump run = program->jumps[labels.first + j];
    while (j + 1 < labels.count && run.high < INT64_MAX &&
           program->jumps[labels.first + j + 1].low == run.high + 1)
      run.high = program->jumps[labels.first + ++j].high;
    matches_any = f_or(pool, matches_any, matches_case(pool, choice->subject, &run));
  }
  return f_not(pool, matches_any);
}

uint32_t edge_of_way(const struct program *program, const struct choice *choice, uint32_t way) {
  if (choice->kind != CHOICE_OWN)
    return NONE;
  uint32_t first = program->statements[choice->statement].jumps.first;
  return edge_ahead(program, program->jumps[first + way].to);
}
