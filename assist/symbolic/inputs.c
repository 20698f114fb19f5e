/* Keeps one variable for each input. */
#include "assist/symbolic/inputs.h"

static guint hash_input(gconstpointer key) {
  const struct input *input = key;
  const struct input_place *place = &input->place;
  return (guint)mix(mix(mix(mix(place->root, place->index), place->bit), place->occurrence),
                    input->call);
}

static gboolean are_equal(gconstpointer left, gconstpointer right) {
  const struct input *a = left, *b = right;
  return a->place.root == b->place.root && a->place.index == b->place.index &&
         a->place.argument == b->place.argument && a->place.occurrence == b->place.occurrence &&
         a->place.bit == b->place.bit && a->call == b->call && a->width == b->width &&
         a->is_pointer == b->is_pointer;
}

struct inputs_table *inputs_table_new(const struct program *program) {
  struct inputs_table *table = g_new(struct inputs_table, 1);
  struct formulas *pool = formulas_new();
  *table = (struct inputs_table){program,
                                 pool,
                                 solver_new(pool),
                                 g_hash_table_new_full(hash_input, are_equal, g_free, NULL),
                                 g_ptr_array_new(),
                                 g_hash_table_new(NULL, NULL),
                                 NULL,
                                 byte_type(program)};
  return table;
}

void inputs_table_free(struct inputs_table *table) {
  g_ptr_array_unref(table->by_variable);
  g_hash_table_unref(table->table_entries);
  g_hash_table_unref(table->by_place);
  g_free(table->is_parameter_target);
  solver_free(table->solver);
  formulas_free(table->pool);
  g_free(table);
}

/* A list ends after two nodes, unless a path needs more. */
static bool is_usually_null(const struct inputs_table *table, const struct input_place *place) {
  enum { DEEPEST = 8 };
  const struct program_type *types = table->program->types;
  const struct program_type *target = &types[types[place->type].target];
  unsigned depth = 0, alike = 0;
  for (; place->root == ROOT_OBJECT; depth++) {
    place = &input_numbered(table, place->index)->place;
    alike += target->members.count > 0 &&
             types[types[place->type].target].members.first == target->members.first;
  }
  return depth >= DEEPEST || alike >= 2;
}

struct input *input_at(struct inputs_table *table, const struct input_place *place, uint32_t call) {
  const struct program *program = table->program;
  const struct program_type *type = &program->types[place->type];
  struct input wanted = {*place, call, type->kind == TYPE_KIND_POINTER,
                         .width = place_width(program, place)};
  struct input *input = g_hash_table_lookup(table->by_place, &wanted);
  if (input)
    return input;
  input = g_memdup2(&wanted, sizeof wanted);
  input->variable = f_variable(table->pool, input->width);
  uint32_t other;
  if (input->is_pointer) {
    input->tie = f_variable(table->pool, 32);
    input->variable->usual = !is_usually_null(table, place);
  } else if (place->root == ROOT_GLOBAL) {
    initial_bits(program, program->symbols[place->index].initial, place->bit, input->width,
                 &input->variable->usual, &other);
  }
  input->variable->value = input->variable->usual;
  g_hash_table_add(table->by_place, input);
  g_ptr_array_set_size(table->by_variable, (int)input->variable->number);
  g_ptr_array_add(table->by_variable, input);
  return input;
}
