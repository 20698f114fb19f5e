/* Turns calls into actions, and says what the functions that are not in the program may do. */
#include "assist/slice/lowering.h"

#include <string.h>

enum effect {
  EFFECT_NONE,
  EFFECT_COMPUTES,  /* its result, from its arguments and what they point to */
  EFFECT_MATH,      /* the same, and sets errno */
  EFFECT_COPIES,    /* into what its first argument points to */
  EFFECT_FORMATS,   /* the same, as the locale says */
  EFFECT_ALLOCATES, /* and may copy into the new block */
  EFFECT_PRINTS,    /* what its arguments point to, and keeps none of them */
  EFFECT_STARTS_ARGUMENTS,
  EFFECT_ANY /* on all that has escaped */
};

static const struct {
  enum effect effect;
  const char *names;
} library[] = {{EFFECT_NONE, " free va_end stack_save stack_restore prefetch "},
               {EFFECT_COPIES,
                " memcpy memmove mempcpy memset strcpy stpcpy strncpy strcat strncat va_copy "
                "__memcpy_chk __memmove_chk __memset_chk __strcpy_chk __strncpy_chk "},
               {EFFECT_FORMATS, " sprintf snprintf "},
               {EFFECT_ALLOCATES,
                " malloc calloc realloc aligned_alloc alloca alloca_with_align strdup strndup "},
               {EFFECT_PRINTS, " printf fprintf puts fputs putchar putc fputc fwrite fflush "},
               {EFFECT_STARTS_ARGUMENTS, " va_start "}};

struct external_call {
  const struct program_statement *statement;
  const struct program_symbol *symbol;
  struct items arguments; /* objects */
  uint32_t result;
};

static const struct program_expression *operand_of(const struct program *program,
                                                   const struct program_statement *statement,
                                                   uint32_t index) {
  return &program->expressions[program->operands[statement->operands.first + index]];
}

/* %n writes through an argument, and so may a format that cannot be seen. */
static bool has_harmless_format(const struct program *program, const struct external_call *call) {
  uint32_t position = program->types[call->symbol->type].members.count;
  if (position == 0 || position > call->arguments.count)
    return false;
  const struct program_expression *format = operand_of(program, call->statement, position);
  while (format->kind == EXPRESSION_ADDRESS || format->kind == EXPRESSION_ELEMENT)
    format = &program->expressions[format->base];
  return format->kind == EXPRESSION_STRING &&
         !g_regex_match_simple("%[^a-zA-Z]*[hljztqL]*n", program_text(program, format->index),
                               G_REGEX_RAW, 0);
}

static enum effect effect_of(const struct program *program, const struct external_call *call) {
  const struct program_symbol *symbol = call->symbol;
  if (!symbol->is_built_in && !symbol->is_system)
    return EFFECT_ANY;
  const char *name = program_text(program, symbol->name);
  name += g_str_has_prefix(name, "__builtin_") ? strlen("__builtin_") : 0;
  g_autofree char *word = g_strconcat(" ", name, " ", NULL);
  for (size_t l = 0; l < G_N_ELEMENTS(library); l++)
    if (strstr(library[l].names, word))
      return g_str_has_suffix(name, "printf") && !has_harmless_format(program, call)
                 ? EFFECT_ANY
                 : library[l].effect;
  if (!symbol->is_built_in || symbol->never_returns || call->arguments.count == 0)
    return EFFECT_ANY;
  if (symbol->is_pure)
    return EFFECT_COMPUTES;
  for (uint32_t a = 1; a <= call->arguments.count; a++)
    if (program->types[operand_of(program, call->statement, a)->type].kind != TYPE_KIND_FLOAT)
      return EFFECT_ANY;
  return EFFECT_MATH;
}

void lower_escape(struct lowering *lowering, uint32_t value) {
  add_constraint(lowering->code, CONSTRAINT_COPY, OBJECT_OUTSIDE, value, ANYWHERE);
  add_constraint(lowering->code, CONSTRAINT_COPY, value, OBJECT_OUTSIDE, 0);
  access_pointees(lowering, OBJECT_OUTSIDE, ACCESS_READ);
  access_pointees(lowering, OBJECT_OUTSIDE, ACCESS_MAY_WRITE);
}

