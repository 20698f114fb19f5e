/* Makes up tests, and changes earlier ones. */
#include "assist/generate/mutation.h"

#include <string.h>

#include "assist/generate/filling.h"
#include "assist/generate/support/protocol.h"

enum {
  MAX_CALLS = 8,
  MAX_REPEATS = 1100,
  MAX_OCCURRENCE = 6,
  LONGEST_RUN = 32,
  LONGEST_OBJECT = 1024
};

static struct input_place parameter_place(const struct mutation *m, uint32_t index) {
  return (struct input_place){
      .root = ROOT_PARAMETER, .index = index, .type = parameter_of(m->goal, index)->type};
}

static bool can_set(const struct mutation *m, const struct input_place *root) {
  return root->root != ROOT_REGISTER || !m->goal->bench->generation->runner;
}

static void change_any_input(const struct mutation *m) {
  const GArray *roots = m->reach->roots, *objects = m->test->objects;
  uint32_t near_roots = MIN(roots->len, 40),
           choice = below(m, parameter_count(m->goal) + objects->len * 2UL + near_roots);
  struct input_place place;
  if (choice < parameter_count(m->goal)) {
    place = parameter_place(m, choice);
  } else if ((choice -= parameter_count(m->goal)) < objects->len * 2) {
    struct test_object object = g_array_index(objects, struct test_object, choice / 2);
    uint64_t element = below(m, 1 + below(m, object.count - (object.count > 1)));
    place = (struct input_place){.root = ROOT_OBJECT,
                                 .index = choice / 2,
                                 .bit = element * element_size(m, object.type) * 8,
                                 .type = object.type};
  } else if (roots->len > 0) {
    place =
        g_array_index(roots, struct input_root, below(m, one_in(m, 8) ? roots->len : near_roots))
            .place;
    place.occurrence = is_answer(&place) ? below(m, 1 + below(m, MAX_OCCURRENCE)) : 0;
  } else {
    return;
  }
  if (can_set(m, &place))
    fill(m, random_part(m, place), 1);
}

static void change_setting(const struct mutation *m) {
  struct setting setting = g_array_index(m->settings, struct setting, below(m, m->settings->len));
  const struct program_type *type = &m->program->types[setting.place.type];
  struct setting other = g_array_index(m->settings, struct setting, below(m, m->settings->len));
  unsigned choice = type->kind == TYPE_KIND_POINTER ? 0 : below(m, 6);
  if (choice <= 2)
    fill(m, setting.place, 1);
  else if (choice == 3)
    set_number(m, setting.place, setting.bits + below(m, 9) - 4);
  else if (choice == 4)
    set_number(m, setting.place, setting.bits ^ UINT64_C(1) << below(m, type->precision));
  else if (m->program->types[other.place.type].kind == type->kind)
    set_number(m, setting.place, other.bits + below(m, 3) - 1);
}

/* After an element of an array of numbers, writes more like it, or one of the code's strings. */
static void continue_array(const struct mutation *m) {
  struct setting setting = g_array_index(m->settings, struct setting, below(m, m->settings->len));
  if (setting.place.root != ROOT_OBJECT)
    return;
  struct test_object *object =
      &g_array_index(m->test->objects, struct test_object, setting.place.index);
  uint64_t bits = element_size(m, setting.place.type) * 8;
  if (m->program->types[setting.place.type].kind == TYPE_KIND_POINTER ||
      bits != element_size(m, object->type) * 8)
    return;
  const GPtrArray *strings = m->reach->strings;
  const char *word = is_character(m, setting.place.type) && strings->len > 0 && one_in(m, 2)
                         ? strings->pdata[below(m, strings->len)]
                         : NULL;
  uint64_t count = word ? strlen(word) : 1 + below(m, LONGEST_RUN);
  uint64_t end = setting.place.bit / bits + count + 2;
  if (end > LONGEST_OBJECT)
    return;
  object->count = MAX(object->count, (uint32_t)end);
  for (uint64_t i = 0; i < count; i++) {
    setting.place.bit += bits;
    set_number(m, setting.place, word ? (uint64_t)word[i] : setting.bits);
  }
}

