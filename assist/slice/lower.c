/* Links the units' symbols by name, and turns their statements into actions. */
#include "assist/slice/lowering.h"

#include <string.h>

static struct span span_of(const struct lowering *lowering, struct place at) {
  bool is_known = at.line != 0 && at.source < lowering->program->sources_count &&
                  lowering->unit->files[at.source] != NONE;
  return is_known ? (struct span){lowering->unit->files[at.source], at.line, at.line}
                  : (struct span){0};
}

static bool is_constant(const struct program *program, uint32_t type) {
  while (program->types[type].kind == TYPE_KIND_ARRAY)
    type = program->types[type].target;
  return program->types[type].is_const && !program->types[type].is_volatile;
}

static bool is_library(const struct code *code, const char *name) {
  for (char **glob = code->options->libraries; glob && *glob; glob++)
    if (g_pattern_match_simple(*glob, name))
      return true;
  return false;
}

/* Programs that share a name share its object, which then has what all its definitions have. */
static uint32_t link_symbol(struct lowering *lowering, const struct program_symbol *symbol,
                            uint32_t first_routine) {
  struct code *code = lowering->code;
  const struct program *program = lowering->program;
  bool is_static = symbol->kind >= SYMBOL_STATIC_LOCAL;
  struct object object = {
      .name = symbol->kind == SYMBOL_TEMPORARY ? "" : program_text(program, symbol->name),
      .program = program,
      .type = symbol->type,
      .owner = is_static || symbol->function == NONE ? NONE : first_routine + symbol->function,
      .is_function = symbol->kind == SYMBOL_FUNCTION,
      .is_constant = is_static,
      .is_public = symbol->is_public,
      .is_defined = !is_static};
  const char *link_name = program_text(program, symbol->link_name);
  uint32_t index = GPOINTER_TO_UINT(g_hash_table_lookup(code->public_objects, link_name));
  if (index == 0)
    index = add_object(code, object);
  if (symbol->is_public)
    g_hash_table_insert(code->public_objects, (void *)link_name, GUINT_TO_POINTER(index));
  struct object *linked = OBJECT(code, index);
  linked->bits = MAX(linked->bits, bits_of_type(program, symbol->type));
  linked->is_constant &= linked->is_function || is_constant(program, symbol->type);
  linked->is_defined |= symbol->is_defined;
  linked->is_system |= symbol->is_system || symbol->is_built_in ||
                       (linked->is_function && is_library(code, linked->name));
  if (is_static && symbol->is_defined && (linked->at.first_line == 0 || symbol->initial != NONE))
    linked->at = span_of(lowering, symbol->at);
  return index;
}

static void declare_routine(struct lowering *lowering, const struct program_function *function) {
  struct code *code = lowering->code;
  const struct program_symbol *symbol = &lowering->program->symbols[function->symbol];
  struct routine routine = {.object = lowering->objects[function->symbol],
                            .at = span_of(lowering, symbol->at),
                            .parameters.first = code->parameters->len,
                            .is_variadic = lowering->program->types[symbol->type].is_variadic,
                            .is_irregular = function->irregular != 0};
  lowering->routine = code->routines->len;
  routine.result = add_temporary(lowering);
  FOR_ITEMS (p, function->parameters)
    append(code->parameters, &lowering->objects[p]);
  if (routine.is_variadic)
    append(code->parameters, &(uint32_t){add_temporary(lowering)});
  routine.parameters.count = code->parameters->len - routine.parameters.first;
  struct object *object = OBJECT(code, routine.object);
  routine.is_main = object->is_public && g_str_equal(object->name, "main");
  routine.rival = object->body;
  object->body = append(code->routines, &routine);
}

static void declare_unit(struct lowering *lowering) {
  const struct program *program = lowering->program;
  uint32_t first_routine = lowering->code->routines->len;
  lowering->objects = g_new(uint32_t, program->symbols_count);
  for (size_t s = 0; s < program->symbols_count; s++)
    lowering->objects[s] = link_symbol(lowering, &program->symbols[s], first_routine);
  bool has_far_jump = false; /* which may land in any of them */
  for (size_t f = 0; f < program->functions_count; f++) {
    declare_routine(lowering, &program->functions[f]);
    has_far_jump |= strstr(program_text(program, program->functions[f].irregular), "jump") != NULL;
  }
  for (uint32_t r = first_routine; has_far_jump && r < lowering->code->routines->len; r++)
    ROUTINE(lowering->code, r)->is_irregular = true;
}

