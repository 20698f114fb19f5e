/* Chooses the outputs to watch, and writes the steps. The harness's objects are the test's, then
   the function's result, and then its parameters. */
#include "assist/generate/encoding.h"

#include "assist/generate/c_text.h"
#include "assist/generate/support/generated.h"

enum { WATCHED_ELEMENTS = 8, MAX_OBJECT_SIZE = 1 << 22 };

struct encoding {
  const struct goal *goal;
  const struct program *program;
  const struct test_case *test;
  GArray *steps, *outputs;
};

static void add_step(const struct encoding *e, struct gen_step step) {
  g_array_append_val(e->steps, step);
}

static struct gen_step step_at(const struct encoding *e, enum gen_action action,
                               const struct input_place *place) {
  struct gen_step step = {.action = action,
                          .root = GEN_BASE_STUB,
                          .argument = place->root == ROOT_OUTPUT ? place->argument : GEN_RESULT,
                          .occurrence = place->occurrence,
                          .width = place_width(e->program, place),
                          .index = place->index,
                          .bit = place->bit};
  if (place->root == ROOT_PARAMETER)
    step.index += e->test->objects->len + 1;
  if (place->root == ROOT_CALLBACK)
    step.index = callback_number(e->program, (uint32_t)place->index);
  if (place->root == ROOT_PARAMETER || place->root == ROOT_OBJECT)
    step.root = GEN_BASE_OBJECT;
  if (place->root == ROOT_GLOBAL || place->root == ROOT_REGISTER)
    step.root = place->root == ROOT_GLOBAL ? GEN_BASE_SYMBOL : GEN_BASE_FIXED;
  return step;
}

/* Addresses differ from build to build, so only a result is watched for being null. */
static void watch(const struct encoding *e, struct input_place place, bool is_result) {
  const struct program *program = e->program;
  const struct program_type *type = &program->types[place.type];
  if (e->outputs->len == GEN_MAX_WATCHES)
    return;
  if (is_settable_type(type) && (type->kind != TYPE_KIND_POINTER || is_result)) {
    g_array_append_vals(e->outputs, &(struct output){.place = place, .is_result = is_result}, 1);
    add_step(e, step_at(e, GEN_STEP_WATCH, &place));
  }
  struct input_place part = place;
  for (uint32_t m = 0; type->kind == TYPE_KIND_STRUCT && m < type->members.count; m++) {
    const struct program_member *member = &program->members[type->members.first + m];
    part.type = member->type;
    part.bit = place.bit + (uint64_t)member->position;
    part.is_bit_field = member->is_bit_field;
    if (e->goal->reach->member_rank[type->members.first + m])
      watch(e, part, is_result);
  }
  if (type->kind != TYPE_KIND_ARRAY || type->size == SIZE_UNKNOWN)
    return;
  uint64_t size = program->types[type->target].size;
  part.type = type->target;
  for (uint64_t i = 0; i < WATCHED_ELEMENTS && i * size < type->size; i++) {
    part.bit = place.bit + i * size * 8;
    watch(e, part, is_result);
  }
}

static void add_watches(const struct encoding *e) {
  const struct program *program = e->program;
  const struct reach *reach = e->goal->reach;
  uint32_t result = signature_of(e->goal)->target;
  g_autofree char *spelled = spell_type(program, result);
  if (spelled)
    watch(e,
          (struct input_place){.root = ROOT_OBJECT, .index = e->test->objects->len, .type = result},
          true);
  for (unsigned w = 0; w < reach->written->len; w++) {
    uint32_t symbol = g_array_index(reach->written, uint32_t, w);
    watch(e,
          (struct input_place){
              .root = ROOT_GLOBAL, .index = symbol, .type = program->symbols[symbol].type},
          false);
  }
  for (unsigned o = 0; o < e->test->objects->len; o++) {
    struct test_object object = g_array_index(e->test->objects, struct test_object, o);
    uint64_t size = program->types[object.type].size;
    for (uint64_t i = 0; size != SIZE_UNKNOWN && i < MIN(object.count, WATCHED_ELEMENTS); i++)
      watch(e,
            (struct input_place){
                .root = ROOT_OBJECT, .index = o, .bit = i * size * 8, .type = object.type},
            false);
  }
}

