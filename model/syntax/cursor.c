/* Moves through the tokens. */
#include "model/syntax/parser.h"

void reject_syntax(struct parser *parser) {
  parser->failed = true;
  parser->at = parser->end;
}

void advance(struct parser *parser) {
  if (parser->at == parser->end)
    reject_syntax(parser);
  else
    parser->at++;
}

bool accept_token(struct parser *parser, enum token_kind kind) {
  if (peek(parser, 0) != kind)
    return false;
  advance(parser);
  return true;
}

void require(struct parser *parser, enum token_kind kind) {
  if (!accept_token(parser, kind))
    reject_syntax(parser);
}

void skip_group(struct parser *parser, enum token_kind opener) {
  if (peek(parser, 0) == opener)
    parser->at = parser->partner[parser->at] + 1;
  else
    reject_syntax(parser);
}

static bool is_opener(enum token_kind kind) {
  return kind >= TOKEN_OPEN_PAREN && kind <= TOKEN_OPEN_BRACE;
}

static bool is_closer(enum token_kind kind) {
  return kind >= TOKEN_CLOSE_PAREN && kind <= TOKEN_CLOSE_BRACE;
}

uint32_t next_at_same_depth(const struct parser *parser, uint32_t token) {
  return (is_opener(parser->tokens[token].kind) ? parser->partner[token] : token) + 1;
}

/* While a bracket is open, its partner entry links to the one around it. */
bool pair_brackets(struct parser *parser) {
  uint32_t open = NONE;
  for (uint32_t t = 0; t < parser->end; t++) {
    enum token_kind kind = parser->tokens[t].kind;
    if (is_opener(kind)) {
      parser->partner[t] = open;
      open = t;
    } else if (is_closer(kind)) {
      if (open == NONE || parser->tokens[open].kind - TOKEN_OPEN_PAREN != kind - TOKEN_CLOSE_PAREN)
        return false;
      parser->partner[t] = open;
      open = parser->partner[open];
      parser->partner[parser->partner[t]] = t;
    }
  }
  return open == NONE;
}
