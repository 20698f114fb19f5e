/* Fills inputs by their types. A pointer is mostly given a new object, which is filled in turn. */
#include "assist/generate/filling.h"

#include <math.h>
#include <string.h>

#include "assist/generate/c_text.h"

enum { MAX_SETTINGS = 600, FILLED_SETTINGS = 160, MAX_OBJECTS = 64, MAX_DEPTH = 3 };
enum { FILLED_ELEMENTS = 12, OBJECT_BYTES = 2048 };

static uint64_t random_bits(const struct mutation *m) {
  uint64_t high = g_rand_int(m->random);
  return high << 32 | g_rand_int(m->random);
}

uint64_t integer_constant(const struct mutation *m) {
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

void set_number(const struct mutation *m, struct input_place place, uint64_t bits) {
  const struct program_type *type = &m->program->types[place.type];
  uint64_t fitted = type->kind == TYPE_KIND_INTEGER ? fit_integer(type, bits)
                    : type->size == sizeof(float)   ? (uint32_t)bits
                                                    : bits;
  put(m, (struct setting){.place = place, .bits = fitted});
}

uint64_t element_size(const struct mutation *m, uint32_t type) {
  return object_size(m->program, (struct test_object){type, 1});
}

bool is_character(const struct mutation *m, uint32_t type) {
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
      set_number(m, place, (uint64_t)word[i]);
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

void fill(const struct mutation *m, struct input_place place, unsigned depth) {
  const struct program_type *type = &m->program->types[place.type];
  if (is_settable_type(type) && type->kind == TYPE_KIND_POINTER) {
    fill_pointer(m, place, depth);
  } else if (is_settable_type(type)) {
    set_number(m, place,
               type->kind == TYPE_KIND_FLOAT ? random_float(m, type) : random_integer(m, type));
  } else if (type->kind == TYPE_KIND_ARRAY) {
    uint64_t count = element_count(m, &place);
    place.type = type->target;
    fill_elements(m, place, count, depth);
  } else if (type->kind == TYPE_KIND_VOID && place.root == ROOT_OBJECT &&
             m->goal->reach->byte != NONE) {
    place.type = m->goal->reach->byte;
    set_number(m, place, random_integer(m, &m->program->types[place.type]));
  }
  for (uint32_t i = 0; has_members(type) && i < type->members.count; i++) {
    unsigned rank = m->reach->member_rank[type->members.first + i];
    if (rank > 0 && rank <= FILLED_RANK && one_in(m, rank) && m->settings->len < FILLED_SETTINGS)
      fill(m, member_place(m, place, type->members.first + i), depth);
  }
}

struct input_place random_part(const struct mutation *m, struct input_place place) {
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
