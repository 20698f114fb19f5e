/* The machine's own versions of the functions on bytes, strings and characters. */
#include <ctype.h>
#include <string.h>

#include "assist/symbolic/machine_library.h"

enum { LONGEST = 1 << 16 };

static uint64_t size_in(const struct invocation *call, int position) {
  struct machine *m = call->m;
  formula size = call->arguments[position];
  return need(m, f_with(m->pool, F_LESS, size, MIN(LONGEST, mask_of(size->width))))
             ? fix_value(m, size)
             : 0;
}

static formula byte_in(const struct invocation *call, int position, uint64_t offset) {
  return load_byte(call->m, bytes_in(call, position, offset, 1));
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

const struct library_function text_functions[] = {{"memcpy", 3, run_copy},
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
                                                  {"strspn", 2, run_span},
                                                  {"strcspn", 2, run_span},
                                                  {}};
