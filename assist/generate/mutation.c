/* Fills inputs by their types. A pointer is mostly given a new object, which is filled in turn. */
#include "assist/generate/mutation.h"

#include <math.h>
#include <string.h>

#include "assist/generate/c_text.h"
#include "assist/generate/support/protocol.h"

enum { MAX_SETTINGS = 240, MAX_OBJECTS = 24, MAX_CALLS = 8, MAX_REPEATS = 1100, MAX_DEPTH = 3 };
enum { FILLED_ELEMENTS = 12, FILLED_RANK = 3, MAX_OCCURRENCE = 6, OBJECT_BYTES = 2048 };

struct mutation {
  const struct goal *goal;
  const struct program *program;
  const struct reach *reach;
  GRand *random;
  struct test_case *test;
  GArray *settings; /* of the call that is being changed */
};

static uint32_t below(const struct mutation *m, uint64_t limit) {
  return (uint32_t)g_rand_int_range(m->random, 0, (int32_t)CLAMP(limit, 1, INT32_MAX));
}

static bool one_in(const struct mutation *m, unsigned n) { return below(m, n) == 0; }

static uint64_t random_bits(const struct mutation *m) {
  uint64_t high = g_rand_int(m->random);
  return high << 32 | g_rand_int(m->random);
}

static uint64_t integer_constant(const struct mutation *m) {
  const GArray *integers = m->reach->integers;
  if (integers->len == 0)
    return 0;
  /* Those of the function itself come first. */
  return g_array_index(integers, uint64_t,
                       below(m, 1 + below(m, integers->len * 2UL)) % integers->len);
}

static uint64_t random_integer(const struct mutation *m, const struct program_type *type) {
  if (type->members.count > 0 && !one_in(m, 8))
    return (uint64_t)m->program->members[type->members.first + below(m, type->members.count)]
        .position;
  uint64_t top = UINT64_C(1) << (type->precision - 1);
  switch (below(m, 12)) {
  case 0:
    return 0;
  case 1:
    return 1;
  case 2:
  case 3:
    return below(m, 17);
  case 4:
    return (const uint64_t[]){top, top - 1, UINT64_MAX, UINT64_MAX - below(m, 16)}[below(m, 4)];
  case 5:
    return UINT64_C(1) << below(m, type->precision);
  case 6: {
    uint64_t bits = random_bits(m);
    return bits >> below(m, 64);
  }
  case 7:
    return random_bits(m);
  case 8: {
    uint64_t constant = integer_constant(m);
    return constant + below(m, 3) - 1;
  }
  default:
    return integer_constant(m);
  }
}

static uint64_t bits_of_float(const struct program_type *type, double value) {
  uint64_t bits = 0;
  float narrow = (float)value;
  memcpy(&bits, type->size == sizeof narrow ? (void *)&narrow : (void *)&value, type->size);
  return bits;
}

static uint64_t random_float(const struct mutation *m, const struct program_type *type) {
  static const double special[] = {0,     -0.0, 1,     -1,       0.5,       1e-40, 1e-310,
                                   1e-10, 1e10, 1e300, INFINITY, -INFINITY, NAN};
  const GArray *floats = m->reach->floats;
  double scale = (const double[]){1, 1, -1, 1.01, 0.99, 2}[below(m, 6)];
  unsigned choice = below(m, 7);
  if (choice == 0)
    return bits_of_float(type, special[below(m, G_N_ELEMENTS(special))]);
  if (choice == 1) { /* code that takes a float apart compares its high word */
    uint64_t sign = below(m, 2), high = integer_constant(m) | sign << 31;
    return type->size == sizeof(float) ? (uint32_t)high : high << 32;
  }
  if (choice == 2)
    return bits_of_float(type, scale * (double)(int64_t)integer_constant(m));
  if (choice <= 4 && floats->len > 0)
    return bits_of_float(type, scale * g_array_index(floats, double, below(m, floats->len)));
  return bits_of_float(type, scale * ((double)below(m, 801) - 400) / 4);
}

static bool is_same_root(const struct input_place *a, const struct input_place *b) {
  return a->root == b->root && a->index == b->index && a->argument == b->argument &&
         a->occurrence == b->occurrence;
}

