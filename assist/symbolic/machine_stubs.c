/* Stubs and callbacks, whose results and outputs are inputs. */
#include "assist/symbolic/machine.h"

enum { MOST_CALLS = 256, LARGEST_OUTPUT = 64 };

bool is_stub(const struct machine *m, uint32_t symbol) {
  const struct program_symbol *s = &m->program->symbols[symbol];
  return m->request->is_stubbed ? m->request->is_stubbed[symbol] : !s->is_built_in && !s->is_system;
}

static uint32_t number_of(const struct machine *m, const struct object *callee) {
  return callee->symbol == NONE ? callback_number(m->program, callee->type) : callee->symbol;
}

struct input_place next_result(struct machine *m, const struct object *callee) {
  void *number = GUINT_TO_POINTER(number_of(m, callee));
  uint32_t count = GPOINTER_TO_UINT(g_hash_table_lookup(m->occurrences, number));
  g_hash_table_insert(m->occurrences, number, GUINT_TO_POINTER(count + 1));
  m->has_failed |= count >= MOST_CALLS;
  return (struct input_place){callee->symbol == NONE ? ROOT_CALLBACK : ROOT_RESULT,
                              callee->symbol == NONE ? callee->type : callee->symbol,
                              .occurrence = count, .type = m->program->types[callee->type].target};
}

/* A small object is written whole. Of a buffer, the stub writes what the code reads unset. */
static void write_output(struct machine *m, formula address, uint32_t type,
                         struct input_place output) {
  const struct program_type *types = m->program->types;
  uint64_t size = types[type].size <= LARGEST_OUTPUT ? types[type].size : 0;
  struct spot start = spot_at(m, without_null(m, address), size);
  for (uint64_t bit = 0; start.object && bit < size * 8; bit++) {
    struct input_place place = output;
    place.bit = bit;
    if (find_scalar(m->program, type, &place) && place.bit == bit &&
        is_modelled(&types[place.type]))
      store(m, (struct spot){start.object, start.bit + bit}, take_input(m, place));
  }
  output.bit = start.bit;
  if (start.object)
    start.object->root = output;
}

formula call_external(struct machine *m, const struct object *callee,
                      const struct operand *arguments, uint32_t count) {
  const struct program_type *types = m->program->types;
  if (callee->symbol != NONE && m->program->symbols[callee->symbol].never_returns) {
    m->has_failed = true;
    return NULL;
  }
  if (callee->symbol != NONE && !is_stub(m, callee->symbol))
    return call_library(m, callee, arguments, count);
  struct input_place result = next_result(m, callee);
  struct items parameters = types[callee->type].members;
  for (uint32_t a = 0; a < count; a++) {
    const struct program_type *pointer =
        a < parameters.count ? &types[m->program->members[parameters.first + a].type]
                             : arguments[a].type;
    const struct object *object = arguments[a].value ? object_at(m, arguments[a].value) : NULL;
    if (pointer->kind == TYPE_KIND_POINTER && object && object->kind == OBJECT_LOCAL &&
        !object->is_freed && !types[pointer->target].is_const)
      write_output(
          m, arguments[a].value, pointer->target,
          (struct input_place){ROOT_OUTPUT, number_of(m, callee), a, result.occurrence, .bit = 0});
  }
  if (!is_modelled(&types[result.type]))
    return NULL;
  formula value = take_input(m, result);
  meet_assumptions(m, &result);
  return value;
}
