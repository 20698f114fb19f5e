/* Stubs and callbacks, whose results and outputs are inputs. */
#include "assist/symbolic/machine.h"

enum { MOST_CALLS = 256, LARGEST_OUTPUT = 64, LONGEST_BUFFER = 1024 };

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

/* Makes an input of each scalar in the first `size` bytes, or only of those that were cleared. */
static void write_scalars(struct machine *m, struct spot start, uint32_t type, uint64_t size,
                          struct input_place output, bool only_cleared) {
  const struct program_type *types = m->program->types;
  for (uint64_t bit = 0; bit < size * 8; bit++) {
    struct input_place place = output;
    place.bit = bit;
    if (!find_scalar(m->program, type, &place) || place.bit != bit ||
        !is_modelled(&types[place.type]))
      continue;
    struct spot spot = {start.object, start.bit + bit};
    uint32_t width = place_width(m->program, &place);
    if (!only_cleared || is_cleared(m, spot, width))
      store(m, spot, take_input(m, place));
    bit += width - 1;
  }
}

/* A small local is written whole. Of a larger one, the stub writes what the code reads unset. */
static void write_local(struct machine *m, formula address, uint32_t type,
                        struct input_place output) {
  const struct program_type *types = m->program->types;
  uint64_t size = types[type].size <= LARGEST_OUTPUT ? types[type].size : 0;
  struct spot start = spot_at(m, without_null(m, address), size);
  if (!start.object)
    return;
  write_scalars(m, start, type, size, output, false);
  output.bit = start.bit;
  start.object->output = output;
  start.object->output_end = UINT64_MAX;
}

/* Any other object holds inputs already, except where the code cleared it for the stub to fill. */
static void write_cleared(struct machine *m, formula address, uint32_t type,
                          struct input_place output) {
  uint64_t size = m->program->types[type].size;
  struct spot start =
      size == SIZE_UNKNOWN ? (struct spot){} : spot_at(m, without_null(m, address), 0);
  if (start.object)
    write_scalars(m, start, type, MIN(size, LARGEST_OUTPUT), output, true);
}

/* As `read` does, whatever the buffer held. */
static void write_buffer(struct machine *m, formula address, uint64_t size,
                         struct input_place output) {
  struct spot start = spot_at(m, without_null(m, address), 0);
  if (!start.object)
    return;
  forget_bytes(m, start, size);
  output.bit = start.bit;
  start.object->output = output;
  start.object->output_end = start.bit + size * 8;
}

/* Returns the length of a buffer of bytes, if the next argument looks like one; else 0. */
static uint64_t buffer_length(const struct machine *m, const struct object *object, uint32_t target,
                              const struct operand *next) {
  const struct program_type *types = m->program->types;
  uint32_t element = object->type;
  while (element != NONE && types[element].kind == TYPE_KIND_ARRAY)
    element = types[element].target;
  if (!next->value || next->type->kind != TYPE_KIND_INTEGER || stride_of(&types[target]) > 1 ||
      (element != NONE && stride_of(&types[element]) > 1))
    return 0;
  uint64_t length = f_evaluate(m->pool, next->value);
  return length > 1 && length <= LONGEST_BUFFER ? length : 0;
}

/* The arguments go on to one without a value. */
static void write_output(struct machine *m, const struct program_type *pointer,
                         const struct operand *argument, struct input_place output) {
  const struct object *object = argument->value ? object_at(m, argument->value) : NULL;
  if (pointer->kind != TYPE_KIND_POINTER || m->program->types[pointer->target].is_const ||
      !object || object->is_freed || object->is_read_only || object->kind == OBJECT_FUNCTION)
    return;
  uint64_t length = buffer_length(m, object, pointer->target, argument + 1);
  if (length > 0)
    write_buffer(m, argument->value, length, output);
  else if (object->kind == OBJECT_LOCAL)
    write_local(m, argument->value, pointer->target, output);
  else
    write_cleared(m, argument->value, pointer->target, output);
}

formula call_external(struct machine *m, const struct object *callee,
                      const struct operand *arguments, uint32_t count) {
  const struct program_type *types = m->program->types;
  if (callee->symbol != NONE && m->program->symbols[callee->symbol].never_returns) {
    m->has_left = !m->has_failed && is_stub(m, callee->symbol) &&
                  !is_failure_name(plain_name(m->program, callee->symbol)) &&
                  m->path->sequence.calls == 1;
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
    write_output(
        m, pointer, &arguments[a],
        (struct input_place){ROOT_OUTPUT, number_of(m, callee), a, result.occurrence, .bit = 0});
  }
  if (!is_modelled(&types[result.type]))
    return NULL;
  formula value = take_input(m, result);
  meet_assumptions(m, &result);
  return value;
}