static bool is_reached_global(const struct encoding *e, uint64_t symbol) {
  const GArray *roots = e->goal->reach->roots;
  for (unsigned r = 0; r < roots->len; r++) {
    const struct input_place *root = &g_array_index(roots, struct input_root, r).place;
    if (root->root == ROOT_GLOBAL && root->index == symbol)
      return true;
  }
  return false;
}

static bool add_setting(const struct encoding *e, const struct setting *setting) {
  const struct input_place *place = &setting->place;
  if (!is_settable_type(&e->program->types[place->type]) ||
      (place->root == ROOT_GLOBAL && !is_reached_global(e, place->index)))
    return false;
  struct gen_step step = step_at(e, GEN_STEP_SET, place);
  step.bits = setting->kind == VALUE_CALLBACK ? 0 : setting->bits;
  step.base = setting->kind == VALUE_OBJECT     ? GEN_BASE_OBJECT
              : setting->kind == VALUE_CALLBACK ? GEN_BASE_SYMBOL
                                                : GEN_BASE_NONE;
  step.object = setting->kind == VALUE_CALLBACK
                    ? callback_number(e->program, e->program->types[place->type].target)
                    : setting->object;
  add_step(e, step);
  return true;
}

static bool add_object(const struct encoding *e, uint64_t size) {
  add_step(e, (struct gen_step){.action = GEN_STEP_OBJECT, .bits = size});
  return size <= MAX_OBJECT_SIZE;
}

static bool add_memory(const struct encoding *e) {
  const struct program *program = e->program;
  bool fits = e->test->objects->len + parameter_count(e->goal) < GEN_MAX_OBJECTS;
  for (unsigned o = 0; o < e->test->objects->len; o++)
    fits &=
        add_object(e, object_size(program, g_array_index(e->test->objects, struct test_object, o)));
  add_object(e, object_size(program, (struct test_object){signature_of(e->goal)->target, 1}));
  for (uint32_t p = 0; p < parameter_count(e->goal); p++)
    fits &= add_object(e, program->types[parameter_of(e->goal, p)->type].size);
  const GArray *roots = e->goal->reach->roots;
  for (unsigned r = 0; r < roots->len; r++) {
    const struct input_place *root = &g_array_index(roots, struct input_root, r).place;
    if (root->root == ROOT_REGISTER)
      add_step(e, (struct gen_step){.action = GEN_STEP_MAP,
                                    .index = root->index,
                                    .bits = program->types[root->type].size});
  }
  return fits;
}

/* The function's own probes; and the joint ones and vector sets, which come after all others. */
static void add_hits(const struct encoding *e) {
  const struct unit *unit = e->goal->bench->harness;
  const struct function *function = e->goal->in_harness;
  uint32_t rest = unit->joint_count > 0 ? unit->joints[0].joint : unit->probe_count;
  add_step(e, (struct gen_step){GEN_STEP_HITS, .index = function->first_probe,
                                .bits = function->probe_count});
  add_step(e, (struct gen_step){GEN_STEP_HITS, .index = rest,
                                .bits = unit->probe_count + unit->set_size - rest});
}

bool encode_test(GArray *steps, GArray *outputs, const struct goal *goal,
                 const struct test_case *test, struct manner manner) {
  const struct encoding e = {goal, goal->bench->program, test, steps, outputs};
  unsigned first = steps->len;
  add_step(&e, (struct gen_step){GEN_STEP_BEGIN, .argument = manner.is_alone,
                                 .index = manner.layout, .bits = manner.fill});
  add_hits(&e);
  bool fits = add_memory(&e);
  if (manner.is_watched)
    add_watches(&e);
  for (unsigned c = 0; c < test->calls->len; c++) {
    const struct test_call *call = &g_array_index(test->calls, struct test_call, c);
    add_step(&e, (struct gen_step){.action = GEN_STEP_CALL,
                                   .index = goal->function,
                                   .object = test->objects->len,
                                   .argument = parameter_count(goal),
                                   .bits = call->repeats});
    for (unsigned s = 0; s < call->settings->len; s++)
      fits &= add_setting(&e, &g_array_index(call->settings, struct setting, s));
  }
  add_step(&e, (struct gen_step){.action = GEN_STEP_END});
  fits &= steps->len - first <= GEN_MAX_STEPS;
  if (!fits)
    g_array_set_size(steps, first);
  return fits;
}
