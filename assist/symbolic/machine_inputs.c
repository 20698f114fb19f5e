/* Makes inputs as the machine reads them, and writes them into the test. A pointer gets an object
   of its own, as long as the code turns out to need, unless the code measures it against another.
 */
#include "assist/symbolic/assumption.h"
#include "assist/symbolic/machine.h"

enum { OBJECT_BYTES = 4096, OBJECT_ELEMENTS = 16, USUAL_DISTANCE = 8 };

static struct object *object_for(struct machine *m, struct input *pointer) {
  struct object *object = g_hash_table_lookup(m->named, pointer);
  if (object)
    return object;
  uint32_t type = m->program->types[pointer->place.type].target;
  bool is_function = m->program->types[type].kind == TYPE_KIND_FUNCTION;
  object = object_new(m, is_function ? OBJECT_FUNCTION : OBJECT_INPUT, type,
                      MAX(OBJECT_BYTES, OBJECT_ELEMENTS * stride_of(&m->program->types[type])));
  object->pointer = pointer;
  object->root = (struct input_place){ROOT_OBJECT, .index = pointer->variable->number};
  if (!is_function) {
    object->in_test = m->test->objects->len;
    g_array_append_val(m->test->objects, ((struct test_object){type, 1}));
  }
  g_hash_table_insert(m->named, pointer, object);
  return object;
}

static struct input *input_numbered(const struct machine *m, uint64_t number) {
  return number < m->pool->variables->len ? input_of(m->inputs, m->pool->variables->pdata[number])
                                          : NULL;
}

static formula pointer_value(struct machine *m, struct input *input, struct setting *setting) {
  struct formulas *pool = m->pool;
  struct input *owner = input_numbered(m, input->tie->value - 1);
  owner = owner && owner->is_pointer ? owner : NULL;
  struct object *object = object_for(m, owner ? owner : input);
  formula target = address_of(m, object);
  setting->bits = 0;
  if (owner && object->kind != OBJECT_FUNCTION) {
    uint64_t stride = stride_of(&m->program->types[object->type]);
    if (!need(m, f_with(pool, F_LESS, input->variable, object->size / stride)))
      return target;
    formula offset = f_with(pool, F_MULTIPLY, f_with(pool, F_SUBTRACT, input->variable, 1), stride);
    target = f_binary(pool, F_OFFSET, target, offset);
    setting->bits = input->variable->value ? f_evaluate(pool, offset) : 0;
    object->used = MAX(object->used, setting->bits);
  }
  if (input->variable->value)
    setting->kind = object->kind == OBJECT_FUNCTION ? VALUE_CALLBACK : VALUE_OBJECT;
  setting->object = object->in_test;
  return f_select(pool, f_with(pool, F_EQUAL, input->variable, 0),
                  f_constant(pool, input->width, 0), target);
}

formula take_input(struct machine *m, struct input_place place) {
  const struct program_type *type = &m->program->types[place.type];
  struct input *input = input_at(m->inputs, &place, m->call);
  formula value = input->variable;
  if (type->is_bool)
    value = f_resize(m->pool, f_resize(m->pool, value, 1, false), input->width, false);
  uint64_t bits = f_evaluate(m->pool, value);
  struct setting setting = {place, VALUE_BITS, 0,
                            type->is_signed ? (uint64_t)signed_value(bits, input->width) : bits};
  if (input->is_pointer)
    value = pointer_value(m, input, &setting);
  if (place.root == ROOT_OBJECT)
    setting.place.index = object_for(m, input_numbered(m, place.index))->in_test;
  if (!g_hash_table_add(m->set, input))
    return value;
  g_ptr_array_add(m->trace->inputs, input);
  bool is_implied = setting.kind == VALUE_BITS && setting.bits == 0 && !type->is_volatile &&
                    place.root == ROOT_OBJECT && place.occurrence == 0 &&
                    g_array_index(m->test->calls, struct test_call, m->call).repeats == 1;
  if (!is_implied)
    g_array_append_val(g_array_index(m->test->calls, struct test_call, m->call).settings, setting);
  return value;
}

formula take_next(struct machine *m, struct input_place place) {
  enum { MOST_OCCURRENCES = 256 };
  struct input *first = input_at(m->inputs, &place, m->call);
  place.occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(m->occurrences, first));
  g_hash_table_insert(m->occurrences, first, GUINT_TO_POINTER(place.occurrence + 1));
  m->has_failed |= place.occurrence >= MOST_OCCURRENCES;
  formula value = take_input(m, place);
  meet_assumptions(m, &place);
  return value;
}

void relate_pointers(struct machine *m, enum program_operator operation, formula left,
                     formula right) {
  struct object *a = object_at(m, left), *b = object_at(m, right);
  if (a == b || !a || !b || !a->pointer || !b->pointer || a->kind != b->kind)
    return;
  struct input *owner = (a->number < b->number ? a : b)->pointer;
  struct input *other = (a->number < b->number ? b : a)->pointer;
  if (operation == OPERATOR_EQ || operation == OPERATOR_NE) {
    if (other->tie->value == 0)
      decide(m, f_with(m->pool, F_EQUAL, other->tie, owner->variable->number + 1));
    return;
  }
  bool is_left_higher =
      operation != OPERATOR_LT && operation != OPERATOR_LE && operation != OPERATOR_GE;
  f_assign(m->pool, owner->tie, owner->variable->number + 1);
  f_assign(m->pool, other->tie, owner->variable->number + 1);
  f_assign(m->pool, (is_left_higher ? a : b)->pointer->variable, 1 + USUAL_DISTANCE);
  m->has_failed = m->must_restart = true;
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
