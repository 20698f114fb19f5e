/* Evaluates an assumption: to a formula, and through that for a test case. */
#include "assist/symbolic/assumption.h"
#include "assist/symbolic/inputs.h"
#include "assist/symbolic/operations.h"

const char *assumption_text(const struct assumption *assumption) { return assumption->text; }

static const struct program_type number_types[] = {
    [NUMBER_SIGNED] = {TYPE_KIND_INTEGER, .size = 8, .precision = 64, .is_signed = true},
    [NUMBER_UNSIGNED] = {TYPE_KIND_INTEGER, .size = 8, .precision = 64},
    [NUMBER_DOUBLE] = {TYPE_KIND_FLOAT, .size = 8, .precision = 64},
    [NUMBER_POINTER] = {TYPE_KIND_INTEGER, .size = 8, .precision = 64}};

struct evaluation {
  const struct program *program;
  struct formulas *pool;
  uint32_t occurrence;
  place_reader *read;
  void *data;
};

static struct operand converted(const struct evaluation *e, struct operand from,
                                enum number_kind kind) {
  const struct program_type *type = &number_types[kind];
  const struct operand operands[3] = {from};
  enum program_operator operation =
      type->kind == TYPE_KIND_FLOAT && from.type->kind != TYPE_KIND_FLOAT ? OPERATOR_TO_FLOAT
                                                                          : OPERATOR_CONVERT;
  return (struct operand){operate(e->pool, e->program, operation, type, operands).value, type};
}

static struct operand read_input(const struct evaluation *e, const struct clause *clause) {
  g_autoptr(GArray) places = g_array_copy(clause->places);
  struct input_place *last = &g_array_index(places, struct input_place, places->len - 1);
  last->occurrence = clause->repeats ? e->occurrence : 0;
  const struct program_type *type = &e->program->types[last->type];
  formula bits = e->read((struct input_place *)places->data, places->len, e->data);
  return (struct operand){f_resize(e->pool, bits, value_width(type), false), type};
}

static struct operand evaluate(const struct evaluation *e, const struct clause *clause) {
  const struct program_type *type = &number_types[clause->kind];
  if (clause->places)
    return converted(e, read_input(e, clause), clause->kind);
  if (!clause->left)
    return (struct operand){f_constant(e->pool, 64, clause->bits), type};
  enum number_kind common = MAX(clause->left->kind, clause->right->kind);
  struct operand operands[3] = {converted(e, evaluate(e, clause->left), common)};
  operands[1] = converted(e, evaluate(e, clause->right), common);
  return (struct operand){operate(e->pool, e->program, clause->operation, type, operands).value,
                          type};
}

formula assumption_truth(const struct assumption *assumption, struct formulas *pool,
                         uint32_t occurrence, place_reader *read, void *data) {
  struct evaluation e = {assumption->program, pool, occurrence, read, data};
  return f_nonzero(pool, evaluate(&e, assumption->whole).value);
}

bool assumption_repeats_for(const struct assumption *assumption, const struct input_place *place) {
  if (!assumption->repeated)
    return false;
  const GArray *places = assumption->repeated->places;
  const struct input_place *last = &g_array_index(places, struct input_place, places->len - 1);
  return last->root == place->root && last->bit == place->bit &&
         (last->root == ROOT_OBJECT || last->index == place->index);
}

struct test_reader {
  const struct program *program;
  struct formulas *pool;
  const struct test_case *test;
  uint32_t call;
};

static const struct setting *setting_at(const struct test_reader *reader,
                                        const struct input_place *place) {
  const GArray *settings =
      g_array_index(reader->test->calls, struct test_call, reader->call).settings;
  const struct setting *found = NULL;
  for (guint s = 0; s < settings->len; s++) {
    const struct input_place *set = &g_array_index(settings, struct setting, s).place;
    /* A volatile keeps its value until a later read is given another. */
    if (set->root == place->root && set->index == place->index && set->bit == place->bit &&
        (set->occurrence == place->occurrence ||
         (place->root != ROOT_RESULT && set->occurrence < place->occurrence)) &&
        (!found || found->place.occurrence <= set->occurrence))
      found = &g_array_index(settings, struct setting, s);
  }
  return found;
}

static formula read_from_test(const struct input_place *places, uint32_t count, void *data) {
  const struct test_reader *reader = data;
  uint32_t width = place_width(reader->program, &places[count - 1]), other;
  const struct setting *setting = setting_at(reader, places);
  uint64_t bits = 0;
  if (!setting && count == 1 && places->root == ROOT_GLOBAL &&
      !initial_bits(reader->program, reader->program->symbols[places->index].initial, places->bit,
                    width, &bits, &other))
    bits = 1;
  for (uint32_t p = 1; setting && p < count; p++) {
    struct input_place place = places[p];
    place.index = setting->object;
    place.bit += setting->bits * 8;
    setting = setting->kind == VALUE_OBJECT ? setting_at(reader, &place) : NULL;
  }
  if (setting)
    bits = setting->kind == VALUE_BITS ? setting->bits : 1;
  return f_constant(reader->pool, width, bits);
}

bool assumption_holds(const struct assumption *assumption, const struct test_case *test) {
  struct test_reader reader = {assumption->program, formulas_new(), test, 0};
  bool holds = true;
  for (; holds && reader.call < test->calls->len; reader.call++) {
    const GArray *settings = g_array_index(test->calls, struct test_call, reader.call).settings;
    holds = f_is(assumption_truth(assumption, reader.pool, 0, read_from_test, &reader), 1);
    for (guint s = 0; holds && s < settings->len; s++) {
      const struct input_place *place = &g_array_index(settings, struct setting, s).place;
      if (place->occurrence > 0 && assumption_repeats_for(assumption, place))
        holds = f_is(
            assumption_truth(assumption, reader.pool, place->occurrence, read_from_test, &reader),
            1);
    }
  }
  formulas_free(reader.pool);
  return holds;
}