/* Returns an object that points wherever the memory does that the arguments point to. */
static uint32_t read_pointees(struct lowering *lowering, struct items arguments) {
  uint32_t content = add_temporary(lowering);
  FOR_ITEMS (argument, arguments) {
    access_pointees(lowering, argument, ACCESS_READ);
    add_constraint(lowering->code, CONSTRAINT_LOAD, content, argument, 0);
  }
  return content;
}

static void write_pointees(struct lowering *lowering, uint32_t pointer, uint32_t content) {
  access_pointees(lowering, pointer, ACCESS_MAY_WRITE);
  add_constraint(lowering->code, CONSTRAINT_STORE, pointer, content, 0);
}

static void lower_copy(struct lowering *lowering, const struct external_call *call) {
  struct items all = call->arguments;
  if (all.count == 0)
    return;
  uint32_t content = read_pointees(lowering, (struct items){all.first + 1, all.count - 1});
  if (all.count > 1 &&
      operand_of(lowering->program, call->statement, 2)->kind != EXPRESSION_ADDRESS &&
      g_str_has_suffix(program_text(lowering->program, call->symbol->name), "va_copy"))
    add_constraint(lowering->code, CONSTRAINT_COPY, content, all.first + 1, 0); /* by value */
  if (call->statement->result != NONE)
    access_pointees(lowering, all.first, ACCESS_READ);
  write_pointees(lowering, all.first, content);
  add_constraint(lowering->code, CONSTRAINT_COPY, call->result, all.first, ANYWHERE);
}

static void lower_allocation(struct lowering *lowering, const struct external_call *call) {
  struct object block = {.bits = ENDLESS, .owner = NONE, .is_many = true, .is_defined = true};
  add_constraint(lowering->code, CONSTRAINT_ADDRESS, call->result,
                 add_object(lowering->code, block), 0);
  write_pointees(lowering, call->result, read_pointees(lowering, call->arguments));
}

static void lower_argument_start(struct lowering *lowering, const struct external_call *call) {
  struct code *code = lowering->code;
  struct items parameters = ROUTINE(code, lowering->routine)->parameters;
  uint32_t address = add_temporary(lowering);
  add_constraint(code, CONSTRAINT_ADDRESS, address,
                 NUMBER(code->parameters, parameters.first + parameters.count - 1), ANYWHERE);
  write_pointees(lowering, call->arguments.first, address);
}

static void lower_effect(struct lowering *lowering, const struct external_call *call,
                         enum effect effect) {
  struct code *code = lowering->code;
  if (effect == EFFECT_MATH || effect == EFFECT_ALLOCATES)
    access_object(lowering, OBJECT_OUTSIDE, ACCESS_MAY_WRITE);
  if (effect == EFFECT_FORMATS)
    access_object(lowering, OBJECT_OUTSIDE, ACCESS_READ);
  if (effect == EFFECT_COMPUTES || effect == EFFECT_PRINTS)
    read_pointees(lowering, call->arguments);
  if (effect == EFFECT_COMPUTES || effect == EFFECT_ANY)
    FOR_ITEMS (argument, call->arguments)
      add_constraint(code, CONSTRAINT_COPY, call->result, argument, ANYWHERE);
  if (effect == EFFECT_COPIES || effect == EFFECT_FORMATS)
    lower_copy(lowering, call);
  else if (effect == EFFECT_ALLOCATES)
    lower_allocation(lowering, call);
  else if (effect == EFFECT_STARTS_ARGUMENTS)
    lower_argument_start(lowering, call);
  else if (effect == EFFECT_PRINTS)
    lower_escape(lowering, add_temporary(lowering));
  else if (effect == EFFECT_ANY)
    lower_escape(lowering, call->result);
}

