/* Makes inputs as the machine reads them. A pointer gets an object of its own, as long as the code
   turns out to need, unless the code measures it against another. */
#include "assist/symbolic/assumption.h"
#include "assist/symbolic/machine.h"

enum { HOST_OBJECT_BYTES = 1 << 17, OBJECT_BYTES = 4096, OBJECT_ELEMENTS = 16, USUAL_DISTANCE = 8 };
enum { LONGEST_CHAIN = 4 };

struct object *object_for(struct machine *m, struct input *pointer) {
  struct object *object = g_hash_table_lookup(m->named, pointer);
  if (object)
    return object;
  uint32_t type = m->program->types[pointer->place.type].target;
  bool is_function = m->program->types[type].kind == TYPE_KIND_FUNCTION;
  object = object_new(m, is_function ? OBJECT_FUNCTION : OBJECT_INPUT, type,
                      MAX(m->request->is_host ? HOST_OBJECT_BYTES : OBJECT_BYTES,
                          OBJECT_ELEMENTS * stride_of(&m->program->types[type])));
  object->pointer = pointer;
  object->root = (struct input_place){ROOT_OBJECT, .index = pointer->variable->number};
  g_hash_table_insert(m->named, pointer, object);
  return object;
}

/* A pointer of another type than the object's may point to a member. */
static uint64_t stride_within(const struct machine *m, const struct input *pointer,
                              const struct input *owner) {
  const struct program_type *types = m->program->types;
  uint64_t own = stride_of(&types[types[pointer->place.type].target]);
  return own == stride_of(&types[types[owner->place.type].target])
             ? own
             : MIN(own & -own, sizeof(uint64_t));
}

struct input *owner_of(struct machine *m, struct input *pointer, formula *offset) {
  const struct program_type *types = m->program->types;
  struct input *owner = input_numbered(m->inputs, pointer->tie->value - 1);
  *offset = f_constant(m->pool, pointer->width, 0);
  if (!owner || !owner->is_pointer)
    return pointer;
  /* Its owner may since have joined a third pointer. */
  for (int step = 0; step < LONGEST_CHAIN; step++) {
    struct input *next = input_numbered(m->inputs, owner->tie->value - 1);
    owner = next && next->is_pointer ? next : owner;
  }
  if (types[types[owner->place.type].target].kind != TYPE_KIND_FUNCTION)
    *offset = f_with(m->pool, F_MULTIPLY, f_with(m->pool, F_SUBTRACT, pointer->variable, 1),
                     stride_within(m, pointer, owner));
  return owner;
}

static formula pointer_value(struct machine *m, struct input *input) {
  struct formulas *pool = m->pool;
  formula offset;
  struct object *object = object_for(m, owner_of(m, input, &offset));
  if (offset->kind != F_CONSTANT)
    need(m,
         f_and(pool, f_with(pool, F_LESS, input->variable, object->size),
               f_with(pool, F_LESS, f_with(pool, F_ADD, offset, object->size), 2 * object->size)));
  return f_select(pool, f_with(pool, F_EQUAL, input->variable, 0),
                  f_constant(pool, input->width, 0),
                  f_binary(pool, F_OFFSET, address_of(m, object), offset));
}

formula take_input(struct machine *m, struct input_place place) {
  struct input *input = input_at(m->inputs, &place, m->call);
  m->pool->work += 10;
  if (!input->is_taken)
    g_ptr_array_add(m->taken, input);
  input->is_taken = true;
  if (input->is_pointer)
    return pointer_value(m, input);
  if (m->program->types[place.type].is_bool)
    return f_resize(m->pool, f_resize(m->pool, input->variable, 1, false), input->width, false);
  return input->variable;
}

static bool is_used(const struct object *object) { return object->low != 0 || object->high != 0; }

/* Moves `other` to `offset` in the object of `owner`, and has the run begin again. The guide has
   had its say up to here. */
static void join(struct machine *m, struct input *owner, struct input *other, int64_t offset) {
  f_assign(m->pool, other->tie, owner->variable->number + 1);
  f_assign(m->pool, other->variable, 1 + (uint64_t)MAX(offset, 0) / stride_within(m, other, owner));
  if (is_guided(m))
    m->guide->start = m->path->choices->len;
  m->has_failed = m->must_restart = true;
}

void relate_pointers(struct machine *m, enum program_operator operation, formula left,
                     formula right) {
  struct object *a = object_at(m, left), *b = object_at(m, right);
  if (a == b || !a || !b || !a->pointer || !b->pointer || a->kind != b->kind)
    return;
  /* What was read from an object would be lost if it moved. */
  bool left_stays = is_used(a) == is_used(b) ? a->number < b->number : is_used(a);
  struct object *kept = left_stays ? a : b;
  struct input *owner = kept->pointer, *other = (left_stays ? b : a)->pointer;
  int64_t offset =
      (int64_t)(f_evaluate(m->pool, left_stays ? left : right) - address_of(m, kept)->number);
  if (operation == OPERATOR_EQ || operation == OPERATOR_NE) {
    if (other->tie->value != 0)
      return;
    if (is_guided(m) && !is_used(left_stays ? b : a) && guide_joins(m->guide))
      join(m, owner, other, offset);
    else
      decide(m, f_with(m->pool, F_EQUAL, other->tie, owner->variable->number + 1));
    return;
  }
  bool is_left_higher =
      operation != OPERATOR_LT && operation != OPERATOR_LE && operation != OPERATOR_GE;
  int64_t distance = USUAL_DISTANCE * (int64_t)stride_within(m, other, owner);
  if (owner->tie->value == 0 && !is_used(kept)) {
    f_assign(m->pool, owner->tie, owner->variable->number + 1);
    f_assign(m->pool, owner->variable, 1 + (is_left_higher == left_stays ? USUAL_DISTANCE : 0));
  }
  join(m, owner, other, offset + (is_left_higher == left_stays ? -distance : distance));
}

static formula read_place(const struct input_place *places, uint32_t count, void *data) {
  struct machine *m = data;
  formula value = NULL;
  for (uint32_t p = 0; p < count; p++) {
    struct input_place place = places[p];
    const struct object *object = value ? object_at(m, value) : NULL;
    if (value && (!decide(m, f_nonzero(m->pool, value)) || !object || !object->pointer))
      return f_constant(m->pool, place_width(m->program, &places[count - 1]), 0);
    if (value) {
      place.index = object->root.index;
      place.bit += spot_at(m, without_null(m, value),
                           place.bit / 8 + stride_of(&m->program->types[place.type]))
                       .bit;
    }
    value = place.root == ROOT_GLOBAL && place.occurrence == 0
                ? load(m, (struct spot){global_object(m, (uint32_t)place.index), place.bit},
                       place.type, place.is_bit_field)
                : take_input(m, place);
  }
  return value;
}

void meet_assumptions(struct machine *m, const struct input_place *occurrence) {
  const GPtrArray *assumptions = m->request->subject.assumptions;
  for (guint a = 0; assumptions && a < assumptions->len; a++)
    if (!occurrence ||
        (occurrence->occurrence > 0 && assumption_repeats_for(assumptions->pdata[a], occurrence)))
      need(m, assumption_truth(assumptions->pdata[a], m->pool,
                               occurrence ? occurrence->occurrence : 0, read_place, m));
}
