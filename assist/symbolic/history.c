/* Answers a read from the writes before it. */
#include "assist/symbolic/history.h"

#include <string.h>

enum write_kind { WRITE_VALUE, WRITE_COPY, WRITE_ANYWHERE, WRITE_JOIN };

struct write {
  enum write_kind kind;
  history before, otherwise; /* a join comes from `before` if its value is true */
  struct region region, source;
  formula value;
};

/* A read that was answered. The same question gets the same unknown. */
struct answer {
  history past;
  struct region region;
  formula value;
};

struct histories {
  struct inputs_table *inputs;
  const struct program *program;
  struct formulas *pool;
  uint32_t function, pointer_width;
  formula doubt;
  bool *is_pointed_to; /* by symbol */
  GPtrArray *writes;
  GHashTable *answers;
  GHashTable *addresses, *owners; /* between a symbol's struct answer and its address */
};

static guint hash_answer(gconstpointer key) {
  const struct answer *a = key;
  return (guint)mix(mix(mix((uintptr_t)a->past, a->region.symbol), (uint64_t)a->region.bit),
                    (uintptr_t)a->region.pointer + a->region.frame);
}

static gboolean are_equal(gconstpointer left, gconstpointer right) {
  const struct answer *a = left, *b = right;
  return a->past == b->past && memcmp(&a->region, &b->region, sizeof a->region) == 0;
}

/* A global's own flag can be out of date: a later function may take its address. */
static bool *find_pointed_to(const struct program *program) {
  bool *found = g_new(bool, program->symbols_count);
  for (size_t s = 0; s < program->symbols_count; s++)
    found[s] = program->symbols[s].is_address_taken || program->symbols[s].is_public;
  for (uint32_t e = 0; e < program->expressions_count; e++) {
    uint32_t symbol = program->expressions[e].kind == EXPRESSION_ADDRESS
                          ? symbol_around(program, program->expressions[e].base)
                          : NONE;
    if (symbol != NONE)
      found[symbol] = true;
  }
  return found;
}

struct histories *histories_new(struct inputs_table *inputs, uint32_t function, formula doubt) {
  struct histories *all = g_new(struct histories, 1);
  *all = (struct histories){inputs,
                            inputs->program,
                            inputs->pool,
                            function,
                            inputs->program->target->pointer_size * 8,
                            doubt,
                            find_pointed_to(inputs->program),
                            g_ptr_array_new_with_free_func(g_free),
                            g_hash_table_new_full(hash_answer, are_equal, g_free, NULL),
                            g_hash_table_new_full(hash_answer, are_equal, g_free, NULL),
                            g_hash_table_new(NULL, NULL)};
  return all;
}

void histories_free(struct histories *all) {
  g_free(all->is_pointed_to);
  g_ptr_array_unref(all->writes);
  g_hash_table_unref(all->answers);
  g_hash_table_unref(all->addresses);
  g_hash_table_unref(all->owners);
  g_free(all);
}

static history add(struct histories *all, struct write write) {
  struct write *copy = g_memdup2(&write, sizeof write);
  g_ptr_array_add(all->writes, copy);
  return copy;
}

history history_write(struct histories *all, history past, const struct region *region,
                      formula value) {
  return add(all, (struct write){WRITE_VALUE, past, .region = *region, .value = value});
}

history history_copy(struct histories *all, history past, const struct region *to,
                     const struct region *from) {
  return add(all, (struct write){WRITE_COPY, past, .region = *to, .source = *from});
}

history history_forget(struct histories *all, history past) {
  return add(all, (struct write){WRITE_ANYWHERE, .before = past});
}

history history_join(struct histories *all, formula test, history if_true, history if_false) {
  return if_true == if_false
             ? if_true
             : add(all, (struct write){WRITE_JOIN, if_true, if_false, .value = test});
}

void region_advance(struct histories *all, struct region *region, formula bytes) {
  int64_t distance = signed_value(bytes->number, bytes->width);
  if (bytes->kind == F_CONSTANT && distance > INT32_MIN && distance < INT32_MAX)
    region->bit += distance * 8;
  else
    region->offset = region->offset ? f_binary(all->pool, F_ADD, region->offset, bytes) : bytes;
}

