/* Walks a function and its callees, breadth first, for inputs and constants. */
#include "assist/generate/reach.h"

#include <string.h>

#include "assist/symbolic/layout.h"

/* Beyond this depth, constants and stubs seldom steer the function itself. */
enum { NEAR = 2, LOWEST_MAPPABLE = 0x10000, MAX_RANK = 200 };

static const char real_functions[] =
    " memchr memcmp memcpy memmove memset memrchr mempcpy bcmp bcopy bzero strlen strnlen strcmp"
    " strncmp strcasecmp strncasecmp strcpy strncpy stpcpy strcat strncat strchr strrchr strstr"
    " strspn strcspn strpbrk strdup strndup strtol strtoul strtoll strtoull strtod strtof atoi atol"
    " atof abs labs llabs div ldiv qsort bsearch malloc calloc realloc free alloca sprintf snprintf"
    " vsprintf vsnprintf sscanf __isoc99_sscanf isalnum isalpha isblank iscntrl isdigit isgraph"
    " islower isprint ispunct isspace isupper isxdigit tolower toupper __ctype_b_loc"
    " __ctype_tolower_loc __ctype_toupper_loc __errno_location __errno setjmp _setjmp __sigsetjmp"
    " longjmp _longjmp siglongjmp ";
static const char real_variables[] = " stdin stdout stderr environ _impure_ptr _ctype_ ";

static bool is_listed(const char *list, const char *name) {
  g_autofree char *word = g_strconcat(" ", name, " ", NULL);
  return strstr(list, word) != NULL;
}

static bool is_mathematics(const struct program *program, const struct program_symbol *symbol) {
  const struct program_type *type = &program->types[symbol->type];
  return symbol->is_built_in && type->members.count > 0 &&
         program->types[program->members[type->members.first].type].kind == TYPE_KIND_FLOAT;
}

bool is_stubbed(const struct program *program, const struct program_symbol *symbol) {
  if (symbol->kind != SYMBOL_FUNCTION || symbol->is_defined || !symbol->link_name)
    return false;
  const char *name = program_text(program, symbol->link_name);
  if (symbol->is_built_in &&
      (symbol->is_pure || is_mathematics(program, symbol) || g_str_has_prefix(name, "__atomic_") ||
       g_str_has_prefix(name, "__sync_")))
    return false;
  if (symbol->is_built_in && g_str_has_prefix(program_text(program, symbol->name), "__builtin_"))
    return false;
  return !((symbol->is_system || symbol->is_built_in) && is_listed(real_functions, name));
}

static bool is_real_among(const struct program *program, const struct program_symbol *symbol,
                          const char *list) {
  return symbol->kind == SYMBOL_FUNCTION && !symbol->is_defined &&
         is_listed(list, program_text(program, symbol->name)) && !is_stubbed(program, symbol);
}

bool is_allocator(const struct program *program, const struct program_symbol *symbol) {
  return is_real_among(program, symbol, " malloc calloc realloc ");
}

bool is_missing_global(const struct program *program, const struct program_symbol *symbol) {
  return symbol->kind == SYMBOL_GLOBAL && !symbol->is_defined && symbol->link_name &&
         !(symbol->is_system && is_listed(real_variables, program_text(program, symbol->name)));
}

bool is_constant_type(const struct program *program, uint32_t type) {
  const struct program_type *t = &program->types[type];
  return t->is_const || (t->kind == TYPE_KIND_ARRAY && is_constant_type(program, t->target));
}

/* Whether a test may set this variable. */
static bool is_settable_global(const struct program *program, const struct program_symbol *symbol) {
  const char *name = program_text(program, symbol->name);
  if (symbol->kind != SYMBOL_GLOBAL || !*name || strchr(name, '.') || symbol->is_register)
    return false;
  return symbol->is_defined ? !is_constant_type(program, symbol->type)
                            : is_missing_global(program, symbol);
}

struct walk {
  const struct program *program;
  struct reach *reach;
  unsigned *depths; /* by symbol: 0 if not met, else 1 + the depth */
  GArray *queue;    /* uint32_t: symbols of functions */
  const bool *is_parameter_target;
  unsigned depth;
  struct place at;
};