/* Replaces whatever the setting overlaps, as another member of a union does. */
static void put(const struct mutation *m, struct setting setting) {
  uint64_t end = setting.place.bit + place_width(m->program, &setting.place);
  for (unsigned s = m->settings->len; s-- > 0;) {
    const struct input_place *old = &g_array_index(m->settings, struct setting, s).place;
    if (is_same_root(old, &setting.place) && old->bit < end &&
        setting.place.bit < old->bit + place_width(m->program, old))
      g_array_remove_index(m->settings, s);
  }
  if (m->settings->len < MAX_SETTINGS)
    g_array_append_val(m->settings, setting);
}

static void put_number(const struct mutation *m, struct input_place place, uint64_t bits) {
  const struct program_type *type = &m->program->types[place.type];
  uint64_t fitted = type->kind == TYPE_KIND_INTEGER ? fit_integer(type, bits)
                    : type->size == sizeof(float)   ? (uint32_t)bits
                                                    : bits;
  put(m, (struct setting){.place = place, .bits = fitted});
}

static void fill(const struct mutation *m, struct input_place place, unsigned depth);

static uint64_t element_size(const struct mutation *m, uint32_t type) {
  return object_size(m->program, (struct test_object){type, 1});
}

static bool is_character(const struct mutation *m, uint32_t type) {
  const struct program_type *t = &m->program->types[type];
  return t->kind == TYPE_KIND_INTEGER && t->size == 1 && !t->is_bool;
}

/* The last of many characters stays zero, so that they are a string. */
static void fill_elements(const struct mutation *m, struct input_place first, uint64_t count,
                          unsigned depth) {
  const GPtrArray *strings = m->reach->strings;
  bool is_text = is_character(m, first.type) && count > 1;
  const char *word =
      is_text && strings->len > 0 && one_in(m, 2) ? strings->pdata[below(m, strings->len)] : NULL;
  uint64_t filled = word                      ? strlen(word)
                    : is_text || one_in(m, 3) ? below(m, FILLED_ELEMENTS + 1)
                                              : FILLED_ELEMENTS;
  if (m->program->types[first.type].kind != TYPE_KIND_INTEGER)
    filled = CLAMP(filled, 1, 4);
  struct input_place place = first;
  for (uint64_t i = 0; i < MIN(filled, count - is_text); i++) {
    place.bit = first.bit + i * element_size(m, first.type) * 8;
    if (word)
      put_number(m, place, (uint64_t)word[i]);
    else
      fill(m, place, depth);
  }
}

static bool point_at_known_object(const struct mutation *m, struct setting *setting,
                                  uint32_t target) {
  uint32_t index = below(m, m->test->objects->len);
  if (index >= m->test->objects->len)
    return false;
  struct test_object object = g_array_index(m->test->objects, struct test_object, index);
  const struct program_type *a = &m->program->types[object.type], *b = &m->program->types[target];
  if (a->kind != b->kind || a->size != b->size || a->members.first != b->members.first)
    return false;
  setting->object = index;
  setting->bits = one_in(m, 2) ? 0 : below(m, MIN(object.count, 16)) * element_size(m, target);
  return true;
}

static void fill_pointer(const struct mutation *m, struct input_place place, unsigned depth) {
  uint32_t target = m->program->types[place.type].target;
  struct setting setting = {.place = place};
  if (one_in(m, depth == 0 ? 12 : 6) || depth > MAX_DEPTH) {
    put(m, setting);
    return;
  }
  bool is_function = m->program->types[target].kind == TYPE_KIND_FUNCTION;
  setting.kind = is_function ? VALUE_CALLBACK : VALUE_OBJECT;
  if (is_function || (one_in(m, 4) && point_at_known_object(m, &setting, target))) {
    put(m, setting);
    return;
  }
  const GArray *pointees = m->reach->pointees;
  if (m->program->types[target].kind == TYPE_KIND_VOID && pointees->len > 0 && !one_in(m, 4))
    target = g_array_index(pointees, uint32_t, below(m, pointees->len));
  uint64_t size = MAX(element_size(m, target), 1);
  uint32_t count = size > 8 ? (const uint32_t[]){1, 1, 2, 8}[below(m, 4)]
                            : (const uint32_t[]){4, 16, 64, 64, 300}[below(m, 5)];
  if (m->test->objects->len >= MAX_OBJECTS)
    return;
  struct test_object object = {target, (uint32_t)CLAMP(OBJECT_BYTES / size, 1, count)};
  setting.object = m->test->objects->len;
  g_array_append_val(m->test->objects, object);
  put(m, setting);
  fill_elements(m,
                (struct input_place){.root = ROOT_OBJECT, .index = setting.object, .type = target},
                size > 8 ? MIN(object.count, 2) : object.count, depth + 1);
}

