/* Stubs, and the machine's own versions of the common library functions. */
#include <math.h>
#include <string.h>

#include "assist/symbolic/machine.h"

enum { LONGEST = 1 << 16 };

struct invocation {
  struct machine *m;
  const char *name;
  formula arguments[3];
};

static uint64_t size_in(const struct invocation *call, int position) {
  struct machine *m = call->m;
  formula size = call->arguments[position];
  return need(m, f_with(m->pool, F_LESS, size, MIN(LONGEST, mask_of(size->width))))
             ? fix_value(m, size)
             : 0;
}

static struct spot bytes_in(const struct invocation *call, int position, uint64_t offset,
                            uint64_t size) {
  formula start = without_null(call->m, call->arguments[position]);
  return spot_at(call->m, f_with(call->m->pool, F_OFFSET, start, offset), size);
}

static formula byte_in(const struct invocation *call, int position, uint64_t offset) {
  return load_byte(call->m, bytes_in(call, position, offset, 1));
}

static formula null_pointer(const struct machine *m) {
  return f_constant(m->pool, m->pointer_width, 0);
}

static bool is_within(const struct invocation *call, uint64_t index) {
  struct machine *m = call->m;
  formula limit = call->arguments[2];
  return !m->has_failed &&
         (!limit ||
          decide(m, f_binary(m->pool, F_LESS, f_constant(m->pool, limit->width, index), limit)));
}

static formula run_copy(const struct invocation *call) {
  uint64_t size = size_in(call, 2);
  struct spot from = bytes_in(call, 1, 0, size);
  copy_bytes(call->m, bytes_in(call, 0, 0, size), from, size);
  return call->arguments[0];
}

static formula run_set(const struct invocation *call) {
  uint64_t size = size_in(call, 2);
  formula byte = f_resize(call->m->pool, call->arguments[1], 8, false);
  for (struct spot to = bytes_in(call, 0, 0, size); size-- > 0; to.bit += 8)
    store(call->m, to, byte);
  return call->arguments[0];
}

static formula run_compare(const struct invocation *call) {
  struct machine *m = call->m;
  for (uint64_t i = 0; is_within(call, i); i++) {
    formula a = f_resize(m->pool, byte_in(call, 0, i), 32, false);
    formula b = f_resize(m->pool, byte_in(call, 1, i), 32, false);
    if (!decide(m, f_binary(m->pool, F_EQUAL, a, b)))
      return f_binary(m->pool, F_SUBTRACT, a, b);
    if (call->name[0] == 's' && !decide(m, f_nonzero(m->pool, a)))
      break;
  }
  return null_pointer(m);
}

static formula run_length(const struct invocation *call) {
  struct machine *m = call->m;
  uint64_t length = 0;
  while (!m->has_failed && decide(m, f_nonzero(m->pool, byte_in(call, 0, length))))
    length++;
  return f_constant(m->pool, m->pointer_width, length);
}

static formula run_find(const struct invocation *call) {
  struct machine *m = call->m;
  for (uint64_t i = 0; is_within(call, i); i++) {
    formula byte = byte_in(call, 0, i);
    if (decide(m,
               f_binary(m->pool, F_EQUAL, byte, f_resize(m->pool, call->arguments[1], 8, false))))
      return f_with(m->pool, F_OFFSET, without_null(m, call->arguments[0]), i);
    if (call->name[0] == 's' && !decide(m, f_nonzero(m->pool, byte)))
      break;
  }
  return null_pointer(m);
}

static formula run_copy_string(const struct invocation *call) {
  uint64_t size = run_length(&(struct invocation){call->m, "", {call->arguments[1]}})->number + 1;
  struct spot from = bytes_in(call, 1, 0, size);
  copy_bytes(call->m, bytes_in(call, 0, 0, size), from, size);
  return call->arguments[0];
}

/* The size stays free to change, as the code is likely to branch on it. */
static formula run_allocate(const struct invocation *call) {
  struct machine *m = call->m;
  bool is_cleared = call->name[0] == 'c';
  formula size =
      is_cleared ? f_binary(m->pool, F_MULTIPLY, call->arguments[0],
                            f_resize(m->pool, call->arguments[1], call->arguments[0]->width, false))
                 : call->arguments[call->name[0] == 'r'];
  need(m, f_with(m->pool, F_LESS, size, mask_of(MIN(m->offset_width - 1, 24))));
  struct object *object =
      object_new(m, is_cleared ? OBJECT_STATIC : OBJECT_LOCAL, NONE, f_evaluate(m->pool, size));
  return address_of(m, object);
}

/* A test's objects are not on the heap. */
static formula run_free(const struct invocation *call) {
  struct machine *m = call->m;
  struct object *object = object_at(m, call->arguments[0]);
  if (object && object->type != NONE)
    need(m, f_with(m->pool, F_EQUAL, call->arguments[0], 0));
  else if (object)
    object->size = 0;
  return NULL;
}

static formula run_reallocate(const struct invocation *call) {
  struct object *old = object_at(call->m, call->arguments[0]);
  formula address = run_allocate(call);
  struct object *object = object_at(call->m, address);
  if (old && old->type == NONE && !call->m->has_failed)
    copy_bytes(call->m, (struct spot){object, 0}, (struct spot){old, 0},
               MIN(old->used, object->size));
  run_free(call);
  return address;
}

