/* Parses declarations: which names are types, and which initialisers run. */
#include "model/syntax/parser.h"

#include <string.h>

struct specifiers {
  bool has_type, is_typedef, is_static;
};

struct declarator {
  const struct token *name;
  bool is_function;
};

void declare(struct parser *parser, const char *name, bool is_type) {
  uint8_t flag = is_type;
  g_ptr_array_add(parser->scope, (gpointer)name);
  g_byte_array_append(parser->is_type, &flag, 1);
}

void leave_scope(struct parser *parser, uint32_t size) {
  g_ptr_array_set_size(parser->scope, (gint)size);
  g_byte_array_set_size(parser->is_type, size);
}

static bool is_type_name(const struct parser *parser, const struct token *token) {
  if (token->kind != TOKEN_NAME)
    return false;
  for (uint32_t s = parser->scope->len; s-- > 0;)
    if (strcmp(parser->scope->pdata[s], token->text) == 0)
      return parser->is_type->data[s];
  return token->is_typedef;
}

bool starts_type(const struct parser *parser, uint32_t token) {
  enum token_kind kind = parser->tokens[token].kind;
  return (kind >= TOKEN_TYPE && kind <= TOKEN_TYPEDEF) ||
         is_type_name(parser, &parser->tokens[token]);
}

static bool at_standard_attribute(const struct parser *parser, uint32_t token) {
  return parser->tokens[token].kind == TOKEN_OPEN_SQUARE &&
         parser->tokens[token + 1].kind == TOKEN_OPEN_SQUARE;
}

static uint32_t after_attributes(const struct parser *parser, uint32_t token) {
  for (;;) {
    if (parser->tokens[token].kind == TOKEN_ATTRIBUTE &&
        parser->tokens[token + 1].kind == TOKEN_OPEN_PAREN)
      token++;
    else if (!at_standard_attribute(parser, token))
      return token;
    token = parser->partner[token] + 1;
  }
}

void skip_attributes(struct parser *parser) { parser->at = after_attributes(parser, parser->at); }

bool starts_declaration(const struct parser *parser) {
  uint32_t token = after_attributes(parser, parser->at);
  while (parser->tokens[token].kind == TOKEN_EXTENSION)
    token = after_attributes(parser, token + 1);
  return parser->tokens[token].kind == TOKEN_OTHER_DECLARATION ||
         (starts_type(parser, token) && parser->tokens[token + 1].kind != TOKEN_COLON) ||
         parser->tokens[token].kind == TOKEN_TAG;
}

static void parse_tagged_type(struct parser *parser) {
  skip_attributes(parser);
  accept_token(parser, TOKEN_NAME);
  if (accept_token(parser, TOKEN_COLON)) /* an enumeration's underlying type */
    while (starts_type(parser, parser->at))
      advance(parser);
  if (peek(parser, 0) != TOKEN_OPEN_BRACE)
    return;
  for (uint32_t t = parser->at; t < parser->partner[parser->at]; t++)
    if (parser->tokens[t].kind == TOKEN_NAME && parser->tokens[t + 1].kind == TOKEN_COLON)
      g_hash_table_add(parser->bit_fields, (gpointer)parser->tokens[t].text);
  skip_group(parser, TOKEN_OPEN_BRACE);
}

static struct specifiers parse_specifiers(struct parser *parser) {
  struct specifiers found = {0};
  for (;;) {
    skip_attributes(parser);
    enum token_kind kind = peek(parser, 0);
    if (kind != TOKEN_EXTENSION &&
        (!starts_type(parser, parser->at) || (kind == TOKEN_NAME && found.has_type)))
      return found;
    advance(parser);
    bool takes_operand = kind == TOKEN_TYPE_OPERATOR ||
                         (kind == TOKEN_ATOMIC && peek(parser, 0) == TOKEN_OPEN_PAREN);
    if (takes_operand)
      skip_group(parser, TOKEN_OPEN_PAREN);
    if (kind == TOKEN_TAG)
      parse_tagged_type(parser);
    found.has_type |=
        takes_operand || kind == TOKEN_TYPE || kind == TOKEN_TAG || kind == TOKEN_NAME;
    found.is_typedef |= kind == TOKEN_TYPEDEF;
    found.is_static |= kind == TOKEN_STATIC;
  }
}

