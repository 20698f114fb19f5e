/* Resolves an assumption's names, members and indices to the places of inputs. */
#include "model/assumption_parser.h"

#include <string.h>

static bool is_named(const struct parser *parser, text_id text, const char *name) {
  return strcmp(program_text(parser->program, text), name) == 0;
}

static struct input_place *last_place(const struct clause *input) {
  return &g_array_index(input->places, struct input_place, input->places->len - 1);
}

static void move_to(struct parser *parser, struct clause *input, uint32_t type, uint64_t bits) {
  last_place(input)->type = type;
  last_place(input)->bit += bits;
  input->repeats |= parser->program->types[type].is_volatile;
}

bool enter_member(struct parser *parser, struct clause *input, const char *name) {
  struct input_place whole = *last_place(input);
  const struct program_type *type = &parser->program->types[whole.type];
  bool has_fields = type->kind == TYPE_KIND_STRUCT || type->kind == TYPE_KIND_UNION;
  for (uint32_t m = 0; has_fields && m < type->members.count; m++) {
    const struct program_member *member = &parser->program->members[type->members.first + m];
    if (member->name && !is_named(parser, member->name, name))
      continue;
    move_to(parser, input, member->type, (uint64_t)member->position);
    last_place(input)->is_bit_field = member->is_bit_field;
    if (member->name || enter_member(parser, input, name))
      return true;
    *last_place(input) = whole;
  }
  return false;
}

void enter_element(struct parser *parser, struct clause *input, uint64_t index) {
  const struct program_type *types = parser->program->types;
  const struct program_type *type = input->places ? &types[last_place(input)->type] : NULL;
  if (!type || (type->kind != TYPE_KIND_POINTER && type->kind != TYPE_KIND_ARRAY)) {
    parser_reject(parser, ASSUMPTION_MALFORMED, "*, -> and [] need a pointer or an array");
    return;
  }
  uint64_t stride = stride_of(&types[type->target]);
  if (index >= MIN(type->kind == TYPE_KIND_ARRAY ? type->size : SIZE_UNKNOWN, UINT32_MAX) / stride)
    parser_reject(parser, ASSUMPTION_MALFORMED, "index %" G_GINT64_FORMAT " is outside the array",
                  (int64_t)index);
  if (type->kind == TYPE_KIND_POINTER && input->repeats)
    parser_reject(parser, ASSUMPTION_MALFORMED,
                  "it cannot follow a pointer that is volatile or a result");
  if (type->kind == TYPE_KIND_POINTER)
    g_array_append_val(input->places, (struct input_place){.root = ROOT_OBJECT});
  move_to(parser, input, type->target, index * stride * 8);
}

static bool find_root(const struct parser *parser, const char *name, struct input_place *place) {
  const struct program *program = parser->program;
  struct items parameters = program->functions[parser->function].parameters;
  for (uint32_t p = 0; p < parameters.count; p++) {
    const struct program_symbol *symbol = &program->symbols[parameters.first + p];
    *place = (struct input_place){ROOT_PARAMETER, p, .type = symbol->type};
    if (is_named(parser, symbol->name, name))
      return true;
  }
  for (uint32_t s = 0; s < program->symbols_count; s++) {
    const struct program_symbol *symbol = &program->symbols[s];
    bool is_result = symbol->kind == SYMBOL_FUNCTION && symbol->function == NONE;
    *place = (struct input_place){is_result ? ROOT_RESULT : ROOT_GLOBAL, s,
                                  .type = is_result ? program->types[symbol->type].target
                                                    : symbol->type};
    if ((is_result || symbol->kind == SYMBOL_GLOBAL) && is_named(parser, symbol->name, name))
      return true;
  }
  return false;
}

struct clause *find_input(struct parser *parser, const char *name) {
  struct input_place place;
  if (!find_root(parser, name, &place))
    return NULL;
  struct clause *input = parser_constant(parser, NUMBER_SIGNED, 0);
  input->places = g_array_new(false, false, sizeof place);
  g_array_append_val(input->places, place);
  input->repeats = place.root == ROOT_RESULT;
  move_to(parser, input, place.type, 0);
  return input;
}

struct clause *find_constant(struct parser *parser, const char *name) {
  const struct program *program = parser->program;
  for (uint32_t t = 0; t < program->types_count; t++) {
    const struct program_type *type = &program->types[t];
    for (uint32_t m = 0; type->kind == TYPE_KIND_INTEGER && m < type->members.count; m++) {
      const struct program_member *enumerator = &program->members[type->members.first + m];
      if (is_named(parser, enumerator->name, name))
        return parser_constant(parser, NUMBER_SIGNED, (uint64_t)enumerator->position);
    }
  }
  if (!g_strv_contains((const char *const[]){"NULL", "false", "true", NULL}, name))
    parser_reject(parser, ASSUMPTION_UNKNOWN_NAME,
                  "'%s' is not a parameter, global, enumerator or external function here", name);
  return parser_constant(parser, NUMBER_SIGNED, strcmp(name, "true") == 0);
}

static bool is_same_input(const struct clause *a, const struct clause *b) {
  bool is_same = a->places->len == b->places->len;
  for (guint p = 0; is_same && p < a->places->len; p++) {
    const struct input_place *x = &g_array_index(a->places, struct input_place, p),
                             *y = &g_array_index(b->places, struct input_place, p);
    is_same = x->root == y->root && x->index == y->index && x->bit == y->bit;
  }
  return is_same;
}

struct clause *as_value(struct parser *parser, struct clause *clause) {
  if (!clause->places)
    return clause;
  const struct program_type *type = &parser->program->types[last_place(clause)->type];
  if (!is_modelled(type))
    parser_reject(
        parser, ASSUMPTION_MALFORMED,
        "only integers of up to 64 bits, floats, doubles and pointers have a value; name a "
        "member or an element");
  if (type->kind != TYPE_KIND_INTEGER)
    clause->kind = type->kind == TYPE_KIND_FLOAT ? NUMBER_DOUBLE : NUMBER_POINTER;
  else if (!type->is_signed && type->precision == 64)
    clause->kind = NUMBER_UNSIGNED;
  const struct clause **repeated = &parser->assumption->repeated;
  if (clause->repeats && *repeated && !is_same_input(clause, *repeated))
    parser_reject(parser, ASSUMPTION_MALFORMED,
                  "it names two volatiles or results; give each an assumption of its own");
  if (clause->repeats)
    *repeated = clause;
  return clause;
}