static formula run_errno(const struct invocation *call) {
  struct machine *m = call->m;
  struct object *object = g_hash_table_lookup(m->named, m);
  if (!object) {
    object = object_new(m, OBJECT_STATIC, NONE, sizeof(uint64_t));
    g_hash_table_insert(m->named, m, object);
  }
  return address_of(m, object);
}

static formula run_nothing(const struct invocation *call) { return null_pointer(call->m); }

static formula run_mathematics(const struct invocation *call) {
  static const struct {
    const char *name;
    double (*compute)(double);
  } functions[] = {{"sqrt", sqrt}, {"floor", floor}, {"ceil", ceil}, {"round", round},
                   {"sin", sin},   {"cos", cos},     {"exp", exp},   {"log", log}};
  formula x = call->arguments[0];
  for (size_t f = 0; x && x->width >= 32 && f < G_N_ELEMENTS(functions); f++) {
    g_autofree char *name = g_strconcat(functions[f].name, x->width == 32 ? "f" : "", NULL);
    if (strcmp(name, call->name) == 0) {
      double value = functions[f].compute(float_value(f_evaluate(call->m->pool, x), x->width));
      return f_constant(call->m->pool, x->width, float_bits(value, x->width));
    }
  }
  note_unsupported(call->m, call->name);
  return NULL;
}

static formula run_library(const struct invocation *call, uint32_t count) {
  static const struct {
    const char *name;
    uint32_t count;
    formula (*run)(const struct invocation *call);
  } functions[] = {{"memcpy", 3, run_copy},
                   {"memmove", 3, run_copy},
                   {"memset", 3, run_set},
                   {"memcmp", 3, run_compare},
                   {"strcmp", 2, run_compare},
                   {"strncmp", 3, run_compare},
                   {"strlen", 1, run_length},
                   {"strchr", 2, run_find},
                   {"memchr", 3, run_find},
                   {"strcpy", 2, run_copy_string},
                   {"malloc", 1, run_allocate},
                   {"calloc", 2, run_allocate},
                   {"alloca", 1, run_allocate},
                   {"alloca_with_align", 2, run_allocate},
                   {"realloc", 2, run_reallocate},
                   {"free", 1, run_free},
                   {"__errno_location", 0, run_errno},
                   {"__errno", 0, run_errno},
                   {"stack_save", 0, run_nothing},
                   {"stack_restore", 1, run_nothing}};
  for (size_t f = 0; f < G_N_ELEMENTS(functions); f++)
    if (count == functions[f].count && strcmp(functions[f].name, call->name) == 0)
      return functions[f].run(call);
  return run_mathematics(call);
}

static void write_outputs(struct machine *m, uint32_t symbol, const struct operand *arguments,
                          uint32_t count) {
  enum { LARGEST_OUTPUT = 64 };
  const struct program_type *types = m->program->types;
  struct items parameters = types[m->program->symbols[symbol].type].members;
  for (uint32_t a = 0; a < MIN(count, parameters.count); a++) {
    const struct program_type *pointer = &types[m->program->members[parameters.first + a].type];
    const struct object *object = arguments[a].value ? object_at(m, arguments[a].value) : NULL;
    if (pointer->kind != TYPE_KIND_POINTER || !object || object->kind != OBJECT_LOCAL ||
        types[pointer->target].is_const || types[pointer->target].size > LARGEST_OUTPUT)
      continue;
    struct spot start = spot_at(m, arguments[a].value, types[pointer->target].size);
    for (uint64_t bit = 0; start.object && bit < types[pointer->target].size * 8; bit++) {
      struct input_place place = {ROOT_OUTPUT, symbol, a, .bit = bit};
      if (find_scalar(m->program, pointer->target, &place) && place.bit == bit &&
          is_modelled(&types[place.type]))
        store(m, (struct spot){start.object, start.bit + bit}, take_next(m, place));
    }
  }
}

static bool is_stubbed(const struct machine *m, uint32_t symbol) {
  const struct program_symbol *s = &m->program->symbols[symbol];
  return m->request->is_stubbed ? m->request->is_stubbed[symbol] : !s->is_built_in && !s->is_system;
}

formula call_external(struct machine *m, const struct object *callee, uint32_t result_type,
                      const struct operand *arguments, uint32_t count) {
  const struct program_type *types = m->program->types;
  uint32_t symbol = callee->symbol;
  if (symbol != NONE && m->program->symbols[symbol].never_returns) {
    m->has_failed = true;
    return NULL;
  }
  if (symbol == NONE || is_stubbed(m, symbol)) {
    if (symbol != NONE)
      write_outputs(m, symbol, arguments, count);
    struct input_place place = {symbol == NONE ? ROOT_CALLBACK : ROOT_RESULT,
                                symbol == NONE ? callee->type : symbol,
                                .type = types[callee->type].target};
    return is_modelled(&types[place.type]) ? take_next(m, place) : NULL;
  }
  struct invocation call = {m, plain_name(m->program, symbol), {NULL, NULL}};
  for (uint32_t a = 0; a < MIN(count, 3); a++)
    call.arguments[a] = arguments[a].value ? arguments[a].value : null_pointer(m);
  struct outcome outcome =
      operate_built_in(m->pool, m->program, call.name, &types[result_type], arguments, count);
  if (outcome.undefined)
    need(m, f_not(m->pool, outcome.undefined));
  return outcome.value ? outcome.value : run_library(&call, count);
}
