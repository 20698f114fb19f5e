/* What single statements do in a proof. Whatever is undefined or not modelled gives any value. */
#include "assist/symbolic/operations.h"
#include "assist/symbolic/unfolding.h"

static formula any(const struct activation *a, uint32_t width) {
  return f_variable(a->unfolding->pool, width);
}

static struct region anywhere(const struct activation *a) {
  return (struct region){NONE, .pointer = any(a, a->unfolding->program->target->pointer_size * 8),
                         .width = WIDTH_ALL};
}

static uint64_t width_of_type(const struct program_type *type, bool is_bit_field) {
  if (is_modelled(type))
    return stored_width(type, is_bit_field);
  return type->size < INT32_MAX ? type->size * 8 : WIDTH_ALL;
}

struct region region_of_symbol(const struct activation *a, uint32_t symbol) {
  const struct program *program = a->unfolding->program;
  return (struct region){symbol, is_static(&program->symbols[symbol]) ? 0 : a->frame,
                         .width =
                             width_of_type(&program->types[program->symbols[symbol].type], false)};
}

/* All of the symbol that an expression is part of, or all that a pointer can reach. */
static struct region region_around(const struct activation *a, uint32_t expression) {
  uint32_t symbol = symbol_around(a->unfolding->program, expression);
  struct region region = symbol == NONE ? anywhere(a) : region_of_symbol(a, symbol);
  region.width = WIDTH_ALL;
  return region;
}

/* Sets all but the width. Returns false if the position is not known. */
static bool locate(struct activation *a, uint32_t expression, struct region *region) {
  const struct program *program = a->unfolding->program;
  struct formulas *pool = a->unfolding->pool;
  const struct program_expression *e = &program->expressions[expression];
  uint32_t pointer_width = program->target->pointer_size * 8;
  switch (e->kind) {
  case EXPRESSION_SYMBOL:
    *region = region_of_symbol(a, e->index);
    return true;
  case EXPRESSION_POINTEE:
    *region = region_of_pointer(a->unfolding->histories, value_in(a, e->base));
    region_advance(a->unfolding->histories, region,
                   f_constant(pool, pointer_width, (uint64_t)e->value));
    return true;
  case EXPRESSION_MEMBER:
  case EXPRESSION_BITS:
    if (!locate(a, e->base, region))
      return false;
    region->bit += e->kind == EXPRESSION_BITS ? e->value : program->members[e->index].position;
    return true;
  case EXPRESSION_ELEMENT: {
    uint64_t size = program->types[e->type].size;
    if (size == SIZE_UNKNOWN || !locate(a, e->base, region))
      return false;
    formula index =
        f_resize(pool, value_in(a, e->index), pointer_width, type_of(program, e->index)->is_signed);
    region_advance(a->unfolding->histories, region, f_with(pool, F_MULTIPLY, index, size));
    return true;
  }
  default:
    return false;
  }
}

struct region region_in(struct activation *a, uint32_t expression) {
  const struct program *program = a->unfolding->program;
  const struct program_expression *e = &program->expressions[expression];
  struct region region;
  uint64_t width = width_of_type(&program->types[e->type], is_bit_field(program, expression));
  if (!locate(a, expression, &region) || (e->kind == EXPRESSION_BITS && e->index != width))
    return region_around(a, expression);
  region.width = width;
  return region;
}

static formula take_sample(struct activation *a, const struct input_place *place) {
  struct sample sample = {*place, any(a, place_width(a->unfolding->program, place)),
                          a->state.guard};
  g_array_append_val(a->unfolding->samples, sample);
  return sample.variable;
}

formula value_in(struct activation *a, uint32_t expression) {
  const struct program *program = a->unfolding->program;
  struct histories *histories = a->unfolding->histories;
  const struct program_expression *e = &program->expressions[expression];
  uint32_t width = value_width(&program->types[e->type]);
  struct region region;
  struct input_place place;
  if (!is_modelled(&program->types[e->type]))
    return any(a, width);
  if (e->kind <= EXPRESSION_FLOAT)
    return literal_value(a->unfolding->pool, program, expression);
  formula bits = NULL;
  if (e->kind == EXPRESSION_ADDRESS) {
    bits = locate(a, e->base, &region) ? region_address(histories, &region) : NULL;
  } else if (region = region_in(a, expression), region.width == WIDTH_ALL) {
    bits = NULL;
  } else if (!is_volatile(program, expression)) {
    bits = history_read(histories, a->state.memory, &region, e->type);
  } else if (region_as_input(histories, &region, e->type, &place)) {
    bits = take_sample(a, &place);
  }
  return bits ? f_resize(a->unfolding->pool, bits, width, false) : any(a, width);
}

static void store(struct activation *a, struct region region, formula value) {
  if (value && region.width <= 64)
    value = f_resize(a->unfolding->pool, value, (uint32_t)region.width, false);
  else if (value && !f_is(value, 0))
    value = NULL;
  a->state.memory = history_write(a->unfolding->histories, a->state.memory, &region, value);
}

