/* Parses and evaluates a small part of ECMAScript, with false as 0 and true as 1. */
#include "assist/scenario/expression.h"

#include <string.h>

#define MAX_LENGTH 2000 /* bounds the recursion */

/* clang-format off */
enum operation {
  OR, AND, EQUAL, UNEQUAL, AT_MOST, AT_LEAST, LESS, MORE, ADD, SUBTRACT, MULTIPLY, REMAINDER,
  NUMBER, COUNTER, IN_STATE
};

static const struct {
  const char *text;
  enum operation operation;
  unsigned precedence;
} operators[] = {
  {"||", OR, 1}, {"&&", AND, 2},
  {"===", EQUAL, 3}, {"!==", UNEQUAL, 3}, {"==", EQUAL, 3}, {"!=", UNEQUAL, 3},
  {"<=", AT_MOST, 4}, {">=", AT_LEAST, 4}, {"<", LESS, 4}, {">", MORE, 4},
  {"+", ADD, 5}, {"-", SUBTRACT, 5}, {"*", MULTIPLY, 6}, {"%", REMAINDER, 6}};
/* clang-format on */

struct expression {
  enum operation operation;
  int32_t value; /* the number, or an index */
  struct expression *left, *right;
};

struct parser {
  const char *at;
  const char *mistake; /* where the first one is */
  name_finder *find;
  void *data;
};

static struct expression *node(enum operation operation, int32_t value, struct expression *left,
                               struct expression *right) {
  struct expression made = {operation, value, left, right};
  return g_memdup2(&made, sizeof made);
}

void expression_free(struct expression *expression) {
  if (!expression)
    return;
  expression_free(expression->left);
  expression_free(expression->right);
  g_free(expression);
}

static bool take(struct parser *parser, const char *text) {
  parser->at += strspn(parser->at, " \t\r\n");
  bool is_there = g_str_has_prefix(parser->at, text);
  parser->at += is_there ? strlen(text) : 0;
  return is_there;
}

static void expect(struct parser *parser, bool holds, const char *place) {
  if (!holds && !parser->mistake)
    parser->mistake = place;
}

static char *take_span(struct parser *parser, size_t length) {
  parser->at += length;
  return g_strndup(parser->at - length, length);
}

static struct expression *parse_word(struct parser *parser) {
  const char *start = parser->at;
  g_autofree char *word =
      take_span(parser, strspn(start, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$"));
  guint64 number;
  if (g_ascii_string_to_unsigned(word, 10, 0, INT32_MAX, &number, NULL))
    return node(NUMBER, (int32_t)number, NULL, NULL);
  if (g_str_equal(word, "true") || g_str_equal(word, "false"))
    return node(NUMBER, *word == 't', NULL, NULL);
  bool is_state = g_str_equal(word, "In") && take(parser, "(");
  if (is_state) {
    const char *quote = take(parser, "'") ? "'" : take(parser, "\"") ? "\"" : "";
    g_free(word);
    word = take_span(parser, strcspn(parser->at, "'\")"));
    expect(parser, take(parser, quote) && take(parser, ")"), start);
  }
  int index = parser->find(word, is_state, parser->data);
  expect(parser, index >= 0, start);
  return node(is_state ? IN_STATE : COUNTER, index, NULL, NULL);
}

static struct expression *parse_operations(struct parser *parser, unsigned least_precedence);

static struct expression *parse_operand(struct parser *parser) {
  if (take(parser, "!"))
    return node(EQUAL, 0, node(NUMBER, 0, NULL, NULL), parse_operand(parser));
  expect(parser, !take(parser, "--"), parser->at);
  if (take(parser, "-"))
    return node(SUBTRACT, 0, node(NUMBER, 0, NULL, NULL), parse_operand(parser));
  if (!take(parser, "("))
    return parse_word(parser);
  const char *start = parser->at - 1;
  struct expression *inner = parse_operations(parser, 1);
  expect(parser, take(parser, ")"), start);
  return inner;
}

static struct expression *parse_operations(struct parser *parser, unsigned least_precedence) {
  struct expression *left = parse_operand(parser);
  for (size_t i = 0; i < G_N_ELEMENTS(operators) && !parser->mistake;)
    if (operators[i].precedence >= least_precedence && take(parser, operators[i].text)) {
      left = node(operators[i].operation, 0, left,
                  parse_operations(parser, operators[i].precedence + 1));
      i = 0;
    } else {
      i++;
    }
  return left;
}

struct expression *expression_parse(const char *text, name_finder *find, void *data,
                                    GError **error) {
  if (strlen(text) > MAX_LENGTH) {
    fail(error, "an expression has at most %d bytes", MAX_LENGTH);
    return NULL;
  }
  struct parser parser = {text, NULL, find, data};
  struct expression *expression = parse_operations(&parser, 1);
  take(&parser, "");
  expect(&parser, !*parser.at, parser.at);
  if (!parser.mistake)
    return expression;
  fail(error,
       "\"%s\" is not supported at \"%s\"; use whole numbers, true, false, counters from <data>, "
       "In('state'), comparisons and + - * %% ! && ||",
       text, parser.mistake);
  expression_free(expression);
  return NULL;
}

bool expression_mark_counters(const struct expression *expression, bool *flags) {
  if (!expression)
    return false;
  bool is_new = expression->operation == COUNTER && !flags[expression->value];
  if (is_new)
    flags[expression->value] = true;
  is_new |= expression_mark_counters(expression->left, flags);
  is_new |= expression_mark_counters(expression->right, flags);
  return is_new;
}

static int64_t apply(enum operation operation, int64_t a, int64_t b) {
  /* clang-format off */
  const int64_t results[] = {
    [OR] = b, [AND] = b, [EQUAL] = a == b, [UNEQUAL] = a != b,
    [AT_MOST] = a <= b, [AT_LEAST] = a >= b, [LESS] = a < b, [MORE] = a > b,
    [ADD] = a + b, [SUBTRACT] = a - b, [MULTIPLY] = a * b, [REMAINDER] = b ? a % b : INT64_MAX};
  /* clang-format on */
  return results[operation];
}

bool expression_evaluate(const struct expression *expression, const int32_t *counters,
                         const GArray *active, int32_t *value) {
  enum operation operation = expression->operation;
  if (operation == IN_STATE) {
    *value = false;
    for (unsigned i = 0; i < active->len; i++)
      *value |= g_array_index(active, unsigned, i) == (unsigned)expression->value;
    return true;
  }
  if (operation == NUMBER || operation == COUNTER) {
    *value = operation == NUMBER ? expression->value : counters[expression->value];
    return true;
  }
  if (!expression_evaluate(expression->left, counters, active, value))
    return false;
  if ((operation == OR && *value) || (operation == AND && !*value))
    return true;
  int32_t right;
  if (!expression_evaluate(expression->right, counters, active, &right))
    return false;
  int64_t result = apply(operation, *value, right);
  *value = (int32_t)result;
  return *value == result;
}