struct region region_of_pointer(struct histories *all, formula pointer) {
  if (pointer->kind == F_OFFSET && pointer->width == all->pointer_width) {
    struct region region = region_of_pointer(all, pointer->operands[0]);
    region_advance(all, &region, pointer->operands[1]);
    return region;
  }
  const struct answer *owner = g_hash_table_lookup(all->owners, pointer);
  return owner ? owner->region : (struct region){NONE, .pointer = pointer};
}

static formula byte_offset(struct histories *all, const struct region *region) {
  formula fixed = f_constant(all->pool, all->pointer_width, (uint64_t)(region->bit >> 3));
  return region->offset ? f_binary(all->pool, F_ADD, region->offset, fixed) : fixed;
}

formula region_address(struct histories *all, const struct region *region) {
  formula start = region->pointer;
  if (!start) {
    struct answer wanted = {.region = {.symbol = region->symbol, .frame = region->frame}};
    struct answer *known = g_hash_table_lookup(all->addresses, &wanted);
    if (!known) {
      wanted.value = f_variable(all->pool, all->pointer_width);
      known = g_memdup2(&wanted, sizeof wanted);
      g_hash_table_add(all->addresses, known);
      g_hash_table_insert(all->owners, known->value, known);
    }
    start = known->value;
  }
  start = f_resize(all->pool, start, all->pointer_width, false);
  if (region->offset)
    start = f_binary(all->pool, F_OFFSET, start, region->offset);
  return f_with(all->pool, F_OFFSET, start, (uint64_t)(region->bit >> 3));
}

bool region_as_input(const struct histories *all, const struct region *region, uint32_t type,
                     struct input_place *place) {
  const struct program *program = all->program;
  *place = (struct input_place){.bit = (uint64_t)region->bit,
                                .type = type,
                                .is_bit_field =
                                    region->width != stored_width(&program->types[type], false)};
  if (region->offset || region->bit < 0 || place_width(program, place) != region->width)
    return false;
  if (region->pointer) {
    const struct input *pointer = input_of(all->inputs, region->pointer);
    place->root = pointer ? ROOT_OBJECT : ROOT_REGISTER;
    place->index = region->pointer->number;
    return pointer ? pointer->is_pointer : region->pointer->kind == F_CONSTANT;
  }
  struct items parameters = program->functions[all->function].parameters;
  place->root = region->frame == 0 ? ROOT_GLOBAL : ROOT_PARAMETER;
  place->index = region->frame == 0 ? region->symbol : region->symbol - parameters.first;
  return program->symbols[region->symbol].kind == SYMBOL_GLOBAL ||
         (region->frame == OUTERMOST_FRAME && place->index < parameters.count);
}

static formula unknown(struct histories *all, const struct region *region) {
  return f_variable(all->pool, (uint32_t)region->width);
}

static formula doubted(struct histories *all, formula value) {
  bool is_doubted = value->kind == F_SELECT && value->operands[0] == all->doubt;
  return f_select(all->pool, all->doubt, f_variable(all->pool, value->width),
                  is_doubted ? value->operands[2] : value);
}

static bool is_fixed(const struct histories *all, const struct region *region) {
  const struct program_symbol *symbol =
      region->pointer ? NULL : &all->program->symbols[region->symbol];
  return symbol && is_static(symbol) && symbol->initial != NONE && !symbol->is_weak &&
         is_read_only(all->program, symbol);
}

static formula read_constant(struct histories *all, const struct region *region) {
  enum { LONGEST_TABLE = 256 };
  const struct program_symbol *symbol = &all->program->symbols[region->symbol];
  uint64_t size = all->program->types[symbol->type].size, step = (region->width + 7) / 8, bits;
  uint64_t first = region->offset ? 0 : (uint64_t)(region->bit >> 3);
  uint64_t end = region->offset ? MIN(size, LONGEST_TABLE * step) : MIN(size, first + 1);
  formula value = unknown(all, region), offset = byte_offset(all, region);
  uint32_t other;
  for (uint64_t byte = first; byte < end && size - byte >= step; byte += step)
    if (initial_bits(all->program, symbol->initial, byte * 8 + (region->bit & 7), value->width,
                     &bits, &other))
      value = f_select(all->pool, f_with(all->pool, F_EQUAL, offset, byte),
                       f_constant(all->pool, value->width, bits), value);
  return value;
}

