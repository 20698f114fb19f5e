/* Finds, reads and assigns what a statement's operands name. */
#include "assist/symbolic/machine.h"

/* A deeper formula is replaced by its value. */
enum { DEEPEST_FORMULA = 300 };

static bool is_in_register(const struct program *program, uint32_t symbol) {
  const struct program_symbol *s = &program->symbols[symbol];
  return !is_static(s) && !s->is_address_taken && is_scalar(&program->types[s->type]);
}

/* A nested function can name a local that is not its own. */
static struct local *local_of(struct frame *frame, uint32_t symbol) {
  uint32_t index = symbol - frame->symbols.first;
  frame->m->has_failed |= index >= frame->symbols.count;
  if (index >= frame->symbols.count)
    frame->locals[frame->symbols.count].value = NULL;
  return &frame->locals[MIN(index, frame->symbols.count)];
}

struct object *local_object(struct frame *frame, uint32_t symbol) {
  struct machine *m = frame->m;
  struct local *local = local_of(frame, symbol);
  uint32_t type = m->program->symbols[symbol].type;
  if (!local->object)
    local->object = object_new(m, OBJECT_LOCAL, type, m->program->types[type].size);
  return local->object;
}

/* An object that the code takes for a larger struct than its pointer said is one. */
static void learn_type(struct machine *m, formula pointer, uint32_t type) {
  const struct program_type *types = m->program->types;
  if (types[type].kind != TYPE_KIND_STRUCT || pointer->kind != F_CONSTANT)
    return;
  struct object *object = object_at(m, pointer);
  if (object && object->pointer && object->kind == OBJECT_INPUT &&
      pointer == address_of(m, object) && stride_of(&types[type]) > stride_of(&types[object->type]))
    object->type = type;
}

/* An address that is aligned needs no choice of its own, as it is about to be fixed. */
static void align(struct machine *m, formula address, uint64_t alignment) {
  if (alignment > 1 && f_evaluate(m->pool, address) % alignment != 0)
    need(m, f_with(m->pool, F_EQUAL, f_with(m->pool, F_AND, address, alignment - 1), 0));
}

/* Returns the address of an object's part, and adds the bits past that byte. */
static formula locate(struct frame *frame, uint32_t expression, uint64_t *bits) {
  struct machine *m = frame->m;
  const struct program *program = m->program;
  const struct program_expression *e = &program->expressions[expression];
  switch (e->kind) {
  case EXPRESSION_SYMBOL:
    return address_of(m, is_static(&program->symbols[e->index]) ? global_object(m, e->index)
                                                                : local_object(frame, e->index));
  case EXPRESSION_STRING:
  case EXPRESSION_BRACES:
    return address_of(m, static_object(m, expression));
  case EXPRESSION_POINTEE: {
    formula pointer = without_null(m, value_of(frame, e->base));
    pointer = f_with(m->pool, F_OFFSET, pointer, (uint64_t)e->value);
    learn_type(m, pointer, e->type);
    if (!frame->takes_address)
      align(m, pointer, program->types[e->type].alignment);
    return pointer;
  }
  case EXPRESSION_MEMBER:
  case EXPRESSION_BITS: {
    formula base = locate(frame, e->base, bits);
    *bits +=
        (uint64_t)(e->kind == EXPRESSION_BITS ? e->value : program->members[e->index].position);
    base = f_with(m->pool, F_OFFSET, base, *bits / 8);
    *bits %= 8;
    return base;
  }
  case EXPRESSION_ELEMENT: {
    bool may_be_past_end = frame->takes_address;
    formula base = locate(frame, e->base, bits);
    formula index = f_resize(m->pool, value_of(frame, e->index), m->pointer_width,
                             type_of(program, e->index)->is_signed);
    uint64_t stride = stride_of(&program->types[e->type]), size = type_of(program, e->base)->size;
    /* An array of one element may stand for a longer one. */
    bool is_bounded = size != SIZE_UNKNOWN && size > stride;
    need(m, f_with(m->pool, F_LESS, index,
                   (is_bounded ? size : sign_of(m->offset_width)) / stride + may_be_past_end));
    return f_binary(m->pool, F_OFFSET, base, f_with(m->pool, F_MULTIPLY, index, stride));
  }
  default:
    note_unsupported(m, e->kind == EXPRESSION_OTHER ? program_text(program, e->index)
                                                    : "a constant's bytes");
    m->has_failed = true;
    return f_constant(m->pool, m->pointer_width, 0);
  }
}

static uint64_t bytes_of(const struct program *program, uint32_t expression, uint64_t bits) {
  const struct program_type *type = type_of(program, expression);
  return is_bit_field(program, expression) ? (bits + type->precision + 7) / 8 : type->size;
}

struct spot spot_of(struct frame *frame, uint32_t expression) {
  uint64_t bits = 0;
  formula address = locate(frame, expression, &bits);
  struct spot spot = spot_at(frame->m, address, bytes_of(frame->m->program, expression, bits));
  spot.bit += bits;
  return spot;
}

struct table {
  struct spot first;
  uint32_t expression;
  uint64_t stride;
  formula offset;
};