static bool is_pointer(const struct program *program, uint32_t expression) {
  return program->types[program->expressions[expression].type].kind == TYPE_KIND_POINTER;
}

/* Returns an object that points where the result of an operation may. As in GCC, adding to a
   pointer never leads to another object. */
static uint32_t read_operation(struct lowering *lowering,
                               const struct program_statement *statement) {
  struct code *code = lowering->code;
  const struct program *program = lowering->program;
  const uint32_t *operands = program->operands + statement->operands.first;
  enum program_operator operation = statement->operation;
  bool keeps_offset =
      operation == OPERATOR_COPY || operation == OPERATOR_CONVERT || operation == OPERATOR_SELECT;
  bool compares = operation >= OPERATOR_EQ && operation <= OPERATOR_UNGE;
  uint32_t value = add_temporary(lowering);
  for (uint32_t o = 0; o < statement->operands.count; o++) {
    uint32_t operand = read_value(lowering, operands[o]);
    bool is_distance = operation == OPERATOR_POINTER_ADD && o == 1 &&
                       program->expressions[operands[0]].kind != EXPRESSION_INTEGER;
    if (!compares && !is_distance)
      add_constraint(code, CONSTRAINT_COPY, value, operand, keeps_offset ? 0 : ANYWHERE);
  }
  if (operation != OPERATOR_CONVERT ||
      is_pointer(program, operands[0]) == is_pointer(program, statement->result))
    return value;
  if (is_pointer(program, operands[0]))
    add_constraint(code, CONSTRAINT_COPY, OBJECT_EXPOSED, value, ANYWHERE);
  else
    add_constraint(code, CONSTRAINT_COPY, value, OBJECT_EXPOSED, 0);
  return value;
}

/* Its target is a statement until the routine is complete, and NONE is the exit. */
static void add_jump(struct code *code, uint32_t to) {
  append(code->jumps, &to);
  ACTION(code, code->actions->len - 1)->jumps.count++;
}

static void lower_return(struct lowering *lowering, const struct program_statement *statement) {
  uint32_t result = ROUTINE(lowering->code, lowering->routine)->result;
  FOR_ITEMS (o, statement->operands) {
    add_action(lowering, ACTION_PLAIN);
    read_into(lowering, result, lowering->program->operands[o]);
    access_object(lowering, result, ACCESS_WRITE);
  }
  add_action(lowering, ACTION_JUMP)->goes_on = false;
  add_jump(lowering->code, NONE);
}

static void lower_branch(struct lowering *lowering, const struct program_statement *statement,
                         bool is_written) {
  enum action_kind kind = statement->operands.count > 0 ? ACTION_CONDITION
                          : is_written                  ? ACTION_JUMP
                                                        : ACTION_PLAIN;
  if (kind == ACTION_PLAIN)
    lowering->at = (struct span){0};
  add_action(lowering, kind)->goes_on = false;
  FOR_ITEMS (o, statement->operands)
    read_value(lowering, lowering->program->operands[o]);
}

static void lower_statement(struct lowering *lowering, uint32_t index, bool begins_statement) {
  const struct program_statement *statement = &lowering->program->statements[index];
  switch (statement->kind) {
  case STATEMENT_ASSIGN:
    add_action(lowering, ACTION_PLAIN);
    write_value(lowering, statement->result, read_operation(lowering, statement), ACCESS_WRITE);
    break;
  case STATEMENT_CALL:
    lower_call(lowering, statement);
    break;
  case STATEMENT_RETURN:
    lower_return(lowering, statement);
    break;
  case STATEMENT_EDGE:
    lowering->at = (struct span){0};
    add_action(lowering, ACTION_PLAIN)->is_impossible =
        lowering->unit->is_impossible && lowering->unit->is_impossible[index];
    break;
  case STATEMENT_BEGIN:
    add_action(lowering, ACTION_PLAIN);
    break;
  case STATEMENT_OTHER:
    lower_other(lowering, statement);
    break;
  default:
    lower_branch(lowering, statement, begins_statement);
  }
  FOR_ITEMS (j, statement->jumps)
    add_jump(lowering->code, lowering->program->jumps[j].to);
}

static void add_bare_action(struct lowering *lowering) {
  lowering->at = (struct span){0};
  add_action(lowering, ACTION_PLAIN);
}