static formula read_at_entry(struct histories *all, const struct region *region, uint32_t type) {
  struct input_place place;
  formula pointer = region->pointer;
  if (is_fixed(all, region))
    return read_constant(all, region);
  if (pointer && pointer->kind == F_SELECT && pointer->operands[0] == all->doubt) {
    struct region likely = *region;
    likely.pointer = pointer->operands[2];
    return doubted(all, history_read(all, NULL, &likely, type));
  }
  return region_as_input(all, region, type, &place) ? input_at(all->inputs, &place, 0)->variable
                                                    : unknown(all, region);
}

static bool is_reachable(const struct histories *all, const struct region *region) {
  return region->pointer || all->is_pointed_to[region->symbol];
}

static bool have_one_base(const struct region *a, const struct region *b) {
  return a->symbol == b->symbol && a->frame == b->frame && a->pointer == b->pointer;
}

static bool may_affect(const struct histories *all, history write, const struct region *read) {
  const struct region *written = &write->region;
  if (write->kind == WRITE_JOIN)
    return true;
  if (write->kind == WRITE_ANYWHERE)
    return read->frame == 0 || is_reachable(all, read);
  if (!have_one_base(read, written))
    return (read->pointer || written->pointer) && is_reachable(all, read) &&
           is_reachable(all, written);
  return written->width == WIDTH_ALL || read->offset != written->offset ||
         (read->bit < written->bit + (int64_t)written->width &&
          written->bit < read->bit + (int64_t)read->width);
}

static formula read_at_same_offset(struct histories *all, history write, const struct region *read,
                                   uint32_t type) {
  uint64_t start = (uint64_t)(read->bit - write->region.bit), width = write->region.width;
  if (read->bit < write->region.bit || start + read->width > width)
    return unknown(all, read);
  if (write->kind == WRITE_COPY) {
    struct region source = write->source;
    source.bit += (int64_t)start;
    source.width = read->width;
    return history_read(all, write->before, &source, type);
  }
  if (!write->value)
    return unknown(all, read);
  if (f_is(write->value, 0))
    return f_constant(all->pool, (uint32_t)read->width, 0);
  uint64_t shift = all->program->target->is_big_endian ? width - start - read->width : start;
  return f_extract(all->pool, write->value, (uint32_t)shift, (uint32_t)read->width);
}

static uint64_t bytes_touched(const struct region *region) {
  return ((uint64_t)(region->bit & 7) + region->width + 7) / 8;
}

static formula read_at_other_offset(struct histories *all, history write, const struct region *read,
                                    uint32_t type) {
  struct formulas *pool = all->pool;
  const struct region *written = &write->region;
  formula distance = f_binary(pool, F_SUBTRACT, byte_offset(all, read), byte_offset(all, written));
  formula overlaps = f_with(pool, F_LESS, f_with(pool, F_ADD, distance, bytes_touched(read) - 1),
                            bytes_touched(read) + bytes_touched(written) - 1);
  formula value = unknown(all, read);
  if (write->value && write->value->width == written->width && written->width == read->width &&
      (read->bit & 7) == (written->bit & 7))
    value = f_select(pool, f_with(pool, F_EQUAL, distance, 0), write->value, value);
  return f_select(pool, overlaps, value, history_read(all, write->before, read, type));
}

static formula read_after(struct histories *all, history write, const struct region *read,
                          uint32_t type) {
  if (write->kind == WRITE_JOIN) {
    formula if_true = history_read(all, write->before, read, type);
    return f_select(all->pool, write->value, if_true,
                    history_read(all, write->otherwise, read, type));
  }
  if (write->kind == WRITE_ANYWHERE && read->frame != 0)
    return unknown(all, read);
  if (write->kind == WRITE_ANYWHERE || !have_one_base(read, &write->region))
    return doubted(all, history_read(all, write->before, read, type));
  if (write->region.width == WIDTH_ALL)
    return unknown(all, read);
  return (read->offset == write->region.offset ? read_at_same_offset
                                               : read_at_other_offset)(all, write, read, type);
}

formula history_read(struct histories *all, history past, const struct region *region,
                     uint32_t type) {
  if (is_fixed(all, region))
    past = NULL;
  while (past && !may_affect(all, past, region))
    past = past->before;
  struct answer wanted = {past, *region, NULL};
  const struct answer *known = g_hash_table_lookup(all->answers, &wanted);
  if (known)
    return known->value;
  wanted.value = past ? read_after(all, past, region, type) : read_at_entry(all, region, type);
  g_hash_table_add(all->answers, g_memdup2(&wanted, sizeof wanted));
  return wanted.value;
}