static struct input_place member_place(const struct mutation *m, struct input_place place,
                                       uint32_t member) {
  place.type = m->program->members[member].type;
  place.bit += (uint64_t)m->program->members[member].position;
  place.is_bit_field = m->program->members[member].is_bit_field;
  return place;
}

static uint64_t element_count(const struct mutation *m, const struct input_place *array) {
  const struct program_type *type = &m->program->types[array->type];
  uint64_t size = type->size != SIZE_UNKNOWN                      ? type->size
                  : array->root == ROOT_GLOBAL && array->bit == 0 ? UNSIZED_ARRAY_BYTES
                                                                  : 0;
  return size / MAX(element_size(m, type->target), 1);
}

static bool has_members(const struct program_type *type) {
  return type->kind == TYPE_KIND_STRUCT || type->kind == TYPE_KIND_UNION;
}

static void fill(const struct mutation *m, struct input_place place, unsigned depth) {
  const struct program_type *type = &m->program->types[place.type];
  if (is_settable_type(type) && type->kind == TYPE_KIND_POINTER) {
    fill_pointer(m, place, depth);
  } else if (is_settable_type(type)) {
    put_number(m, place,
               type->kind == TYPE_KIND_FLOAT ? random_float(m, type) : random_integer(m, type));
  } else if (type->kind == TYPE_KIND_ARRAY) {
    uint64_t count = element_count(m, &place);
    place.type = type->target;
    fill_elements(m, place, count, depth);
  } else if (type->kind == TYPE_KIND_VOID && place.root == ROOT_OBJECT &&
             m->goal->reach->byte != NONE) {
    place.type = m->goal->reach->byte;
    put_number(m, place, random_integer(m, &m->program->types[place.type]));
  }
  for (uint32_t i = 0; has_members(type) && i < type->members.count; i++) {
    unsigned rank = m->reach->member_rank[type->members.first + i];
    if (rank > 0 && rank <= FILLED_RANK && one_in(m, rank) &&
        m->settings->len < MAX_SETTINGS * 2 / 3)
      fill(m, member_place(m, place, type->members.first + i), depth);
  }
}

/* Goes down to one member or element, preferring members that the nearest code uses. */
static struct input_place random_part(const struct mutation *m, struct input_place place) {
  const struct program_type *type = &m->program->types[place.type];
  if (type->kind == TYPE_KIND_ARRAY && element_count(m, &place) > 0 && !one_in(m, 8)) {
    place.bit += below(m, element_count(m, &place)) * element_size(m, type->target) * 8;
    place.type = type->target;
    return random_part(m, place);
  }
  uint32_t chosen = NONE, total = 0;
  for (uint32_t i = 0; has_members(type) && i < type->members.count; i++) {
    unsigned rank = m->reach->member_rank[type->members.first + i];
    unsigned weight = rank == 0 ? 0 : MAX(64U >> MIN(2 * rank, 8), 1);
    total += weight;
    if (weight > 0 && below(m, total) < weight)
      chosen = type->members.first + i;
  }
  return chosen == NONE ? place : random_part(m, member_place(m, place, chosen));
}

static struct input_place parameter_place(const struct mutation *m, uint32_t index) {
  return (struct input_place){
      .root = ROOT_PARAMETER, .index = index, .type = parameter_of(m->goal, index)->type};
}

static bool is_answer(const struct input_place *place) {
  return place->root == ROOT_RESULT || place->root == ROOT_OUTPUT;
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
    put_number(m, setting.place, setting.bits + below(m, 9) - 4);
  else if (choice == 4)
    put_number(m, setting.place, setting.bits ^ UINT64_C(1) << below(m, type->precision));
  else if (m->program->types[other.place.type].kind == type->kind)
    put_number(m, setting.place, other.bits + below(m, 3) - 1);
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
    put_number(m, chosen.place, bits + nudge);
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
    else if (choice < 6 || !comparisons || comparisons->len == 0)
      change_setting(&m);
    else
      meet_comparison(&m, comparisons);
  }
  drop_unused_objects(m.test);
  return m.test;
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
