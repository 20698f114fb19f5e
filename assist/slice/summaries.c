/* Summary edges: what a call's results can depend on, so that a slice can step over the call and
   never has to leave a callee towards another caller. */
#include "assist/slice/builder.h"

struct summarising {
  struct builder *builder;
  uint32_t *visits, visit; /* a node was seen in this search if the two are equal */
  GArray *queue;
  set_id **sources; /* by routine and out: the ins found so far */
  bool *is_stale;   /* by routine */
};

/* Returns the ins that a formal-out node depends on within its routine. */
static set_id find_sources(struct summarising *state, const struct face *formal, uint32_t out) {
  const struct builder *builder = state->builder;
  g_autoptr(GArray) ins = numbers_new();
  state->visit++;
  g_array_set_size(state->queue, 0);
  append(state->queue, &out);
  for (uint32_t q = 0; q < state->queue->len; q++) {
    uint32_t node = NUMBER(state->queue, q);
    if (node - formal->ins.first < formal->ins.count)
      append(ins, &(uint32_t){node - formal->ins.first});
    for (uint32_t l = NODE(builder, node)->first; l != NONE; l = LINK(builder, l)->next) {
      struct dependence dependence = LINK(builder, l)->dependence;
      if (dependence.kind == DEPENDENCE_LOCAL && state->visits[dependence.on] != state->visit) {
        state->visits[dependence.on] = state->visit;
        append(state->queue, &(uint32_t){dependence.on});
      }
    }
  }
  return set_of(builder->code->sets, (void *)ins->data, ins->len);
}

static void summarise(struct summarising *state, uint32_t routine) {
  struct builder *builder = state->builder;
  struct number_sets *sets = builder->code->sets;
  const struct face *formal = &builder->formals[routine];
  const GArray *actuals = builder->actuals[routine];
  for (uint32_t out = 0; out < formal->outs.count && actuals->len > 0; out++) {
    set_id found = find_sources(state, formal, formal->outs.first + out);
    set_id added = set_minus(sets, found, state->sources[routine][out]);
    state->sources[routine][out] = found;
    FOR_MEMBERS (in, sets, added)
      for (uint32_t a = 0; a < actuals->len; a++) {
        const struct face *actual = ITEM(actuals, struct face, a);
        depend(builder, actual->outs.first + out, actual->ins.first + in, DEPENDENCE_LOCAL);
        state->is_stale[actual->routine] = true;
      }
  }
}

void add_summaries(struct builder *builder) {
  uint32_t count = builder->code->routines->len;
  g_autofree uint32_t *visits = g_new0(uint32_t, builder->nodes->len);
  g_autoptr(GArray) queue = numbers_new();
  g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
  g_autofree bool *is_stale = g_new(bool, count);
  for (uint32_t r = 0; r < count; r++) {
    g_ptr_array_add(sources, g_new0(set_id, builder->formals[r].outs.count));
    is_stale[r] = true;
  }
  struct summarising state = {builder, visits, 0, queue, (set_id **)sources->pdata, is_stale};
  for (bool has_worked = true; has_worked;) {
    has_worked = false;
    for (uint32_t r = 0; r < count; r++)
      if (is_stale[r]) {
        is_stale[r] = false;
        has_worked = true;
        summarise(&state, r);
      }
  }
}
