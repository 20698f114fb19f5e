/* Parses an assumption by precedence climbing. */
#include "model/assumption_parser.h"

#include <errno.h>
#include <string.h>

enum { MOST_CLAUSES = 2000, DEEPEST = 100 };

void parser_reject(struct parser *parser, enum assumption_error code, const char *format, ...) {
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
  parser_reject(parser, ASSUMPTION_MALFORMED, "expected %s %s%s%s", what,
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

struct clause *parser_constant(struct parser *parser, enum number_kind kind, uint64_t bits) {
  struct clause *clause = g_new0(struct clause, 1);
  clause->kind = kind;
  clause->bits = bits;
  g_ptr_array_add(parser->assumption->clauses, clause);
  if (parser->assumption->clauses->len > MOST_CLAUSES)
    parser_reject(parser, ASSUMPTION_MALFORMED, "it is too long; write it as several");
  return clause;
}

static bool is_constant(const struct clause *clause) { return !clause->left && !clause->places; }

static struct clause *combine(struct parser *parser, enum program_operator operation,
                              struct clause *left, struct clause *right) {
  enum number_kind kind = MAX(left->kind, right->kind);
  const struct clause *other = left->kind == NUMBER_POINTER ? right : left;
  if (kind == NUMBER_POINTER && !((operation == OPERATOR_EQ || operation == OPERATOR_NE) &&
                                  is_constant(other) && other->bits == 0))
    parser_reject(parser, ASSUMPTION_MALFORMED, "a pointer can only be compared with NULL");
  if (kind == NUMBER_DOUBLE && operation >= OPERATOR_REMAINDER && operation < OPERATOR_EQ)
    parser_reject(parser, ASSUMPTION_MALFORMED, "%%, shifts and bit operators need integers");
  struct clause *clause =
      parser_constant(parser, operation >= OPERATOR_EQ ? NUMBER_SIGNED : kind, 0);
  clause->operation =
      kind == NUMBER_DOUBLE && operation == OPERATOR_DIVIDE ? OPERATOR_DIVIDE_FLOAT : operation;
  clause->left = left;
  clause->right = right;
  return clause;
}

static struct clause *against_zero(struct parser *parser, enum program_operator operation,
                                   struct clause *clause) {
  return combine(parser, operation, clause, parser_constant(parser, NUMBER_SIGNED, 0));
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
    parser_reject(parser, ASSUMPTION_MALFORMED, "%.*s is out of range", (int)(end - start), start);
  return parser_constant(parser, kind, bits);
}

static struct clause *parse_name(struct parser *parser) {
  g_autofree char *name = take_name(parser);
  if (!*name)
    want(parser, "a name or a number");
  struct clause *input = *name ? find_input(parser, name) : NULL;
  if (!input)
    return find_constant(parser, name);
  if (g_array_index(input->places, struct input_place, 0).root == ROOT_RESULT) {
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
        parser_reject(parser, ASSUMPTION_MALFORMED,
                      "an index has to be a whole number or an enumerator");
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
      parser_reject(parser, ASSUMPTION_UNKNOWN_NAME, "there is no member '%s'", name);
  }
}

static struct clause *parse_unary(struct parser *parser);

static struct clause *parse_negation(struct parser *parser) {
  struct clause *operand = as_value(parser, parse_unary(parser));
  if (!is_constant(operand))
    return combine(parser, OPERATOR_SUBTRACT, parser_constant(parser, NUMBER_SIGNED, 0), operand);
  if (operand->kind == NUMBER_DOUBLE)
    return parser_constant(parser, NUMBER_DOUBLE, float_bits(-float_value(operand->bits, 64), 64));
  return parser_constant(parser, NUMBER_SIGNED, -operand->bits);
}

static struct clause *parse_primary(struct parser *parser) {
  const char *at = parser->at;
  if (g_ascii_isdigit(at[0]) || (at[0] == '.' && g_ascii_isdigit(at[1])))
    return parse_number(parser);
  if (at[0] == '\'' && at[1] && at[2] == '\'') {
    parser->at += 3;
    return parser_constant(parser, NUMBER_SIGNED, (uint8_t)at[1]);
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
    parser_reject(parser, ASSUMPTION_MALFORMED, "it is nested too deeply");
  struct clause *clause;
  if (take(parser, "!")) {
    clause = against_zero(parser, OPERATOR_EQ, as_value(parser, parse_unary(parser)));
  } else if (take(parser, "~")) {
    clause = as_value(parser, parse_unary(parser));
    clause =
        combine(parser, OPERATOR_XOR, clause, parser_constant(parser, NUMBER_SIGNED, UINT64_MAX));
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
    parser_reject(parser, ASSUMPTION_MALFORMED, "the range is empty; write the lower bound first");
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
      parser_reject(parser, ASSUMPTION_MALFORMED,
                    "comparisons do not chain; write 'x in 1..9' or use &&");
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