static void add_once(GArray *array, const void *item) {
  size_t size = g_array_get_element_size(array);
  for (unsigned i = 0; i < array->len; i++)
    if (memcmp(array->data + i * size, item, size) == 0)
      return;
  g_array_append_vals(array, item, 1);
}

static void add_root(struct walk *walk, struct input_place place) {
  GArray *roots = walk->reach->roots;
  for (unsigned r = 0; r < roots->len; r++) {
    const struct input_place *known = &g_array_index(roots, struct input_root, r).place;
    if (known->root == place.root && known->index == place.index &&
        known->argument == place.argument)
      return;
  }
  g_array_append_vals(roots, &(struct input_root){place, walk->depth, walk->at}, 1);
}

static void visit(struct walk *walk, uint32_t index);

static void visit_symbol(struct walk *walk, uint32_t index) {
  const struct program *program = walk->program;
  const struct program_symbol *symbol = &program->symbols[index];
  if (walk->depths[index])
    return;
  walk->depths[index] = walk->depth + 1;
  if (symbol->kind == SYMBOL_FUNCTION && symbol->function != NONE)
    g_array_append_val(walk->queue, index);
  else if (is_stubbed(program, symbol) || is_allocator(program, symbol))
    add_root(walk, (struct input_place){.root = ROOT_RESULT,
                                        .index = index,
                                        .type = program->types[symbol->type].target});
  else if (is_settable_global(program, symbol))
    add_root(walk, (struct input_place){.root = ROOT_GLOBAL, .index = index, .type = symbol->type});
  if (symbol->kind == SYMBOL_STATIC_LOCAL && !is_constant_type(program, symbol->type))
    walk->reach->has_static_locals = true;
  walk->reach->frees |= is_real_among(program, symbol, " free realloc ");
  visit(walk, symbol->initial);
}

static void visit_integer(struct walk *walk, const struct program_expression *integer) {
  const struct program_type *type = &walk->program->types[integer->type];
  if (type->kind != TYPE_KIND_POINTER) {
    if (walk->depth <= NEAR && walk->reach->integers->len < 1000)
      add_once(walk->reach->integers, &integer->value);
    return;
  }
  const struct program_type *target = &walk->program->types[type->target];
  if (target->size == SIZE_UNKNOWN || target->kind == TYPE_KIND_FUNCTION || integer->value <= 0 ||
      integer->value > UINT32_MAX)
    return;
  if (integer->value >= LOWEST_MAPPABLE)
    add_root(walk, (struct input_place){.root = ROOT_REGISTER,
                                        .index = (uint64_t)integer->value,
                                        .type = type->target});
  else if (target->is_volatile && !walk->reach->low_register.what)
    walk->reach->low_register = (struct unsupported){"a register below address 0x10000", walk->at};
}

static void visit(struct walk *walk, uint32_t index) {
  if (index == NONE)
    return;
  const struct program *program = walk->program;
  const struct program_expression *e = &program->expressions[index];
  struct reach *reach = walk->reach;
  switch (e->kind) {
  case EXPRESSION_INTEGER:
    visit_integer(walk, e);
    return;
  case EXPRESSION_FLOAT:
    if (walk->depth <= NEAR)
      add_once(reach->floats, &e->value);
    return;
  case EXPRESSION_STRING:
    if (walk->depth <= NEAR)
      g_ptr_array_add(reach->strings, (char *)program_text(program, e->index));
    return;
  case EXPRESSION_SYMBOL:
    visit_symbol(walk, e->index);
    return;
  case EXPRESSION_BRACES:
    for (uint32_t p = 0; p < e->index; p++)
      visit(walk, program->operands[e->base + p]);
    return;
  case EXPRESSION_MEMBER:
    if (!reach->member_rank[e->index])
      reach->member_rank[e->index] = (uint8_t)MIN(walk->depth + 1, MAX_RANK);
    break;
  case EXPRESSION_ELEMENT:
    visit(walk, e->index);
    break;
  case EXPRESSION_POINTEE:
    if (walk->depth == 0 && walk->is_parameter_target[e->type])
      add_once(reach->pointees, &e->type);
    break;
  default:
    break;
  }
  visit(walk, e->base);
}