/* Gives an input that holds one operand of a comparison the other; else moves any by their gap. */
static void meet_comparison(const struct mutation *m, const GArray *comparisons) {
  struct gen_record met = g_array_index(comparisons, struct gen_record, below(m, comparisons->len));
  uint64_t nudge = (uint64_t)below(m, 4) % 3 + 1, matches = 0, bits = 0;
  nudge = nudge == 1 ? 0 : nudge == 2 ? 1 : UINT64_MAX;
  struct setting chosen = g_array_index(m->settings, struct setting, below(m, m->settings->len));
  bits = chosen.bits + (one_in(m, 2) ? met.a - met.b : met.b - met.a);
  for (unsigned s = 0; s < m->settings->len; s++) {
    const struct setting *setting = &g_array_index(m->settings, struct setting, s);
    uint32_t held = (uint32_t)setting->bits ^ (uint32_t)met.a,
             held_b = (uint32_t)(setting->bits ^ met.b);
    if (m->program->types[setting->place.type].size < 4 && (int64_t)setting->bits < 0)
      held &= UINT16_MAX, held_b &= UINT16_MAX;
    if ((held == 0 || held_b == 0) && one_in(m, (unsigned)++matches)) {
      chosen = *setting;
      bits = held == 0 ? met.b : met.a;
    }
  }
  if (m->program->types[chosen.place.type].kind != TYPE_KIND_POINTER)
    set_number(m, chosen.place, bits + nudge);
}

/* State in static locals is reached by calling again. */
static void change_sequence(struct mutation *m) {
  GArray *calls = m->test->calls;
  struct test_call *call = call_at(m->test, below(m, calls->len));
  if (one_in(m, 3)) {
    uint64_t wanted = one_in(m, 2) ? integer_constant(m) : below(m, 8);
    wanted += below(m, 3);
    call->repeats = wanted >= 1 && wanted <= MAX_REPEATS ? (uint32_t)wanted : 2;
  } else if (calls->len < MAX_CALLS) {
    const GArray *copied = call->settings;
    m->settings = test_case_add_call(m->test);
    g_array_append_vals(m->settings, copied->data, copied->len);
  }
}

static struct mutation mutation_of(const struct goal *goal, GRand *random, struct test_case *test) {
  return (struct mutation){goal, goal->bench->program, goal->reach, random, test, NULL};
}

struct test_case *random_test(const struct goal *goal, GRand *random) {
  struct mutation m = mutation_of(goal, random, test_case_new(goal->function));
  m.settings = test_case_add_call(m.test);
  for (uint32_t p = 0; p < parameter_count(goal); p++)
    fill(&m, parameter_place(&m, p), 0);
  for (unsigned r = 0; r < m.reach->roots->len; r++) {
    struct input_root root = g_array_index(m.reach->roots, struct input_root, r);
    unsigned count = is_answer(&root.place) ? 1 + below(&m, 3) : 1;
    if (root.depth < FILLED_RANK && one_in(&m, root.depth + 1) && can_set(&m, &root.place))
      for (; root.place.occurrence < count; root.place.occurrence++)
        fill(&m, root.place, 1);
  }
  drop_unused_objects(m.test);
  return m.test;
}

struct test_case *mutated_test(const struct goal *goal, GRand *random, const struct test_case *test,
                               const GArray *comparisons) {
  struct mutation m = mutation_of(goal, random, test_case_copy(test));
  unsigned calls = test->calls->len;
  m.settings = call_at(m.test, one_in(&m, 3) ? below(&m, calls) : calls - 1)->settings;
  if (m.reach->has_static_locals && one_in(&m, 3))
    change_sequence(&m);
  for (unsigned n = 1 + below(&m, 1 + below(&m, 4)); n > 0; n--) {
    unsigned choice = m.settings->len > 0 ? below(&m, 10) : 0;
    if (choice < 3)
      change_any_input(&m);
    else if (choice == 3 && one_in(&m, 2))
      continue_array(&m);
    else if (choice < 6 || !comparisons || comparisons->len == 0)
      change_setting(&m);
    else
      meet_comparison(&m, comparisons);
  }
  drop_unused_objects(m.test);
  return m.test;
}
