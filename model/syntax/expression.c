/* Parses expressions. Operators that bind tighter than && need no precedence among themselves,
   since whatever they build is one condition. */
#include "model/syntax/parser.h"

#include <string.h>

static uint32_t parse_unary(struct parser *parser);

static uint32_t add_operand(struct parser *parser, uint32_t begin, struct operand operand) {
  operand.range = (struct range){begin, parser->at};
  if (operand.kind != OPERAND_LEAF) {
    operand.has_operator |= operand_at(parser, operand.left)->has_operator;
    operand.has_users_operator |= operand_at(parser, operand.left)->has_users_operator;
  }
  g_array_append_val(parser->operands, operand);
  return parser->operands->len - 1;
}

static uint32_t add_leaf(struct parser *parser, uint32_t begin) {
  return add_operand(parser, begin, (struct operand){.kind = OPERAND_LEAF});
}

static uint32_t add_around(struct parser *parser, uint32_t begin, enum operand_kind kind,
                           uint32_t inner) {
  return add_operand(parser, begin, (struct operand){.kind = kind, .left = inner});
}

static void parse_unevaluated(struct parser *parser, uint32_t (*parse)(struct parser *)) {
  struct context outer = parser->context;
  parser->context.mode = MODE_UNEVALUATED;
  parse(parser);
  parser->context = outer;
}

void parse_unevaluated_constant(struct parser *parser) {
  parse_unevaluated(parser, parse_assignment);
}

/* Skips a type name, up to `stop` or the closing parenthesis. */
static void skip_type(struct parser *parser, enum token_kind stop) {
  while (!parser->failed && peek(parser, 0) != stop && peek(parser, 0) != TOKEN_CLOSE_PAREN)
    parser->at = next_at_same_depth(parser, parser->at);
}

static void parse_arguments(struct parser *parser) {
  require(parser, TOKEN_OPEN_PAREN);
  if (accept_token(parser, TOKEN_CLOSE_PAREN))
    return;
  do
    use_value(parser, parse_assignment(parser));
  while (accept_token(parser, TOKEN_COMMA));
  require(parser, TOKEN_CLOSE_PAREN);
}

/* An arm may be assigned to, so it is used as a value only if it is a decision. */
static void parse_selection(struct parser *parser) {
  bool is_generic = peek(parser, 0) == TOKEN_GENERIC;
  advance(parser);
  require(parser, TOKEN_OPEN_PAREN);
  skip_type(parser, TOKEN_COMMA);
  struct context outer = parser->context;
  parser->context.may_be_discarded = true;
  while (accept_token(parser, TOKEN_COMMA)) {
    if (is_generic) {
      skip_type(parser, TOKEN_COLON);
      require(parser, TOKEN_COLON);
    }
    uint32_t arm = parse_assignment(parser);
    if (operand_at(parser, arm)->has_operator)
      use_value(parser, arm);
  }
  parser->context = outer;
  require(parser, TOKEN_CLOSE_PAREN);
}

static bool has_no_effect(const struct parser *parser, struct range range) {
  for (uint32_t t = range.begin; t < range.end; t++) {
    enum token_kind kind = parser->tokens[t].kind, next = parser->tokens[t + 1].kind;
    if (kind == TOKEN_INCREMENT || kind == TOKEN_ASSIGN || kind == TOKEN_COMPOUND_ASSIGN ||
        kind == TOKEN_OPEN_BRACE || kind == TOKEN_AND_AND || kind == TOKEN_OR_OR ||
        kind == TOKEN_QUERY ||
        (next == TOKEN_OPEN_PAREN && (kind == TOKEN_NAME || kind == TOKEN_CLOSE_PAREN)))
      return false;
  }
  return true;
}

static int8_t predicted_value(const struct parser *parser, struct range hint) {
  while (parser->tokens[hint.begin].kind == TOKEN_OPEN_PAREN)
    hint.begin++;
  const char *text = parser->tokens[hint.begin].text;
  return (int8_t)(strcmp(text, "0") == 0 ? 0 : strcmp(text, "1") == 0 ? 1 : -1);
}

/* A decision looks through __builtin_expect by dropping it, which its hint must allow. */
static uint32_t parse_expect(struct parser *parser) {
  uint32_t begin = parser->at;
  advance(parser);
  require(parser, TOKEN_OPEN_PAREN);
  uint32_t value = parse_assignment(parser);
  struct range hint = {parser->at + 1, 0};
  while (accept_token(parser, TOKEN_COMMA))
    use_value(parser, parse_assignment(parser));
  hint.end = parser->at;
  require(parser, TOKEN_CLOSE_PAREN);
  if (parser->failed || hint.begin > hint.end || !has_no_effect(parser, hint)) {
    use_value(parser, value);
    return add_leaf(parser, begin);
  }
  struct operand expect = {OPERAND_EXPECT, .left = value,
                           .expected = predicted_value(parser, hint)};
  return add_operand(parser, begin, expect);
}