static void note_write(struct walk *walk, uint32_t index) {
  const struct program_expression *all = walk->program->expressions;
  while (index != NONE &&
         (all[index].kind == EXPRESSION_MEMBER || all[index].kind == EXPRESSION_ELEMENT ||
          all[index].kind == EXPRESSION_BITS))
    index = all[index].base;
  if (index != NONE && all[index].kind == EXPRESSION_SYMBOL &&
      is_settable_global(walk->program, &walk->program->symbols[all[index].index]))
    add_once(walk->reach->written, &all[index].index);
}

/* A stub may write to a variable whose address it is given, unless the parameter is const. */
static void note_outputs(struct walk *walk, const struct program_statement *call) {
  const struct program *program = walk->program;
  const uint32_t *operands = &program->operands[call->operands.first];
  const struct program_expression *callee = &program->expressions[operands[0]];
  if (callee->kind == EXPRESSION_ADDRESS)
    callee = &program->expressions[callee->base];
  if (callee->kind != EXPRESSION_SYMBOL || !is_stubbed(program, &program->symbols[callee->index]))
    return;
  struct items parameters = program->types[program->symbols[callee->index].type].members;
  for (uint32_t a = 0; a + 1 < call->operands.count; a++) {
    const struct program_expression *argument = &program->expressions[operands[a + 1]];
    if (argument->kind != EXPRESSION_ADDRESS)
      continue;
    const struct program_expression *object = &program->expressions[argument->base];
    uint32_t pointee = a < parameters.count
                           ? program->types[program->members[parameters.first + a].type].target
                           : object->type;
    if (pointee != NONE && object->kind != EXPRESSION_STRING &&
        !is_constant_type(program, pointee) && !is_constant_type(program, object->type))
      add_root(walk, (struct input_place){.root = ROOT_OUTPUT,
                                          .index = callee->index,
                                          .argument = a,
                                          .type = object->type});
  }
}

static void visit_function(struct walk *walk, const struct program_function *function) {
  const struct program *program = walk->program;
  for (uint32_t s = 0; s < function->statements.count; s++) {
    const struct program_statement *statement =
        &program->statements[function->statements.first + s];
    walk->at = statement->at;
    visit(walk, statement->result);
    note_write(walk, statement->result);
    for (uint32_t o = 0; o < statement->operands.count; o++)
      visit(walk, program->operands[statement->operands.first + o]);
    if (statement->kind == STATEMENT_CALL)
      note_outputs(walk, statement);
    if (statement->kind == STATEMENT_SWITCH && walk->depth <= NEAR)
      for (uint32_t j = 1; j < statement->jumps.count; j++)
        add_once(walk->reach->integers, &program->jumps[statement->jumps.first + j].low);
  }
}

struct reach *reach_new(const struct program *program, uint32_t function) {
  struct reach *reach = g_new(struct reach, 1);
  *reach = (struct reach){.roots = g_array_new(false, false, sizeof(struct input_root)),
                          .written = g_array_new(false, false, sizeof(uint32_t)),
                          .integers = g_array_new(false, false, sizeof(int64_t)),
                          .floats = g_array_new(false, false, sizeof(double)),
                          .strings = g_ptr_array_new(),
                          .pointees = g_array_new(false, false, sizeof(uint32_t)),
                          .member_rank = g_malloc0(program->members_count + 1)};
  reach->byte = byte_type(program);
  g_autofree unsigned *depths = g_new0(unsigned, program->symbols_count);
  g_autoptr(GArray) queue = g_array_new(false, false, sizeof(uint32_t));
  g_autofree bool *is_parameter_target = find_parameter_targets(program);
  struct walk walk = {program, reach, depths, queue, .is_parameter_target = is_parameter_target};
  visit_symbol(&walk, program->functions[function].symbol);
  for (unsigned q = 0; q < queue->len; q++) {
    uint32_t symbol = g_array_index(queue, uint32_t, q);
    walk.depth = q == 0 ? 0 : depths[symbol];
    visit_function(&walk, &program->functions[program->symbols[symbol].function]);
  }
  return reach;
}

void reach_free(struct reach *reach) {
  g_array_unref(reach->roots);
  g_array_unref(reach->written);
  g_array_unref(reach->integers);
  g_array_unref(reach->floats);
  g_ptr_array_unref(reach->strings);
  g_array_unref(reach->pointees);
  g_free(reach->member_rank);
  g_free(reach);
}