static void parse_array_bound(struct parser *parser) {
  advance(parser);
  while (accept_token(parser, TOKEN_QUALIFIER) || accept_token(parser, TOKEN_STATIC))
    continue; /* of an old-style parameter */
  struct context outer = parser->context;
  parser->context.prefers_value = true;
  if (peek(parser, 0) != TOKEN_CLOSE_SQUARE)
    use_value(parser, parse_assignment(parser));
  parser->context = outer;
  require(parser, TOKEN_CLOSE_SQUARE);
}

static struct declarator parse_declarator(struct parser *parser) {
  struct declarator declarator = {0};
  do
    skip_attributes(parser);
  while (accept_token(parser, TOKEN_STAR) || accept_token(parser, TOKEN_QUALIFIER) ||
         accept_token(parser, TOKEN_ATOMIC));
  if (accept_token(parser, TOKEN_OPEN_PAREN)) {
    declarator = parse_declarator(parser);
    require(parser, TOKEN_CLOSE_PAREN);
  } else {
    declarator.name = &parser->tokens[parser->at];
    require(parser, TOKEN_NAME);
  }
  for (;;) {
    skip_attributes(parser);
    if (peek(parser, 0) == TOKEN_OPEN_SQUARE) {
      parse_array_bound(parser);
    } else if (peek(parser, 0) == TOKEN_OPEN_PAREN || accept_token(parser, TOKEN_ASM)) {
      declarator.is_function = true;
      skip_group(parser, TOKEN_OPEN_PAREN);
    } else {
      return declarator;
    }
  }
}

static void skip_designators(struct parser *parser) {
  if (peek(parser, 0) == TOKEN_NAME && peek(parser, 1) == TOKEN_COLON) {
    parser->at += 2;
    return;
  }
  uint32_t begin = parser->at;
  for (;;) {
    if (accept_token(parser, TOKEN_DOT))
      require(parser, TOKEN_NAME);
    else if (peek(parser, 0) == TOKEN_OPEN_SQUARE)
      skip_group(parser, TOKEN_OPEN_SQUARE);
    else
      break;
  }
  if (parser->at != begin)
    accept_token(parser, TOKEN_ASSIGN);
}

void parse_initialiser(struct parser *parser) {
  if (!accept_token(parser, TOKEN_OPEN_BRACE)) {
    use_value(parser, parse_assignment(parser));
    return;
  }
  while (peek(parser, 0) != TOKEN_CLOSE_BRACE) {
    skip_designators(parser);
    parse_initialiser(parser);
    if (!accept_token(parser, TOKEN_COMMA))
      break;
  }
  require(parser, TOKEN_CLOSE_BRACE);
}

static bool parse_declarators(struct parser *parser, struct specifiers specifiers) {
  bool initialises = false;
  do {
    struct declarator declarator = parse_declarator(parser);
    if (parser->failed)
      return false;
    if (specifiers.is_typedef || is_type_name(parser, declarator.name))
      declare(parser, declarator.name->text, specifiers.is_typedef);
    if (declarator.is_function &&
        (peek(parser, 0) == TOKEN_OPEN_BRACE || starts_declaration(parser))) {
      parse_function(parser, declarator.name->text, declarator.name->at);
      return false;
    }
    bool is_users = !parser->tokens[parser->at].is_system;
    if (accept_token(parser, TOKEN_ASSIGN)) {
      initialises |= is_users && !specifiers.is_static;
      parse_initialiser(parser);
    }
  } while (accept_token(parser, TOKEN_COMMA));
  require(parser, TOKEN_SEMICOLON);
  return initialises;
}

bool parse_declaration(struct parser *parser) {
  struct specifiers specifiers = parse_specifiers(parser);
  if (accept_token(parser, TOKEN_OTHER_DECLARATION))
    while (peek(parser, 0) != TOKEN_SEMICOLON && peek(parser, 0) != TOKEN_END)
      parser->at = next_at_same_depth(parser, parser->at);
  if (accept_token(parser, TOKEN_SEMICOLON))
    return false;
  struct context outer = parser->context;
  if (specifiers.is_static)
    parser->context.mode = MODE_UNEVALUATED;
  bool initialises = parse_declarators(parser, specifiers);
  parser->context = outer;
  return initialises;
}
