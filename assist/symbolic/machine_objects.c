/* The machine's objects, and the addresses that lie in them. */
#include "assist/symbolic/machine.h"

/* How far the code may go back from a pointer input, as to a header before it. */
enum { HEADROOM = 256 };

struct object *object_new(struct machine *m, enum object_kind kind, uint32_t type, uint64_t size) {
  struct object *object = g_new(struct object, 1);
  *object = (struct object){kind,           m->objects->len + 1,
                            type,           NONE,
                            NONE,           MIN(size, mask_of(m->offset_width - 1)),

                            .in_test = NONE};
  g_ptr_array_add(m->objects, object);
  m->has_failed |= object->number >= mask_of(m->pointer_width - m->offset_width - 2);
  m->pool->work += 10;
  return object;
}

void object_free(void *object) {
  forget_object(object);
  g_free(object);
}

struct object *global_object(struct machine *m, uint32_t symbol) {
  enum { UNSIZED_ARRAY = 1024 };
  const struct program_symbol *s = &m->program->symbols[symbol];
  struct object *object = g_hash_table_lookup(m->named, s);
  if (object)
    return object;
  uint64_t size = m->program->types[s->type].size;
  /* The suite defines what the unit lacks, so it can also set a constant. */
  bool is_lacking = s->kind == SYMBOL_GLOBAL && !s->is_defined && is_stub(m, symbol);
  bool is_fixed = is_read_only(m->program, s) && !is_lacking;
  bool is_input = is_lacking || (s->kind == SYMBOL_GLOBAL && !is_fixed && !s->is_system &&
                                 s->name && !s->is_register);
  object = object_new(m, is_input ? OBJECT_INPUT : OBJECT_STATIC, s->type,
                      size == SIZE_UNKNOWN ? UNSIZED_ARRAY : size);
  object->kind = s->kind == SYMBOL_FUNCTION ? OBJECT_FUNCTION : object->kind;
  object->symbol = symbol;
  object->initial = s->initial;
  object->is_read_only = is_fixed;
  object->root = (struct input_place){ROOT_GLOBAL, .index = symbol};
  if (s->kind == SYMBOL_STATIC_LOCAL && !is_fixed) {
    m->trace->has_static_state = true;
    m->trace->has_own_static_state |= m->depth == 1;
  }
  g_hash_table_insert(m->named, (void *)s, object);
  return object;
}

struct object *static_object(struct machine *m, uint32_t expression) {
  const struct program_expression *e = &m->program->expressions[expression];
  if (e->kind == EXPRESSION_SYMBOL)
    return global_object(m, e->index);
  struct object *object = g_hash_table_lookup(m->named, e);
  if (!object) {
    object = object_new(m, OBJECT_STATIC, e->type, m->program->types[e->type].size);
    object->initial = expression;
    object->is_read_only = true;
    g_hash_table_insert(m->named, (void *)e, object);
  }
  return object;
}

formula address_of(const struct machine *m, const struct object *object) {
  return f_constant(m->pool, m->pointer_width, (uint64_t)object->number << m->offset_width);
}

struct object *object_at(const struct machine *m, formula address) {
  /* An address a little before an object still belongs to it. */
  uint64_t number = (f_evaluate(m->pool, address) + sign_of(m->offset_width)) >> m->offset_width;
  return number > 0 && number <= m->objects->len ? m->objects->pdata[number - 1] : NULL;
}

formula without_null(struct machine *m, formula pointer) {
  if (pointer->kind != F_SELECT || !f_is(pointer->operands[1], 0))
    return pointer;
  need(m, f_not(m->pool, pointer->operands[0]));
  return pointer->operands[2];
}

static formula offset_in(struct machine *m, const struct object *object, formula address) {
  return f_binary(m->pool, F_SUBTRACT, address, address_of(m, object));
}

bool need_inside(struct machine *m, formula address, uint64_t size) {
  struct formulas *pool = m->pool;
  struct object *object = object_at(m, address);
  if (!object || object->kind == OBJECT_FUNCTION || object->is_freed || size > object->size)
    return need(m, f_evaluate(pool, address) ? f_truth(pool, false) : f_nonzero(pool, address));
  /* An index that inputs decide has no reason to be negative. */
  uint64_t room = object->pointer && address->kind == F_CONSTANT ? HEADROOM : 0;
  formula offset = f_with(pool, F_ADD, offset_in(m, object, address), room);
  if (!need(m, f_with(pool, F_LESS, offset, room + object->size - size + 1)))
    return false;
  return !object->allocated_size ||
         need(m, f_not(pool, f_binary(pool, F_LESS, object->allocated_size,
                                      f_with(pool, F_ADD, offset, size))));
}

static struct spot register_at(struct machine *m, uint64_t address, uint64_t size) {
  /* No object or symbol lies at an odd address. */
  void *key = (void *)(uintptr_t)(address * 2 + 1);
  struct object *object = g_hash_table_lookup(m->named, key);
  if (!object) {
    object = object_new(m, OBJECT_INPUT, NONE, size);
    object->root = (struct input_place){ROOT_REGISTER, .index = address};
    g_hash_table_insert(m->named, key, object);
  }
  return (struct spot){object, 0};
}

/* The members of one element have one address to fix. */
static formula without_member(formula address) {
  bool is_member = address->kind == F_OFFSET && address->operands[1]->kind == F_CONSTANT;
  return is_member ? address->operands[0] : address;
}

/* Indexes are 0 at first, so without this every element that the code picks would be the same. */
static void prefer_unused(struct machine *m, formula element) {
  const struct object *object = object_at(m, element);
  if (!object || object->kind != OBJECT_INPUT || !is_guided(m) || !guide_spreads(m->guide))
    return;
  formula past_used =
      f_with(m->pool, F_SUBTRACT, offset_in(m, object, element), (uint64_t)object->high);
  formula is_unused =
      f_with(m->pool, F_LESS, past_used, 2 * stride_of(&m->program->types[object->type]));
  if (!f_evaluate(m->pool, is_unused))
    steer(m, is_unused);
}

struct spot spot_at(struct machine *m, formula address, uint64_t size) {
  enum { FIRST_PAGE = 4096 };
  if (address->kind == F_CONSTANT && address->number >= FIRST_PAGE && !object_at(m, address)) {
    if (m->request->is_host && address->number <= UINT32_MAX)
      return register_at(m, address->number, size);
    note_unsupported(m, "a fixed address");
  }
  formula element = without_member(address);
  if (is_fixed_value(m, element))
    address = f_constant(m->pool, address->width, f_evaluate(m->pool, address));
  else
    prefer_unused(m, element);
  if (m->has_failed || !need_inside(m, address, size))
    return (struct spot){NULL, 0};
  struct object *object = object_at(m, address);
  if (address->kind != F_CONSTANT)
    fix_value(m, element);
  int64_t offset =
      signed_value(f_evaluate(m->pool, address) & mask_of(m->offset_width), m->offset_width);
  if (!need(m, f_truth(m->pool, object != NULL)) || !object)
    return (struct spot){NULL, 0};
  object->low = MIN(object->low, offset);
  object->high = MAX(object->high, offset + (int64_t)size);
  return (struct spot){object, (uint64_t)offset * 8};
}