static void lower_external(struct lowering *lowering, const struct external_call *call,
                           uint32_t callee) {
  const struct program_symbol *symbol = call->symbol;
  enum effect effect = effect_of(lowering->program, call);
  bool is_landing =
      symbol->returns_twice ||
      g_str_has_prefix(program_text(lowering->program, symbol->name), "__builtin_setjmp");
  lowering->code->has_landing |= is_landing;
  add_action(lowering, is_landing             ? ACTION_LANDING
                       : effect == EFFECT_ANY ? ACTION_EXTERNAL
                                              : ACTION_PLAIN)
      ->callee = callee;
  FOR_ITEMS (argument, call->arguments)
    access_object(lowering, argument, ACCESS_READ);
  access_object(lowering, call->result, ACCESS_WRITE);
  lower_effect(lowering, call, effect);
  struct action *resume = add_action(lowering, ACTION_RESUME);
  resume->may_halt = effect == EFFECT_ANY && !symbol->is_pure;
  resume->goes_on = !symbol->never_returns;
}

/* Each argument and the result pass through objects of their own, so that a slice can take one
   without the others. */
void lower_call(struct lowering *lowering, const struct program_statement *statement) {
  struct code *code = lowering->code;
  const struct program *program = lowering->program;
  const uint32_t *operands = program->operands + statement->operands.first;
  struct call_site call = {.caller = lowering->routine,
                           .result = add_temporary(lowering),
                           .arguments = {code->objects->len, statement->operands.count - 1}};
  for (uint32_t a = 0; a < call.arguments.count; a++)
    add_temporary(lowering);
  for (uint32_t a = 0; a < call.arguments.count; a++) {
    add_action(lowering, ACTION_PLAIN);
    read_into(lowering, call.arguments.first + a, operands[a + 1]);
    access_object(lowering, call.arguments.first + a, ACCESS_WRITE);
  }
  const struct program_expression *named = &program->expressions[operands[0]];
  named = named->kind == EXPRESSION_ADDRESS ? &program->expressions[named->base] : named;
  call.is_direct =
      named->kind == EXPRESSION_SYMBOL && program->symbols[named->index].kind == SYMBOL_FUNCTION;
  uint32_t callee = call.is_direct ? lowering->objects[named->index] : NONE;
  if (call.is_direct && OBJECT(code, callee)->body == NONE) {
    struct external_call external = {statement, &program->symbols[named->index], call.arguments,
                                     call.result};
    lower_external(lowering, &external, callee);
  } else {
    add_action(lowering, ACTION_CALL)->call = code->calls->len;
    call.pointer = call.is_direct ? callee : read_value(lowering, operands[0]);
    append(code->calls, &call);
    add_action(lowering, ACTION_RESUME);
  }
  if (statement->result != NONE) {
    add_action(lowering, ACTION_PLAIN);
    access_object(lowering, call.result, ACCESS_READ);
    write_value(lowering, statement->result, call.result, ACCESS_WRITE);
  }
}

/* asm, va_arg, or one of GCC's internal functions, which only compute. */
void lower_other(struct lowering *lowering, const struct program_statement *statement) {
  struct code *code = lowering->code;
  const uint32_t *operands = lowering->program->operands;
  const char *what = program_text(lowering->program, statement->what);
  uint32_t value = add_temporary(lowering);
  add_action(lowering, ACTION_PLAIN);
  if (g_str_equal(what, "VA_ARG")) {
    uint32_t list = read_value(lowering, operands[statement->operands.first]);
    uint32_t rest = read_pointees(lowering, (struct items){list, 1});
    write_pointees(lowering, list, rest);
    value = read_pointees(lowering, (struct items){rest, 1});
  } else {
    FOR_ITEMS (o, statement->operands)
      add_constraint(code, CONSTRAINT_COPY, value, read_value(lowering, operands[o]), ANYWHERE);
  }
  if (g_str_equal(what, "asm")) {
    code->has_asm = true;
    lower_escape(lowering, value);
    FOR_ITEMS (o, statement->operands)
      write_value(lowering, operands[o], value, ACCESS_MAY_WRITE);
  }
  write_value(lowering, statement->result, value, ACCESS_WRITE);
}