static void lower_routine(struct lowering *lowering, struct items statements) {
  struct code *code = lowering->code;
  uint32_t first_action = code->actions->len;
  uint32_t first_jump = code->jumps->len;
  g_autofree uint32_t *actions = g_new(uint32_t, statements.count);
  lowering->at = ROUTINE(code, lowering->routine)->at;
  add_action(lowering, ACTION_PLAIN);
  struct span begun = {0};
  bool begins_statement = false;
  FOR_ITEMS (s, statements) {
    const struct program_statement *statement = &lowering->program->statements[s];
    bool is_last = s + 1 == statements.first + statements.count; /* the export's own return */
    struct span at = is_last ? (struct span){0} : span_of(lowering, statement->at);
    if (statement->kind == STATEMENT_BEGIN)
      begun = at;
    if (begun.first_line != 0 && begun.file == at.file && begun.first_line < at.first_line)
      at.first_line = begun.first_line;
    lowering->at = at;
    actions[s - statements.first] = code->actions->len;
    lower_statement(lowering, s, begins_statement);
    if (statement->kind != STATEMENT_EDGE)
      begins_statement = statement->kind == STATEMENT_BEGIN;
    else
      begun.first_line = 0;
  }
  add_bare_action(lowering);
  ACTION(code, code->actions->len - 1)->goes_on = false;
  for (uint32_t j = first_jump; j < code->jumps->len; j++) {
    uint32_t *to = &NUMBER(code->jumps, j);
    *to = *to == NONE ? code->actions->len - 1 : actions[*to - statements.first];
  }
  ROUTINE(code, lowering->routine)->actions =
      (struct items){first_action, code->actions->len - first_action};
}

static void lower_outside(struct code *code) {
  struct object outside = {.name = "(outside)", .bits = ENDLESS, .owner = NONE, .is_many = true};
  add_object(code, outside);
  add_object(code, (struct object){.owner = NONE, .is_constant = true, .is_defined = true});
  add_object(code, (struct object){.owner = NONE, .is_defined = true});
  struct lowering lowering = {.code = code, .routine = ROUTINE_OUTSIDE};
  uint32_t arguments = add_temporary(&lowering);
  struct routine routine = {.object = OBJECT_OUTSIDE,
                            .rival = NONE,
                            .actions = {0, 4},
                            .parameters = {append(code->parameters, &arguments), 1},
                            .result = add_temporary(&lowering),
                            .is_variadic = true};
  append(code->routines, &routine);
  add_bare_action(&lowering);
  add_bare_action(&lowering);
  access_object(&lowering, arguments, ACCESS_READ);
  access_object(&lowering, routine.result, ACCESS_WRITE);
  add_constraint(code, CONSTRAINT_COPY, routine.result, arguments, 0);
  lower_escape(&lowering, routine.result);
  add_action(&lowering, ACTION_RESUME)->may_halt = true;
  add_action(&lowering, ACTION_PLAIN)->goes_on = false;
}

struct code *code_lower(const struct exported_unit *units, unsigned count,
                        const struct graph_options *options) {
  struct code *code = g_new0(struct code, 1);
#define NEW_ARRAY(type, name) code->name = g_array_new(false, false, sizeof(type));
  CODE_ARRAYS(NEW_ARRAY)
  code->options = options;
  code->sets = number_sets_new();
  code->public_objects = g_hash_table_new(g_str_hash, g_str_equal);
  code->unknown = g_ptr_array_new();
  lower_outside(code);
  g_autofree struct lowering *lowerings = g_new(struct lowering, count);
  for (unsigned u = 0; u < count; u++) {
    lowerings[u] = (struct lowering){.code = code, .unit = &units[u], .program = units[u].program};
    declare_unit(&lowerings[u]);
  }
  link_aliases(lowerings, count);
  uint32_t routine = ROUTINE_OUTSIDE + 1;
  for (struct lowering *lowering = lowerings; lowering < lowerings + count; lowering++) {
    const struct program *program = lowering->program;
    lowering->routine = NONE;
    for (size_t s = 0; s < program->symbols_count; s++)
      if (program->symbols[s].initial != NONE)
        read_into(lowering, lowering->objects[s], program->symbols[s].initial);
    for (size_t f = 0; f < program->functions_count; f++) {
      lowering->routine = routine++;
      lower_routine(lowering, program->functions[f].statements);
    }
    g_free(lowering->objects);
  }
  return code;
}

void lowered_code_free(struct code *code) {
  for (uint32_t f = 0; f < code->footprints->len; f++)
    g_array_unref(FOOTPRINT(code, f)->ordered);
#define FREE_ARRAY(type, name) g_array_unref(code->name);
  CODE_ARRAYS(FREE_ARRAY)
  number_sets_free(code->sets);
  g_hash_table_unref(code->public_objects);
  g_ptr_array_unref(code->unknown);
  g_free(code);
}
