/* The machine's own versions of the common library functions. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "assist/symbolic/machine.h"

enum { LONGEST = 1 << 16 };

struct invocation {
  struct machine *m;
  const char *name;
  formula arguments[3];
  const struct object *callee;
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
  bytes_in(call, 0, 0, 0);
  bytes_in(call, 1, 0, 0);
  for (uint64_t i = 0; is_within(call, i); i++) {
    formula a = f_resize(m->pool, byte_in(call, 0, i), 32, false);
    formula b = f_resize(m->pool, byte_in(call, 1, i), 32, false);
    if (!decide_alike(m, f_binary(m->pool, F_EQUAL, a, b)))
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

static formula run_find_last(const struct invocation *call) {
  struct machine *m = call->m;
  formula wanted = f_resize(m->pool, call->arguments[1], 8, false);
  for (uint64_t i = run_length(call)->number + 1; i-- > 0 && !m->has_failed;)
    if (decide(m, f_binary(m->pool, F_EQUAL, byte_in(call, 0, i), wanted)))
      return f_with(m->pool, F_OFFSET, without_null(m, call->arguments[0]), i);
  return null_pointer(m);
}

static formula run_change_case(const struct invocation *call) {
  struct formulas *pool = call->m->pool;
  formula c = call->arguments[0];
  formula rank = f_with(pool, F_SUBTRACT, c, strcmp(call->name, "tolower") == 0 ? 'A' : 'a');
  return f_select(pool, f_with(pool, F_LESS, rank, 'z' - 'a' + 1),
                  f_with(pool, F_XOR, c, 'a' ^ 'A'), c);
}

/* glibc's <ctype.h> reads a table for the characters from -128. Those of ASCII are as here. */
static formula run_classes(const struct invocation *call) {
  enum { BELOW_ZERO = 128, ENTRIES = 384, WIDTH = 16 };
  struct machine *m = call->m;
  const struct program_type *types = m->program->types;
  struct object *pointer = g_hash_table_lookup(m->named, call->callee);
  if (pointer)
    return address_of(m, pointer);
  uint32_t entry = types[types[types[call->callee->type].target].target].target;
  struct object *table = object_new(m, OBJECT_STATIC, entry, ENTRIES * WIDTH / 8);
  for (uint64_t c = 0; c < BELOW_ZERO; c++)
    store(m, (struct spot){table, (BELOW_ZERO + c) * WIDTH},
          f_constant(m->pool, WIDTH, (*__ctype_b_loc())[c]));
  table->is_read_only = true;
  pointer = object_new(m, OBJECT_STATIC, NONE, m->pointer_width / 8);
  store(m, (struct spot){pointer, 0},
        f_with(m->pool, F_ADD, address_of(m, table), BELOW_ZERO * WIDTH / 8));
  g_hash_table_insert(m->named, (void *)call->callee, pointer);
  return address_of(m, pointer);
}

static formula run_copy_string(const struct invocation *call) {
  uint64_t size =
      run_length(&(struct invocation){call->m, "", {call->arguments[1]}, NULL})->number + 1;
  struct spot from = bytes_in(call, 1, 0, size);
  copy_bytes(call->m, bytes_in(call, 0, 0, size), from, size);
  return call->arguments[0];
}

/* strspn and strcspn. The set is nearly always a constant. */
static formula run_span(const struct invocation *call) {
  struct machine *m = call->m;
  uint64_t size = run_length(&(struct invocation){m, "", {call->arguments[1]}, NULL})->number;
  bool counts_members = strcmp(call->name, "strspn") == 0;
  uint64_t length = 0;
  for (; !m->has_failed; length++) {
    formula byte = byte_in(call, 0, length), is_member = f_truth(m->pool, false);
    for (uint64_t i = 0; i < size + !counts_members; i++)
      is_member = f_or(m->pool, is_member, f_binary(m->pool, F_EQUAL, byte, byte_in(call, 1, i)));
    if (decide(m, is_member) != counts_members)
      break;
  }
  return f_constant(m->pool, m->pointer_width, length);
}

static bool skips(const struct invocation *call, uint64_t *at, char wanted) {
  bool is_there =
      decide(call->m, f_with(call->m->pool, F_EQUAL, byte_in(call, 0, *at), (uint8_t)wanted));
  *at += is_there;
  return is_there;
}

/* atoi, strtol and their kin. It keeps to digits that mean the same in any base from 10. */
static formula run_read_number(const struct invocation *call) {
  enum { MOST_DIGITS = 15, DECIMAL = 10 };
  struct machine *m = call->m;
  uint64_t base = call->arguments[2] ? fix_value(m, call->arguments[2]) : 0, at = 0, count = 0;
  base = base ? base : DECIMAL;
  while (!m->has_failed && skips(call, &at, ' '))
    continue;
  bool is_negative = skips(call, &at, '-');
  formula value = f_constant(m->pool, 64, 0);
  for (; !m->has_failed; count++) {
    formula digit = f_with(m->pool, F_SUBTRACT, byte_in(call, 0, at + count), '0');
    formula is_digit = f_with(m->pool, F_LESS, digit, MIN(base, DECIMAL));
    if (count == MOST_DIGITS ? need(m, f_not(m->pool, is_digit)) : !decide_alike(m, is_digit))
      break;
    value = f_binary(m->pool, F_ADD, f_with(m->pool, F_MULTIPLY, value, base),
                     f_resize(m->pool, digit, 64, false));
  }
  if (call->arguments[1] && decide(m, f_nonzero(m->pool, call->arguments[1])))
    store(m, bytes_in(call, 1, 0, m->pointer_width / 8),
          f_with(m->pool, F_OFFSET, without_null(m, call->arguments[0]), count ? at + count : 0));
  return is_negative ? f_binary(m->pool, F_SUBTRACT, f_constant(m->pool, 64, 0), value) : value;
}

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
                   {"strrchr", 2, run_find_last},
                   {"tolower", 1, run_change_case},
                   {"toupper", 1, run_change_case},
                   {"__ctype_b_loc", 0, run_classes},
                   {"strcpy", 2, run_copy_string},
                   {"atoi", 1, run_read_number},
                   {"atol", 1, run_read_number},
                   {"strtol", 3, run_read_number},
                   {"strtoul", 3, run_read_number},
                   {"strtoll", 3, run_read_number},
                   {"strtoull", 3, run_read_number},
                   {"malloc", 1, run_allocate},
                   {"calloc", 2, run_allocate},
                   {"strspn", 2, run_span},
                   {"strcspn", 2, run_span},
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
                   {"stack_restore", 1, run_nothing}};
  for (size_t f = 0; f < G_N_ELEMENTS(functions); f++)
    if (count == functions[f].count && strcmp(functions[f].name, call->name) == 0)
      return functions[f].run(call);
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
