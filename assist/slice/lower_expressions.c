/* Turns expressions into accesses and constraints. Values of every type may carry pointers, so
   unions, integers and byte copies lose none. */
#include "assist/slice/lowering.h"

uint32_t add_object(struct code *code, struct object object) {
  object.body = NONE;
  object.name = object.name ? object.name : "";
  return append(code->objects, &object);
}

uint32_t add_temporary(struct lowering *lowering) {
  return add_object(lowering->code, (struct object){.bits = 1, .owner = lowering->routine});
}

struct action *add_action(struct lowering *lowering, enum action_kind kind) {
  struct code *code = lowering->code;
  struct action action = {.kind = kind,
                          .at = lowering->at,
                          .accesses = {code->accesses->len, 0},
                          .jumps = {code->jumps->len, 0},
                          .goes_on = true};
  uint32_t index = append(code->actions, &action);
  return ACTION(code, index);
}

void add_constraint(struct code *code, enum constraint_kind kind, uint32_t to, uint32_t from,
                    int64_t offset) {
  append(code->constraints, &(struct constraint){kind, to, from, offset});
}

static void add_access(struct lowering *lowering, struct access access, enum access_mode mode) {
  struct code *code = lowering->code;
  if (lowering->routine == NONE) /* an initialiser */
    return;
  struct object *object = OBJECT(code, access.object);
  object->is_shared |= object->owner != lowering->routine;
  access.mode = mode;
  append(code->accesses, &access);
  ACTION(code, code->actions->len - 1)->accesses.count++;
}

void access_object(struct lowering *lowering, uint32_t object, enum access_mode mode) {
  add_access(lowering, (struct access){.object = object, .bits = ENDLESS}, mode);
}

void access_pointees(struct lowering *lowering, uint32_t pointer, enum access_mode mode) {
  add_access(lowering, (struct access){.object = pointer, .is_indirect = true, .offset = ANYWHERE},
             mode);
}

int64_t bits_of_type(const struct program *program, uint32_t type) {
  uint64_t size = program->types[type].size;
  return size == 0 || size >= ENDLESS / 8 ? ENDLESS : (int64_t)size * 8;
}

/* Where an lvalue lies: exactly at the access, or somewhere within it. */
struct location {
  struct access access;
  bool is_exact;
  bool is_last; /* nothing follows it in its struct, so as an array it may be longer than it says */
};

static int64_t moved(int64_t offset, int64_t count, int64_t bits) {
  int64_t distance;
  return offset == ANYWHERE || __builtin_mul_overflow(count, bits, &distance) ||
                 distance >= ENDLESS || distance <= -ENDLESS || ABS(offset + distance) >= ENDLESS
             ? ANYWHERE
             : offset + distance;
}

static struct location part_of(struct location whole, int64_t count, int64_t stride, int64_t bits) {
  if (whole.is_exact) {
    whole.access.offset = moved(whole.access.offset, count, stride);
    whole.access.bits = bits;
    whole.is_exact = whole.access.offset != ANYWHERE;
  }
  return whole;
}

static struct location anywhere_in(struct location whole) {
  whole.access.offset = ANYWHERE;
  whole.is_exact = false;
  return whole;
}

static struct location locate(struct lowering *lowering, uint32_t expression);

static struct location locate_member(struct lowering *lowering,
                                     const struct program_expression *lvalue) {
  const struct program *program = lowering->program;
  const struct program_member *member = &program->members[lvalue->index];
  const struct program_type *holder = &program->types[program->expressions[lvalue->base].type];
  struct location whole = locate(lowering, lvalue->base);
  whole.is_last = holder->kind == TYPE_KIND_UNION ||
                  lvalue->index + 1 == holder->members.first + holder->members.count;
  return part_of(whole, member->position, 1,
                 member->is_bit_field ? program->types[member->type].precision
                                      : bits_of_type(program, lvalue->type));
}

static struct location locate_element(struct lowering *lowering,
                                      const struct program_expression *lvalue) {
  const struct program_expression *index = &lowering->program->expressions[lvalue->index];
  struct location array = locate(lowering, lvalue->base);
  int64_t bits = bits_of_type(lowering->program, lvalue->type);
  if (array.is_last)
    array.access.bits = ENDLESS;
  array.is_last = false;
  if (index->kind == EXPRESSION_INTEGER && bits != ENDLESS)
    return part_of(array, index->value, bits, bits);
  read_value(lowering, lvalue->index);
  array.is_exact = false;
  return array;
}

