/* Writes a run's inputs as a test. Each object is as long as the run needed. */
#include "assist/symbolic/machine.h"

static bool is_nameable(struct machine *m, uint32_t type) {
  const struct program *program = m->program;
  if (!m->inputs->is_parameter_target)
    m->inputs->is_parameter_target = find_parameter_targets(program);
  return m->inputs->is_parameter_target[type];
}

/* One element more than was used ends a string that the real library reads further. */
static uint32_t listed(struct machine *m, struct test_case *test, struct object *object) {
  const struct program_type *types = m->program->types;
  if (object->in_test != NONE)
    return object->in_test;
  uint32_t declared = types[object->pointer->place.type].target;
  uint32_t type =
      object->type == declared || is_nameable(m, object->type) ? object->type : declared;
  if ((uint64_t)-object->low % stride_of(&types[type]) != 0 && m->inputs->byte != NONE)
    type = m->inputs->byte;
  uint64_t stride = stride_of(&types[type]), size = (uint64_t)(object->high - object->low);
  struct test_object added = {type, (uint32_t)MAX(1, (size + stride - 1) / stride + (stride == 1))};
  g_array_append_val(test->objects, added);
  return object->in_test = test->objects->len - 1;
}

/* A pointer that nothing looked at stays null, unless it is an argument. */
static bool needs_object(const struct input *input) {
  return input->is_pointer && input->variable->value &&
         (input->last_use || input->place.root == ROOT_PARAMETER);
}

static struct object *target_of(struct machine *m, struct input *pointer, int64_t *offset) {
  formula bytes;
  struct object *object = object_for(m, owner_of(m, pointer, &bytes));
  *offset = (int64_t)f_evaluate(m->pool, bytes);
  return object;
}

static void add_setting(struct machine *m, struct test_case *test, struct input *input) {
  const struct program_type *type = &m->program->types[input->place.type];
  struct test_call *call = call_at(test, input->call);
  uint64_t bits = input->is_pointer ? 0 : input->variable->value & (type->is_bool ? 1 : UINT64_MAX);
  struct setting setting = {input->place, VALUE_BITS, 0,
                            type->is_signed ? (uint64_t)signed_value(bits, input->width) : bits};
  bool is_allocation =
      input->place.root == ROOT_RESULT && !is_stub(m, (uint32_t)input->place.index);
  if (is_allocation && input->variable->value)
    return;
  if (needs_object(input)) {
    int64_t offset;
    struct object *object = target_of(m, input, &offset);
    setting.kind = object->kind == OBJECT_FUNCTION ? VALUE_CALLBACK : VALUE_OBJECT;
    setting.object = setting.kind == VALUE_OBJECT ? listed(m, test, object) : 0;
    setting.bits = (uint64_t)(offset - object->low);
  }
  if (input->place.root == ROOT_OBJECT) {
    if (setting.kind == VALUE_BITS && bits == 0 && !type->is_volatile && input->call == 0 &&
        call->repeats == 1)
      return;
    struct object *holder = object_for(m, input_numbered(m->inputs, input->place.index));
    setting.place.index = listed(m, test, holder);
    setting.place.bit -= (uint64_t)holder->low * 8;
  }
  g_array_append_val(call->settings, setting);
}

struct test_case *test_of_run(struct machine *m) {
  struct test_case *test = test_case_new(m->request->subject.function);
  struct sequence sequence = m->path->sequence;
  for (uint32_t c = 0; c < sequence.calls; c++)
    test_case_add_call(test);
  call_at(test, sequence.repeated)->repeats = sequence.repeats;
  for (guint i = 0; i < m->taken->len; i++) {
    int64_t offset;
    struct object *object =
        needs_object(m->taken->pdata[i]) ? target_of(m, m->taken->pdata[i], &offset) : NULL;
    if (object)
      object->high = MAX(object->high, offset);
  }
  for (guint i = 0; i < m->taken->len; i++)
    add_setting(m, test, m->taken->pdata[i]);
  m->pool->work += 5UL * m->taken->len;
  return test;
}