static uint32_t parse_parenthesised(struct parser *parser) {
  uint32_t begin = parser->at;
  if (parser->opens_assert[begin]) {
    skip_assert(parser);
    return add_leaf(parser, begin);
  }
  if (starts_type(parser, begin + 1)) { /* a compound literal; parse_unary has taken casts */
    struct context outer = parser->context;
    if (peek(parser, 1) == TOKEN_STATIC)
      parser->context.mode = MODE_UNEVALUATED;
    skip_group(parser, TOKEN_OPEN_PAREN);
    parse_initialiser(parser);
    parser->context = outer;
    return add_leaf(parser, begin);
  }
  advance(parser);
  if (peek(parser, 0) == TOKEN_OPEN_BRACE) {
    parse_block(parser);
    require(parser, TOKEN_CLOSE_PAREN);
    return add_leaf(parser, begin);
  }
  uint32_t inner = parse_expression(parser);
  require(parser, TOKEN_CLOSE_PAREN);
  return add_around(parser, begin, OPERAND_GROUP, inner);
}

static uint32_t parse_primary(struct parser *parser) {
  uint32_t begin = parser->at;
  switch (peek(parser, 0)) {
  case TOKEN_OPEN_PAREN:
    return parse_parenthesised(parser);
  case TOKEN_EXPECT:
    return parse_expect(parser);
  case TOKEN_NAME:
  case TOKEN_CONSTANT:
    parser->tokens[begin].is_operand =
        peek(parser, 0) == TOKEN_NAME && parser->context.mode != MODE_UNEVALUATED;
    advance(parser);
    break;
  case TOKEN_STRING:
    while (accept_token(parser, TOKEN_STRING))
      continue;
    break;
  case TOKEN_GENERIC:
  case TOKEN_CHOOSE:
    parse_selection(parser);
    break;
  case TOKEN_UNEVALUATED:
    advance(parser);
    skip_group(parser, TOKEN_OPEN_PAREN);
    break;
  case TOKEN_VALUE_THEN_TYPE:
    advance(parser);
    require(parser, TOKEN_OPEN_PAREN);
    use_value(parser, parse_assignment(parser));
    skip_type(parser, TOKEN_CLOSE_PAREN);
    require(parser, TOKEN_CLOSE_PAREN);
    break;
  default:
    reject_syntax(parser);
  }
  return add_leaf(parser, begin);
}

static bool names_bit_field(const struct parser *parser, const struct token *member) {
  return member->is_bit_field || g_hash_table_contains(parser->bit_fields, member->text);
}

static uint32_t parse_postfix(struct parser *parser) {
  uint32_t begin = parser->at, operand = parse_primary(parser);
  for (;;) {
    struct operand whole = {.kind = OPERAND_LEAF};
    enum token_kind kind = peek(parser, 0);
    if (kind == TOKEN_OPEN_PAREN) {
      use_value(parser, operand);
      parser->code_count += !g_str_has_prefix(parser->tokens[begin].text, "__builtin_") &&
                            !parser->tokens[begin].is_system &&
                            parser->context.mode == MODE_MEASURED;
      parse_arguments(parser);
    } else if (accept_token(parser, TOKEN_OPEN_SQUARE)) {
      use_value(parser, operand);
      use_value(parser, parse_expression(parser));
      require(parser, TOKEN_CLOSE_SQUARE);
    } else if (accept_token(parser, TOKEN_DOT) || accept_token(parser, TOKEN_ARROW)) {
      whole.may_be_bit_field =
          peek(parser, 0) == TOKEN_NAME && names_bit_field(parser, &parser->tokens[parser->at]);
      require(parser, TOKEN_NAME);
    } else if (!accept_token(parser, TOKEN_INCREMENT)) {
      return operand;
    }
    operand = add_operand(parser, begin, whole);
  }
}

static bool at_cast(const struct parser *parser) {
  return peek(parser, 0) == TOKEN_OPEN_PAREN && starts_type(parser, parser->at + 1) &&
         parser->tokens[parser->partner[parser->at] + 1].kind != TOKEN_OPEN_BRACE;
}

