/* Recognises the expansion of the C library's assert, whose argument carries no obligations.

   The macro's name is gone in preprocessed input, so the sign is its call of a handler such as
   __assert_fail, inside the brackets that also hold the test:

     glibc    ({ if (e) ; else __assert_fail (...); })
     newlib   ((e) ? (void) 0 : __assert_func (...))
     musl     ((e) || (__assert_fail (...), 0))                                              */
#include "model/syntax/parser.h"

/* Looks back from a token to the opening bracket around it. */
static uint32_t enclosing_bracket(const struct parser *parser, uint32_t token, bool *holds_test) {
  while (token-- > 0) {
    enum token_kind kind = parser->tokens[token].kind;
    if (kind >= TOKEN_OPEN_PAREN && kind <= TOKEN_OPEN_BRACE)
      return token;
    if (!parser->tokens[token].is_system)
      break;
    if (kind >= TOKEN_CLOSE_PAREN && kind <= TOKEN_CLOSE_BRACE)
      token = parser->partner[token];
    *holds_test |= kind == TOKEN_IF || kind == TOKEN_QUERY || kind == TOKEN_OR_OR;
  }
  return NONE;
}

void find_asserts(struct parser *parser) {
  for (uint32_t t = 0; t < parser->end; t++) {
    if (!parser->tokens[t].is_system || !g_str_has_prefix(parser->tokens[t].text, "__assert"))
      continue;
    bool holds_test = false;
    uint32_t bracket = t;
    do
      bracket = enclosing_bracket(parser, bracket, &holds_test);
    while (bracket != NONE && parser->tokens[bracket].is_system && !holds_test);
    if (bracket != NONE && parser->tokens[bracket].is_system)
      parser->opens_assert[bracket] = true;
  }
}

/* Each form is void, so the marks can join it:  { M (); ... M (); }  or  ( M (), ... , M () ) */
void skip_assert(struct parser *parser) {
  uint32_t open = parser->at, close = parser->partner[open];
  bool is_block = peek(parser, 0) == TOKEN_OPEN_BRACE;
  insert_after(parser, open, PIECE_MARKER, add_mark(parser, (struct mark){.kind = MARK_ASSERT}));
  insert_after(parser, open, PIECE_CLOSE_PAREN, NONE);
  insert_after(parser, open, is_block ? PIECE_SEMICOLON : PIECE_COMMA, NONE);
  if (is_block)
    insert_before(parser, close, PIECE_SEMICOLON, NONE);
  insert_before(parser, close, PIECE_CLOSE_PAREN, NONE);
  insert_before(parser, close, PIECE_MARKER,
                add_mark(parser, (struct mark){.kind = MARK_ASSERT_END}));
  if (!is_block)
    insert_before(parser, close, PIECE_COMMA, NONE);
  parser->at = close + 1;
}
