/* Runs the calls of library functions, and has those of allocation and mathematics. */
#include "assist/symbolic/machine_library.h"

#include <math.h>
#include <string.h>

/* The size stays free to change, as the code is likely to branch on it. */
static formula allocated(struct machine *m, enum object_kind kind, formula size) {
  uint64_t largest = mask_of(MIN(m->offset_width - 1, 20));
  need(m, f_with(m->pool, F_LESS, size, largest));
  struct object *object = object_new(m, kind, NONE, largest);
  object->allocated_size = f_resize(m->pool, size, m->pointer_width, false);
  return address_of(m, object);
}

static formula run_allocate_on_stack(const struct invocation *call) {
  return allocated(call->m, OBJECT_LOCAL, call->arguments[0]);
}

/* Only a call that is spelled as the library's goes to the test's stub. */
static formula fails(const struct invocation *call) {
  struct machine *m = call->m;
  if (!m->request->is_host ||
      call->name != program_text(m->program, m->program->symbols[call->callee->symbol].name))
    return f_truth(m->pool, false);
  return f_not(m->pool, f_nonzero(m->pool, take_input(m, next_result(m, call->callee))));
}

static formula run_allocate(const struct invocation *call) {
  struct machine *m = call->m;
  bool clears = call->name[0] == 'c';
  formula size = call->arguments[0];
  if (clears)
    size = f_binary(m->pool, F_MULTIPLY, size,
                    f_resize(m->pool, call->arguments[1], size->width, false));
  formula address = allocated(m, clears ? OBJECT_STATIC : OBJECT_LOCAL, size);
  return f_select(m->pool, fails(call), null_pointer(m), address);
}

/* Returns the block that the first argument is, or NULL. An input's then starts there. */
static struct object *block_in(const struct invocation *call) {
  struct machine *m = call->m;
  if (!decide(m, f_nonzero(m->pool, call->arguments[0])))
    return NULL;
  struct spot start = bytes_in(call, 0, 0, 0);
  const struct object *block = start.object;
  bool is_block = block && (block->allocated_size || (block->pointer && m->request->is_host)) &&
                  (int64_t)start.bit == block->low * 8;
  return need(m, f_truth(m->pool, is_block)) ? start.object : NULL;
}

static formula run_free(const struct invocation *call) {
  struct object *block = block_in(call);
  if (block)
    block->is_freed = true;
  return NULL;
}

static formula run_reallocate(const struct invocation *call) {
  struct machine *m = call->m;
  struct object *old = block_in(call);
  if (decide(m, fails(call)) || !need(m, f_nonzero(m->pool, call->arguments[1])))
    return null_pointer(m);
  formula address = allocated(m, OBJECT_LOCAL, call->arguments[1]);
  if (old && !m->has_failed) {
    copy_bytes(m, (struct spot){object_at(m, address), 0},
               (struct spot){old, (uint64_t)old->low * 8}, (uint64_t)(old->high - old->low));
    object_at(m, address)->high = old->high - old->low;
    old->is_freed = true;
  }
  return address;
}