static uint32_t parse_unary(struct parser *parser) {
  uint32_t begin = parser->at;
  if (at_cast(parser)) {
    skip_group(parser, TOKEN_OPEN_PAREN);
    use_value(parser, parse_unary(parser));
  } else if (accept_token(parser, TOKEN_NOT)) {
    return add_around(parser, begin, OPERAND_NOT, parse_unary(parser));
  } else if (accept_token(parser, TOKEN_EXTENSION)) {
    return add_around(parser, begin, OPERAND_GROUP, parse_unary(parser));
  } else if (accept_token(parser, TOKEN_AND_AND)) { /* the address of a label */
    require(parser, TOKEN_NAME);
  } else if (accept_token(parser, TOKEN_SIZEOF)) {
    if (at_cast(parser))
      skip_group(parser, TOKEN_OPEN_PAREN);
    else
      parse_unevaluated(parser, parse_unary);
  } else if (accept_token(parser, TOKEN_INCREMENT)) {
    parse_unary(parser);
  } else if (accept_token(parser, TOKEN_STAR) || accept_token(parser, TOKEN_PREFIX) ||
             accept_token(parser, TOKEN_PREFIX_OR_INFIX)) {
    uint32_t operand = parse_unary(parser);
    if (!strchr("&_", parser->tokens[begin].text[0])) /* & and __real__ take an object */
      use_value(parser, operand);
  } else {
    return parse_postfix(parser);
  }
  return add_leaf(parser, begin);
}

static uint32_t parse_arithmetic(struct parser *parser) {
  uint32_t begin = parser->at, operand = parse_unary(parser);
  while (accept_token(parser, TOKEN_INFIX) || accept_token(parser, TOKEN_STAR) ||
         accept_token(parser, TOKEN_PREFIX_OR_INFIX)) {
    use_value(parser, operand);
    use_value(parser, parse_unary(parser));
    operand = add_leaf(parser, begin);
  }
  return operand;
}

static uint32_t parse_chain(struct parser *parser, enum token_kind operator_kind,
                            uint32_t (*parse_part)(struct parser *)) {
  uint32_t begin = parser->at, left = parse_part(parser);
  while (peek(parser, 0) == operator_kind) {
    bool is_users = !parser->tokens[parser->at].is_system;
    advance(parser);
    uint32_t right = parse_part(parser);
    struct operand both = {operator_kind == TOKEN_AND_AND ? OPERAND_AND : OPERAND_OR, .left = left,
                           .right = right, .has_operator = true};
    both.has_users_operator = is_users || operand_at(parser, right)->has_users_operator;
    left = add_operand(parser, begin, both);
  }
  return left;
}

static uint32_t parse_and(struct parser *parser) {
  return parse_chain(parser, TOKEN_AND_AND, parse_arithmetic);
}

static uint32_t parse_conditional(struct parser *parser) {
  uint32_t begin = parser->at, test = parse_chain(parser, TOKEN_OR_OR, parse_and);
  uint32_t query = parser->at;
  if (!accept_token(parser, TOKEN_QUERY))
    return test;
  uint32_t mark = use_as_decision(parser, test, DECISION_SELECT, query);
  uint32_t code_before = parser->code_count;
  if (peek(parser, 0) != TOKEN_COLON) {
    use_value(parser, parse_expression(parser));
  } else if (mark != NONE) {
    struct mark kept = {.kind = MARK_KEPT_VALUE, .index = mark};
    insert_after(parser, query, PIECE_MARKER, add_mark(parser, kept));
    insert_after(parser, query, PIECE_CLOSE_PAREN, NONE);
  }
  require(parser, TOKEN_COLON);
  uint32_t last_arm = parse_conditional(parser);
  use_value(parser, last_arm);
  if (mark != NONE) {
    pass_to_mark(parser, last_arm, (struct mark){.kind = MARK_LAST_ARM, .index = mark});
    g_array_index(parser->marking->marks, struct mark, mark).guards_code =
        parser->code_count != code_before;
  }
  return add_leaf(parser, begin);
}

uint32_t parse_assignment(struct parser *parser) {
  uint32_t begin = parser->at, left = parse_conditional(parser);
  if (!accept_token(parser, TOKEN_ASSIGN) && !accept_token(parser, TOKEN_COMPOUND_ASSIGN))
    return left;
  use_value(parser, parse_assignment(parser));
  return add_leaf(parser, begin);
}

uint32_t parse_expression(struct parser *parser) {
  uint32_t begin = parser->at, operand = parse_assignment(parser);
  while (accept_token(parser, TOKEN_COMMA)) {
    use_value(parser, operand);
    use_value(parser, parse_assignment(parser));
    operand = add_leaf(parser, begin);
  }
  return operand;
}