/* Halves the entries from `first` to `end`, so that equal neighbours become one. */
static formula entry_among(struct machine *m, const struct table *table, uint64_t first,
                           uint64_t end) {
  if (first + 1 == end)
    return load(m, (struct spot){table->first.object, table->first.bit + first * table->stride * 8},
                m->program->expressions[table->expression].type,
                is_bit_field(m->program, table->expression));
  uint64_t middle = (first + end) / 2;
  formula lower = entry_among(m, table, first, middle), upper = entry_among(m, table, middle, end);
  return f_select(m->pool, f_with(m->pool, F_LESS, table->offset, middle * table->stride), lower,
                  upper);
}

/* Reads a small constant table at any index, so that the search can choose the entry. */
static formula look_up(struct machine *m, uint32_t expression, formula address, uint64_t bits) {
  enum { LONGEST_TABLE = 384 };
  struct object *object = object_at(m, address);
  const struct program_type *type = &m->program->types[object->type];
  while (type->kind == TYPE_KIND_ARRAY)
    type = &m->program->types[type->target];
  uint64_t stride = stride_of(type), size = bytes_of(m->program, expression, bits);
  if (object->size / stride > LONGEST_TABLE || !need_inside(m, address, size))
    return NULL;
  formula offset = f_binary(m->pool, F_SUBTRACT, address, address_of(m, object));
  uint64_t start = f_evaluate(m->pool, offset) % stride;
  void *key = GSIZE_TO_POINTER(mix(mix(mix(expression, object->initial), start), (size_t)offset));
  formula entry = g_hash_table_lookup(m->inputs->table_entries, key);
  if (!entry) {
    entry = entry_among(m, &(struct table){{object, start * 8 + bits}, expression, stride, offset},
                        0, (object->size - size - start) / stride + 1);
    g_hash_table_insert(m->inputs->table_entries, key, entry);
  }
  return entry;
}

static formula read_memory(struct frame *frame, uint32_t expression) {
  struct machine *m = frame->m;
  uint32_t type = m->program->expressions[expression].type;
  uint64_t bits = 0;
  formula address = locate(frame, expression, &bits);
  const struct object *object = object_at(m, address);
  formula entry = address->kind != F_CONSTANT && object && object->is_read_only &&
                          m->program->types[type].kind != TYPE_KIND_POINTER
                      ? look_up(m, expression, address, bits)
                      : NULL;
  if (entry)
    return entry;
  struct spot spot = spot_at(m, address, bytes_of(m->program, expression, bits));
  spot.bit += bits;
  return load(m, spot, type, is_bit_field(m->program, expression));
}

formula value_of(struct frame *frame, uint32_t expression) {
  struct machine *m = frame->m;
  const struct program_expression *e = &m->program->expressions[expression];
  const struct program_expression *base =
      e->kind == EXPRESSION_BITS ? &m->program->expressions[e->base] : NULL;
  uint64_t bits = 0;
  formula value;
  if (e->kind <= EXPRESSION_FLOAT)
    return literal_value(m->pool, m->program, expression);
  frame->takes_address = e->kind == EXPRESSION_ADDRESS;
  if (e->kind == EXPRESSION_ADDRESS)
    return locate(frame, e->base, &bits);
  if (e->kind == EXPRESSION_SYMBOL && is_in_register(m->program, e->index)) {
    value = local_of(frame, e->index)->value;
    read_cause(m, local_of(frame, e->index)->cause);
  } else if (base && is_scalar(&m->program->types[base->type]) && e->value == 0) {
    value = value_of(frame, e->base);
  } else {
    value = read_memory(frame, expression);
  }
  m->has_failed |= !value;
  return f_resize(m->pool, value ? value : f_truth(m->pool, false),
                  value_width(&m->program->types[e->type]), false);
}

void set_local(struct frame *frame, uint32_t symbol, formula value) {
  struct machine *m = frame->m;
  const struct program_type *type = &m->program->types[m->program->symbols[symbol].type];
  value = f_resize(m->pool, value, value_width(type), false);
  if (is_in_register(m->program, symbol))
    *local_of(frame, symbol) = (struct local){{value}, m->cause};
  else
    store(m, (struct spot){local_object(frame, symbol), 0},
          f_resize(m->pool, value, stored_width(type, false), false));
}

/* What was read to find the place is no cause of the value. */
static void assign_in_memory(struct frame *frame, uint32_t expression, formula value) {
  struct machine *m = frame->m;
  struct cause cause = m->cause;
  m->cause = (struct cause){};
  struct spot spot = spot_of(frame, expression);
  m->cause = cause;
  uint32_t width =
      stored_width(type_of(m->program, expression), is_bit_field(m->program, expression));
  store(m, spot, f_resize(m->pool, value, width, false));
}

void assign(struct frame *frame, uint32_t expression, formula value) {
  struct machine *m = frame->m;
  const struct program_expression *e = &m->program->expressions[expression];
  const struct program_type *type = &m->program->types[e->type];
  if (!is_scalar(type)) {
    struct spot spot = spot_of(frame, expression);
    for (uint64_t byte = 0; spot.object && byte < type->size; byte++, spot.bit += 8)
      store(m, spot, f_constant(m->pool, 8, 0));
    return;
  }
  if (!is_modelled(type))
    note_unsupported(m, "arithmetic in a type such as long double, __int128 or _Float16");
  value = value ? value : f_truth(m->pool, false);
  if (value->depth > DEEPEST_FORMULA)
    value = f_constant(m->pool, value->width, f_evaluate(m->pool, value));
  if (e->kind == EXPRESSION_SYMBOL && !is_static(&m->program->symbols[e->index]))
    set_local(frame, e->index, value);
  else
    assign_in_memory(frame, expression, value);
}
