/* Makes, copies and frees test cases. */
#include "assist/symbolic/test_case.h"

static void clear_call(void *call) { g_array_unref(((struct test_call *)call)->settings); }

struct test_case *test_case_new(uint32_t function) {
  struct test_case *test = g_new(struct test_case, 1);
  *test = (struct test_case){function, g_array_new(false, false, sizeof(struct test_object)),
                             g_array_new(false, false, sizeof(struct test_call))};
  g_array_set_clear_func(test->calls, clear_call);
  return test;
}

GArray *test_case_add_call(struct test_case *test) {
  struct test_call call = {g_array_new(false, false, sizeof(struct setting)), 1};
  g_array_append_val(test->calls, call);
  return call.settings;
}

struct test_case *test_case_copy(const struct test_case *test) {
  struct test_case *copy = test_case_new(test->function);
  g_array_append_vals(copy->objects, test->objects->data, test->objects->len);
  for (guint c = 0; c < test->calls->len; c++) {
    struct test_call call = g_array_index(test->calls, struct test_call, c);
    call.settings = g_array_copy(call.settings);
    g_array_append_val(copy->calls, call);
  }
  return copy;
}

void test_case_free(struct test_case *test) {
  if (!test)
    return;
  g_array_unref(test->objects);
  g_array_unref(test->calls);
  g_free(test);
}

uint32_t root_type(const struct program *program, const struct test_case *test,
                   const struct input_place *place) {
  const struct program_type *types = program->types;
  switch (place->root) {
  case ROOT_PARAMETER:
    return program->symbols[program->functions[test->function].parameters.first + place->index]
        .type;
  case ROOT_GLOBAL:
    return program->symbols[place->index].type;
  case ROOT_OBJECT:
    return g_array_index(test->objects, struct test_object, place->index).type;
  case ROOT_RESULT:
    return types[program->symbols[place->index].type].target;
  case ROOT_OUTPUT: {
    struct items parameters =
        types[place->index < program->symbols_count ? program->symbols[place->index].type
                                                    : place->index - program->symbols_count]
            .members;
    return place->argument < parameters.count
               ? types[program->members[parameters.first + place->argument].type].target
               : place->type;
  }
  case ROOT_CALLBACK:
    return types[place->index].target;
  default:
    return place->type;
  }
}

static bool mark_used_objects(const struct test_case *test, bool *is_used) {
  bool has_grown = false;
  for (unsigned c = 0; c < test->calls->len; c++)
    for (unsigned s = 0; s < call_at(test, c)->settings->len; s++) {
      const struct setting *setting = &g_array_index(call_at(test, c)->settings, struct setting, s);
      if (setting->kind == VALUE_OBJECT && !is_used[setting->object] &&
          (setting->place.root != ROOT_OBJECT || is_used[setting->place.index]))
        has_grown = is_used[setting->object] = true;
    }
  return has_grown;
}

void drop_unused_objects(struct test_case *test) {
  g_autofree bool *is_used = g_new0(bool, test->objects->len + 1UL);
  g_autofree uint32_t *numbers = g_new0(uint32_t, test->objects->len + 1UL);
  while (mark_used_objects(test, is_used))
    continue;
  for (unsigned o = 0; o < test->objects->len; o++)
    numbers[o + 1] = numbers[o] + is_used[o];
  for (unsigned o = test->objects->len; o-- > 0;)
    if (!is_used[o])
      g_array_remove_index(test->objects, o);
  for (unsigned c = 0; c < test->calls->len; c++) {
    GArray *settings = call_at(test, c)->settings;
    for (unsigned s = settings->len; s-- > 0;) {
      struct setting *setting = &g_array_index(settings, struct setting, s);
      if (setting->kind == VALUE_OBJECT)
        setting->object = numbers[setting->object];
      if (setting->place.root == ROOT_OBJECT && !is_used[setting->place.index])
        g_array_remove_index(settings, s);
      else if (setting->place.root == ROOT_OBJECT)
        setting->place.index = numbers[setting->place.index];
    }
  }
}
