/* Parses an assumption by precedence climbing, and resolves its names to places. */
#include "model/assumption.h"

#include <errno.h>
#include <string.h>

enum { MOST_CLAUSES = 2000, DEEPEST = 100 };

/* After an error it goes on with zeros, and reads no more. */
struct parser {
  struct assumption *assumption;
  const struct program *program;
  uint32_t function;
  const char *at;
  unsigned depth;
  GError *error;
};

G_GNUC_PRINTF(3, 4)
static void reject(struct parser *parser, enum assumption_error code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!parser->error)
    parser->error = g_error_new_valist(ASSUMPTION_ERROR, (int)code, format, arguments);
  va_end(arguments);
  parser->at = "";
}

static void skip_spaces(struct parser *parser) {
  while (g_ascii_isspace(*parser->at))
    parser->at++;
}

static bool take(struct parser *parser, const char *token) {
  skip_spaces(parser);
  if (!g_str_has_prefix(parser->at, token))
    return false;
  parser->at += strlen(token);
  return true;
}

static void want(struct parser *parser, const char *what) {
  reject(parser, ASSUMPTION_MALFORMED, "expected %s %s%s%s", what,
         *parser->at ? "before '" : "at the end", parser->at, *parser->at ? "'" : "");
}

static void expect(struct parser *parser, const char *token) {
  g_autofree char *quoted = g_strdup_printf("'%s'", token);
  if (!take(parser, token))
    want(parser, quoted);
}

static char *take_name(struct parser *parser) {
  skip_spaces(parser);
  const char *start = parser->at;
  while (g_ascii_isalnum(*parser->at) || *parser->at == '_')
    parser->at++;
  return g_strndup(start, (gsize)(parser->at - start));
}

static void free_clause(void *clause) {
  g_clear_pointer(&((struct clause *)clause)->places, g_array_unref);
  g_free(clause);
}

static struct clause *constant(struct parser *parser, enum number_kind kind, uint64_t bits) {
  struct clause *clause = g_new0(struct clause, 1);
  clause->kind = kind;
  clause->bits = bits;
  g_ptr_array_add(parser->assumption->clauses, clause);
  if (parser->assumption->clauses->len > MOST_CLAUSES)
    reject(parser, ASSUMPTION_MALFORMED, "it is too long; write it as several");
  return clause;
}

static bool is_constant(const struct clause *clause) { return !clause->left && !clause->places; }

static struct clause *combine(struct parser *parser, enum program_operator operation,
                              struct clause *left, struct clause *right) {
  enum number_kind kind = MAX(left->kind, right->kind);
  const struct clause *other = left->kind == NUMBER_POINTER ? right : left;
  if (kind == NUMBER_POINTER && !((operation == OPERATOR_EQ || operation == OPERATOR_NE) &&
                                  is_constant(other) && other->bits == 0))
    reject(parser, ASSUMPTION_MALFORMED, "a pointer can only be compared with NULL");
  if (kind == NUMBER_DOUBLE && operation >= OPERATOR_REMAINDER && operation < OPERATOR_EQ)
    reject(parser, ASSUMPTION_MALFORMED, "%%, shifts and bit operators need integers");
  struct clause *clause = constant(parser, operation >= OPERATOR_EQ ? NUMBER_SIGNED : kind, 0);
  clause->operation =
      kind == NUMBER_DOUBLE && operation == OPERATOR_DIVIDE ? OPERATOR_DIVIDE_FLOAT : operation;
  clause->left = left;
  clause->right = right;
  return clause;
}

static struct clause *against_zero(struct parser *parser, enum program_operator operation,
                                   struct clause *clause) {
  return combine(parser, operation, clause, constant(parser, NUMBER_SIGNED, 0));
}