static struct location locate_pointee(struct lowering *lowering,
                                      const struct program_expression *lvalue) {
  const struct program_expression *pointer = &lowering->program->expressions[lvalue->base];
  struct location start = {.access.is_indirect = true, .is_exact = true};
  if (pointer->kind == EXPRESSION_ADDRESS)
    start = locate(lowering, pointer->base);
  else
    start.access.object = read_value(lowering, lvalue->base);
  return start.is_exact
             ? part_of(start, lvalue->value, 8, bits_of_type(lowering->program, lvalue->type))
             : anywhere_in(start);
}

static struct location locate_plainly(struct lowering *lowering,
                                      const struct program_expression *lvalue) {
  switch (lvalue->kind) {
  case EXPRESSION_SYMBOL:
    return (struct location){
        {.name = program_text(lowering->program, lowering->program->symbols[lvalue->index].name),
         .object = lowering->objects[lvalue->index],
         .bits = ENDLESS},
        .is_exact = true};
  case EXPRESSION_POINTEE:
    return locate_pointee(lowering, lvalue);
  case EXPRESSION_MEMBER:
    return locate_member(lowering, lvalue);
  case EXPRESSION_ELEMENT:
    return locate_element(lowering, lvalue);
  case EXPRESSION_BITS:
    return part_of(locate(lowering, lvalue->base), lvalue->value, 1, lvalue->index);
  default:
    return lvalue->kind == EXPRESSION_OTHER && lvalue->base != NONE
               ? anywhere_in(locate(lowering, lvalue->base))
               : (struct location){.access = {.object = OBJECT_LITERAL, .offset = ANYWHERE}};
  }
}

/* Also reads the pointers and indexes on the way. */
static struct location locate(struct lowering *lowering, uint32_t expression) {
  const struct program_expression *lvalue = &lowering->program->expressions[expression];
  struct location location = locate_plainly(lowering, lvalue);
  location.access.is_volatile |= lowering->program->types[lvalue->type].is_volatile;
  return location;
}

static void read_address(struct lowering *lowering, uint32_t to, uint32_t lvalue) {
  struct location at = locate(lowering, lvalue);
  add_constraint(lowering->code, at.access.is_indirect ? CONSTRAINT_COPY : CONSTRAINT_ADDRESS, to,
                 at.access.object, at.is_exact ? at.access.offset : ANYWHERE);
  if (!at.access.is_indirect)
    add_access(lowering, at.access, ACCESS_NAME);
}

void read_into(struct lowering *lowering, uint32_t to, uint32_t expression) {
  const struct program *program = lowering->program;
  const struct program_expression *value = &program->expressions[expression];
  switch (value->kind) {
  case EXPRESSION_INTEGER: /* a fixed address is a device's */
    if (value->value != 0 && program->types[value->type].kind == TYPE_KIND_POINTER)
      add_constraint(lowering->code, CONSTRAINT_COPY, to, OBJECT_OUTSIDE, ANYWHERE);
    return;
  case EXPRESSION_FLOAT:
  case EXPRESSION_STRING:
    return;
  case EXPRESSION_ADDRESS:
    read_address(lowering, to, value->base);
    return;
  case EXPRESSION_BRACES:
    for (uint32_t p = 0; p < value->index; p++)
      read_into(lowering, to, program->expressions[program->operands[value->base + p]].base);
    return;
  case EXPRESSION_SUM:
  case EXPRESSION_OTHER:
    if (value->base != NONE)
      add_constraint(lowering->code, CONSTRAINT_COPY, to, read_value(lowering, value->base),
                     ANYWHERE);
    return;
  default: {
    struct access from = locate(lowering, expression).access;
    add_access(lowering, from, ACCESS_READ);
    add_constraint(lowering->code, from.is_indirect ? CONSTRAINT_LOAD : CONSTRAINT_COPY, to,
                   from.object, 0);
  }
  }
}

uint32_t read_value(struct lowering *lowering, uint32_t expression) {
  if (lowering->program->expressions[expression].kind == EXPRESSION_SYMBOL) {
    struct access variable = locate(lowering, expression).access;
    add_access(lowering, variable, ACCESS_READ);
    return variable.object;
  }
  uint32_t value = add_temporary(lowering);
  read_into(lowering, value, expression);
  return value;
}

void write_value(struct lowering *lowering, uint32_t expression, uint32_t value,
                 enum access_mode mode) {
  if (expression == NONE)
    return;
  struct location to = locate(lowering, expression);
  if (to.access.object == OBJECT_LITERAL)
    return;
  bool has_size =
      bits_of_type(lowering->program, lowering->program->expressions[expression].type) != ENDLESS;
  add_access(lowering, to.access, to.is_exact && has_size ? mode : ACCESS_MAY_WRITE);
  add_constraint(lowering->code, to.access.is_indirect ? CONSTRAINT_STORE : CONSTRAINT_COPY,
                 to.access.object, value, 0);
}