/* Stores a value of the expression's type, or any value for NULL. Ignores NONE. */
static void assign_in(struct activation *a, uint32_t expression, formula value) {
  if (expression != NONE)
    store(a, region_in(a, expression),
          is_modelled(type_of(a->unfolding->program, expression)) ? value : NULL);
}

void pass_in(struct activation *a, struct region to, uint32_t expression) {
  const struct program *program = a->unfolding->program;
  const struct program_expression *e = &program->expressions[expression];
  if (is_modelled(&program->types[e->type])) {
    store(a, to, value_in(a, expression));
    return;
  }
  struct region from = region_in(a, expression);
  if (e->kind == EXPRESSION_BRACES && e->index == 0 && to.width > 0)
    store(a, to, f_truth(a->unfolding->pool, false));
  else if (from.width == to.width && to.width != WIDTH_ALL && !is_volatile(program, expression))
    a->state.memory = history_copy(a->unfolding->histories, a->state.memory, &to, &from);
  else
    store(a, to, NULL);
}

static bool is_exact(const struct program *program, const struct program_type *type) {
  const struct program_target *target = program->target;
  return is_modelled(type) && !(type->kind == TYPE_KIND_FLOAT &&
                                (target->has_excess_precision || target->has_loose_floats));
}

/* Reads up to three operands from `first`. Returns false if the target may compute with them
   otherwise than the formulas do. */
static bool read_operands(struct activation *a, const struct program_statement *statement,
                          uint32_t first, struct operand *operands) {
  const struct program *program = a->unfolding->program;
  for (uint32_t o = first; o < MIN(statement->operands.count, first + 3); o++) {
    uint32_t operand = operand_of(program, statement, o);
    if (!is_exact(program, type_of(program, operand)))
      return false;
    operands[o - first] = (struct operand){value_in(a, operand), type_of(program, operand)};
  }
  return statement->result == NONE || is_exact(program, type_of(program, statement->result));
}

static formula settle(struct activation *a, struct outcome outcome, enum program_operator operation,
                      const struct operand *operands) {
  struct formulas *pool = a->unfolding->pool;
  if (!outcome.value)
    return NULL;
  if (outcome.is_rounded)
    return bound_rounded(pool, operation, operands, any(a, outcome.value->width));
  if (!outcome.undefined)
    return outcome.value;
  return f_select(pool, outcome.undefined, any(a, outcome.value->width), outcome.value);
}

void run_assignment(struct activation *a, const struct program_statement *statement) {
  const struct program *program = a->unfolding->program;
  struct operand operands[3] = {0};
  if (statement->result == NONE)
    return;
  const struct program_type *type = type_of(program, statement->result);
  if (statement->operation == OPERATOR_COPY && !is_modelled(type))
    pass_in(a, region_in(a, statement->result), operand_of(program, statement, 0));
  else if (read_operands(a, statement, 0, operands))
    assign_in(a, statement->result,
              settle(a, operate(a->unfolding->pool, program, statement->operation, type, operands),
                     statement->operation, operands));
  else
    assign_in(a, statement->result, NULL);
}

formula condition_in(struct activation *a, const struct program_statement *statement) {
  struct operand operands[3] = {0};
  return read_operands(a, statement, 0, operands) && statement->operation != OPERATOR_OTHER
             ? compare(a->unfolding->pool, statement->operation, operands[0], operands[1])
             : any(a, 1);
}

static bool writes_memory(const struct program *program, const struct program_statement *call) {
  uint32_t callee = callee_of(program, call);
  return callee == NONE || !program->symbols[callee].is_pure;
}

void run_opaque_call(struct activation *a, const struct program_statement *call) {
  const struct program *program = a->unfolding->program;
  uint32_t callee = callee_of(program, call);
  struct operand operands[3] = {0};
  formula result = NULL;
  if (callee != NONE && call->result != NONE) {
    const struct program_symbol *symbol = &program->symbols[callee];
    uint32_t type = program->expressions[call->result].type;
    if (symbol->is_built_in && read_operands(a, call, 1, operands))
      result = settle(a,
                      operate_built_in(a->unfolding->pool, program, plain_name(program, callee),
                                       &program->types[type], operands, call->operands.count - 1),
                      OPERATOR_OTHER, operands);
    else if (symbol->function == NONE && is_modelled(&program->types[type]))
      result = take_sample(a, &(struct input_place){ROOT_RESULT, callee, .type = type});
  }
  if (writes_memory(program, call))
    a->state.memory = history_forget(a->unfolding->histories, a->state.memory);
  assign_in(a, call->result, result);
  if (callee != NONE && program->symbols[callee].never_returns)
    a->state.guard = NULL;
}

void forget_writes(struct activation *a, const struct program_statement *statement) {
  const struct program *program = a->unfolding->program;
  if (statement->result != NONE)
    store(a, region_around(a, statement->result), NULL);
  for (uint32_t o = 0; statement->kind == STATEMENT_OTHER && o < statement->operands.count; o++)
    store(a, region_around(a, operand_of(program, statement, o)), NULL);
  if (statement->kind == STATEMENT_OTHER ||
      (statement->kind == STATEMENT_CALL && writes_memory(program, statement)))
    a->state.memory = history_forget(a->unfolding->histories, a->state.memory);
}