static formula run_copy_list(const struct invocation *call) {
  uint64_t size = call->m->pointer_width / 8;
  struct spot from = bytes_in(call, 1, 0, size);
  copy_bytes(call->m, bytes_in(call, 0, 0, size), from, size);
  return NULL;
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
    double (*of_one)(double), (*of_two)(double, double);
  } functions[] = {{"floor", floor, NULL}, {"ceil", ceil, NULL},        {"round", round, NULL},
                   {"trunc", trunc, NULL}, {"sqrt", sqrt, NULL},        {"sin", sin, NULL},
                   {"cos", cos, NULL},     {"acos", acos, NULL},        {"exp", exp, NULL},
                   {"log", log, NULL},     {"pow", NULL, pow},          {"fmod", NULL, fmod},
                   {"atan2", NULL, atan2}, {"copysign", NULL, copysign}};
  enum { ROUNDINGS = 4 }; /* these follow their argument, to within 1 */
  struct formulas *pool = call->m->pool;
  formula x = call->arguments[0], y = call->arguments[1] ? call->arguments[1] : x;
  for (size_t f = 0; x && x->width >= 32 && f < G_N_ELEMENTS(functions); f++) {
    if (!g_str_has_prefix(call->name, functions[f].name) ||
        strcmp(call->name + strlen(functions[f].name), x->width == 32 ? "f" : "") != 0)
      continue;
    double first = float_value(f_evaluate(pool, x), x->width);
    double value = functions[f].of_one
                       ? functions[f].of_one(first)
                       : functions[f].of_two(first, float_value(f_evaluate(pool, y), y->width));
    if (f < ROUNDINGS && fabs(first) < 0x1p31)
      return f_convert(pool, F_FLOAT_OF_SIGNED,
                       f_with(pool, F_ADD, f_convert(pool, F_FLOAT_TO_SIGNED, x, 64),
                              (uint64_t)(int64_t)(value - trunc(first))),
                       x->width);
    return f_constant(pool, x->width, float_bits(value, x->width));
  }
  note_unsupported(call->m, call->name);
  for (int a = 0; a < 3 && call->arguments[a]; a++)
    if (object_at(call->m, call->arguments[a]))
      without_null(call->m, call->arguments[a]);
  return NULL;
}

static formula run_library(const struct invocation *call, uint32_t count) {
  static const struct library_function functions[] = {
      {"malloc", 1, run_allocate},
      {"calloc", 2, run_allocate},
      {"alloca", 1, run_allocate_on_stack},
      {"alloca_with_align", 2, run_allocate_on_stack},
      {"realloc", 2, run_reallocate},
      {"free", 1, run_free},
      {"__errno_location", 0, run_errno},
      {"__errno", 0, run_errno},
      {"va_copy", 2, run_copy_list},
      {"va_end", 1, run_nothing},
      {"__sync_synchronize", 0, run_nothing},
      {"__atomic_thread_fence", 1, run_nothing},
      {"stack_save", 0, run_nothing},
      {"stack_restore", 1, run_nothing},
      {}};
  const struct library_function *const tables[] = {text_functions, functions};
  for (size_t t = 0; t < G_N_ELEMENTS(tables); t++)
    for (const struct library_function *f = tables[t]; f->name; f++)
      if (count == f->count && strcmp(f->name, call->name) == 0)
        return f->run(call);
  return run_mathematics(call);
}

static formula run_atomic(const struct invocation *call, uint32_t type, bool is_store) {
  struct machine *m = call->m;
  struct spot spot = bytes_in(call, 0, 0, m->program->types[type].size);
  if (!is_store)
    return load(m, spot, type, false);
  store(m, spot, call->arguments[1]);
  return NULL;
}

formula call_library(struct machine *m, const struct object *callee,
                     const struct operand *arguments, uint32_t count) {
  const struct program_type *types = m->program->types;
  uint32_t result = types[callee->type].target;
  struct invocation call = {m, plain_name(m->program, callee->symbol), .callee = callee};
  for (uint32_t a = 0; a < MIN(count, 3); a++)
    call.arguments[a] = arguments[a].value ? arguments[a].value : null_pointer(m);
  m->pool->work += 20;
  if (g_str_has_prefix(call.name, "__atomic_load_") && is_modelled(&types[result]))
    return run_atomic(&call, result, false);
  if (g_str_has_prefix(call.name, "__atomic_store_") && is_modelled(arguments[1].type))
    return run_atomic(&call, (uint32_t)(arguments[1].type - types), true);
  struct outcome outcome =
      operate_built_in(m->pool, m->program, call.name, &types[result], arguments, count);
  if (outcome.undefined)
    need(m, f_not(m->pool, outcome.undefined));
  return outcome.value ? outcome.value : run_library(&call, count);
}