static struct clause *parse_number(struct parser *parser) {
  const char *start = parser->at;
  char *end;
  errno = 0;
  bool is_binary = g_ascii_strncasecmp(start, "0b", 2) == 0;
  uint64_t bits = g_ascii_strtoull(is_binary ? start + 2 : start, &end, is_binary ? 2 : 0);
  enum number_kind kind = bits > INT64_MAX ? NUMBER_UNSIGNED : NUMBER_SIGNED;
  if ((end[0] == '.' && end[1] != '.') || g_ascii_tolower(*end) == 'e') {
    double value = g_ascii_strtod(start, &end);
    bits = float_bits(g_ascii_tolower(*end) == 'f' ? (float)value : value, 64);
    kind = NUMBER_DOUBLE;
  }
  parser->at = end + strspn(end, "uUlLfF");
  if (errno == ERANGE)
    reject(parser, ASSUMPTION_MALFORMED, "%.*s is out of range", (int)(end - start), start);
  return constant(parser, kind, bits);
}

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

static bool enter_member(struct parser *parser, struct clause *input, const char *name) {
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

static void enter_element(struct parser *parser, struct clause *input, uint64_t index) {
  const struct program_type *types = parser->program->types;
  const struct program_type *type = input->places ? &types[last_place(input)->type] : NULL;
  if (!type || (type->kind != TYPE_KIND_POINTER && type->kind != TYPE_KIND_ARRAY)) {
    reject(parser, ASSUMPTION_MALFORMED, "*, -> and [] need a pointer or an array");
    return;
  }
  uint64_t stride = stride_of(&types[type->target]);
  if (index >= MIN(type->kind == TYPE_KIND_ARRAY ? type->size : SIZE_UNKNOWN, UINT32_MAX) / stride)
    reject(parser, ASSUMPTION_MALFORMED, "index %" G_GINT64_FORMAT " is outside the array",
           (int64_t)index);
  if (type->kind == TYPE_KIND_POINTER && input->repeats)
    reject(parser, ASSUMPTION_MALFORMED, "it cannot follow a pointer that is volatile or a result");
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

static struct clause *parse_named_constant(struct parser *parser, const char *name) {
  const struct program *program = parser->program;
  for (uint32_t t = 0; t < program->types_count; t++) {
    const struct program_type *type = &program->types[t];
    for (uint32_t m = 0; type->kind == TYPE_KIND_INTEGER && m < type->members.count; m++) {
      const struct program_member *enumerator = &program->members[type->members.first + m];
      if (is_named(parser, enumerator->name, name))
        return constant(parser, NUMBER_SIGNED, (uint64_t)enumerator->position);
    }
  }
  if (!g_strv_contains((const char *const[]){"NULL", "false", "true", NULL}, name))
    reject(parser, ASSUMPTION_UNKNOWN_NAME,
           "'%s' is not a parameter, global, enumerator or external function here", name);
  return constant(parser, NUMBER_SIGNED, strcmp(name, "true") == 0);
}

static struct clause *parse_name(struct parser *parser) {
  g_autofree char *name = take_name(parser);
  struct input_place place;
  if (!*name)
    want(parser, "a name or a number");
  if (!*name || !find_root(parser, name, &place))
    return parse_named_constant(parser, name);
  struct clause *input = constant(parser, NUMBER_SIGNED, 0);
  input->places = g_array_new(false, false, sizeof place);
  g_array_append_val(input->places, place);
  input->repeats = place.root == ROOT_RESULT;
  move_to(parser, input, place.type, 0);
  if (place.root == ROOT_RESULT) {
    expect(parser, "(");
    expect(parser, ")");
  }
  return input;
}

static struct clause *parse_binary(struct parser *parser, int lowest);

static void parse_suffixes(struct parser *parser, struct clause *input) {
  for (;;) {
    if (take(parser, "[")) {
      const struct clause *index = parse_binary(parser, 0);
      if (!is_constant(index) || index->kind == NUMBER_DOUBLE)
        reject(parser, ASSUMPTION_MALFORMED, "an index has to be a whole number or an enumerator");
      enter_element(parser, input, index->bits);
      expect(parser, "]");
      continue;
    }
    if (take(parser, "->"))
      enter_element(parser, input, 0);
    else if (g_str_has_prefix(parser->at, "..") || !take(parser, "."))
      return;
    g_autofree char *name = take_name(parser);
    if (!enter_member(parser, input, name))
      reject(parser, ASSUMPTION_UNKNOWN_NAME, "there is no member '%s'", name);
  }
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

/* Ends the way to an input, which is now used as a number. */
static struct clause *as_value(struct parser *parser, struct clause *clause) {
  if (!clause->places)
    return clause;
  const struct program_type *type = &parser->program->types[last_place(clause)->type];
  if (!is_modelled(type))
    reject(parser, ASSUMPTION_MALFORMED,
           "only integers of up to 64 bits, floats, doubles and pointers have a value; name a "
           "member or an element");
  if (type->kind != TYPE_KIND_INTEGER)
    clause->kind = type->kind == TYPE_KIND_FLOAT ? NUMBER_DOUBLE : NUMBER_POINTER;
  else if (!type->is_signed && type->precision == 64)
    clause->kind = NUMBER_UNSIGNED;
  const struct clause **repeated = &parser->assumption->repeated;
  if (clause->repeats && *repeated && !is_same_input(clause, *repeated))
    reject(parser, ASSUMPTION_MALFORMED,
           "it names two volatiles or results; give each an assumption of its own");
  if (clause->repeats)
    *repeated = clause;
  return clause;
}

static struct clause *parse_unary(struct parser *parser);

static struct clause *parse_negation(struct parser *parser) {
  struct clause *operand = as_value(parser, parse_unary(parser));
  if (!is_constant(operand))
    return combine(parser, OPERATOR_SUBTRACT, constant(parser, NUMBER_SIGNED, 0), operand);
  if (operand->kind == NUMBER_DOUBLE)
    return constant(parser, NUMBER_DOUBLE, float_bits(-float_value(operand->bits, 64), 64));
  return constant(parser, NUMBER_SIGNED, -operand->bits);
}

static struct clause *parse_primary(struct parser *parser) {
  const char *at = parser->at;
  if (g_ascii_isdigit(at[0]) || (at[0] == '.' && g_ascii_isdigit(at[1])))
    return parse_number(parser);
  if (at[0] == '\'' && at[1] && at[2] == '\'') {
    parser->at += 3;
    return constant(parser, NUMBER_SIGNED, (uint8_t)at[1]);
  }
  bool is_bracketed = take(parser, "(");
  struct clause *clause = is_bracketed ? parse_binary(parser, 0) : parse_name(parser);
  if (is_bracketed)
    expect(parser, ")");
  if (clause->places)
    parse_suffixes(parser, clause);
  return clause;
}

static struct clause *parse_unary(struct parser *parser) {
  if (++parser->depth > DEEPEST)
    reject(parser, ASSUMPTION_MALFORMED, "it is nested too deeply");
  struct clause *clause;
  if (take(parser, "!")) {
    clause = against_zero(parser, OPERATOR_EQ, as_value(parser, parse_unary(parser)));
  } else if (take(parser, "~")) {
    clause = as_value(parser, parse_unary(parser));
    clause = combine(parser, OPERATOR_XOR, clause, constant(parser, NUMBER_SIGNED, UINT64_MAX));
  } else if (take(parser, "-")) {
    clause = parse_negation(parser);
  } else if (take(parser, "*")) {
    clause = parse_unary(parser);
    enter_element(parser, clause, 0);
  } else {
    take(parser, "+");
    clause = parse_primary(parser);
  }
  parser->depth--;
  return clause;
}

enum { LOGICAL_PRECEDENCE = 2, RANGE_PRECEDENCE = 7 };

static double number_of(const struct clause *clause) {
  if (clause->kind == NUMBER_DOUBLE)
    return float_value(clause->bits, 64);
  return clause->kind == NUMBER_SIGNED ? (double)(int64_t)clause->bits : (double)clause->bits;
}

static struct clause *parse_range(struct parser *parser, struct clause *value) {
  struct clause *low = as_value(parser, parse_binary(parser, RANGE_PRECEDENCE + 1));
  expect(parser, "..");
  struct clause *high = as_value(parser, parse_binary(parser, RANGE_PRECEDENCE + 1));
  bool is_fixed = is_constant(low) && is_constant(high);
  if (is_fixed && number_of(low) > number_of(high))
    reject(parser, ASSUMPTION_MALFORMED, "the range is empty; write the lower bound first");
  low = combine(parser, OPERATOR_GE, value, low);
  return combine(parser, OPERATOR_AND, low, combine(parser, OPERATOR_LE, value, high));
}

static struct clause *parse_binary(struct parser *parser, int lowest) {
  /* A token comes before those that it starts with. */
  static const struct infix {
    const char *token;
    int precedence;
    enum program_operator operation;
  } infixes[] = {{"||", 1, OPERATOR_OR},          {"&&", 2, OPERATOR_AND},
                 {"|", 3, OPERATOR_OR},           {"^", 4, OPERATOR_XOR},
                 {"&", 5, OPERATOR_AND},          {"==", 6, OPERATOR_EQ},
                 {"!=", 6, OPERATOR_NE},          {"<<", 8, OPERATOR_SHIFT_LEFT},
                 {">>", 8, OPERATOR_SHIFT_RIGHT}, {"<=", 7, OPERATOR_LE},
                 {">=", 7, OPERATOR_GE},          {"<", 7, OPERATOR_LT},
                 {">", 7, OPERATOR_GT},           {"in", RANGE_PRECEDENCE, OPERATOR_OTHER},
                 {"+", 9, OPERATOR_ADD},          {"-", 9, OPERATOR_SUBTRACT},
                 {"*", 10, OPERATOR_MULTIPLY},    {"/", 10, OPERATOR_DIVIDE},
                 {"%", 10, OPERATOR_REMAINDER},   {NULL, -1, OPERATOR_OTHER}};
  struct clause *left = parse_unary(parser);
  for (bool is_ordering = false;;) {
    skip_spaces(parser);
    const struct infix *infix = infixes;
    while (infix->token && !g_str_has_prefix(parser->at, infix->token))
      infix++;
    if (!infix->token || infix->precedence < lowest)
      return left;
    take(parser, infix->token);
    if (is_ordering && infix->precedence == RANGE_PRECEDENCE)
      reject(parser, ASSUMPTION_MALFORMED, "comparisons do not chain; write 'x in 1..9' or use &&");
    is_ordering = infix->precedence == RANGE_PRECEDENCE;
    left = as_value(parser, left);
    if (infix->operation == OPERATOR_OTHER) {
      left = parse_range(parser, left);
      continue;
    }
    struct clause *right = as_value(parser, parse_binary(parser, infix->precedence + 1));
    if (infix->precedence <= LOGICAL_PRECEDENCE) {
      left = against_zero(parser, OPERATOR_NE, left);
      right = against_zero(parser, OPERATOR_NE, right);
    }
    left = combine(parser, infix->operation, left, right);
  }
}

char *assumption_trim(char *line) {
  char *end = line;
  while (*end && *end != '#' && !(end[0] == '/' && end[1] == '/'))
    end += end[0] == '\'' && end[1] && end[2] == '\'' ? 3 : 1;
  while (end > line && (g_ascii_isspace(end[-1]) || end[-1] == ';'))
    end--;
  *end = '\0';
  return g_strchug(line);
}

struct assumption *assumption_parse(const struct program *program, uint32_t function,
                                    const char *text, GError **error) {
  struct assumption *assumption = g_new0(struct assumption, 1);
  assumption->program = program;
  assumption->text = g_strstrip(g_strdup(text));
  assumption->clauses = g_ptr_array_new_with_free_func(free_clause);
  struct parser parser = {assumption, program, function, assumption->text, 0, NULL};
  assumption->whole =
      against_zero(&parser, OPERATOR_NE, as_value(&parser, parse_binary(&parser, 0)));
  if (*parser.at)
    want(&parser, *parser.at == '=' ? "'=='" : "an operator");
  if (!parser.error)
    return assumption;
  g_propagate_prefixed_error(error, parser.error, "in '%s': ", assumption->text);
  assumption_free(assumption);
  return NULL;
}

void assumption_free(struct assumption *assumption) {
  if (!assumption)
    return;
  g_ptr_array_unref(assumption->clauses);
  g_free(assumption->text);
  g_free(assumption);
}
