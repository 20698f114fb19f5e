/* Parses statements, lists their obligations and marks where each begins. */
#include "model/syntax/parser.h"

#include <string.h>

/* What the pragmas before a statement prescribe. */
struct prescription {
  uint32_t first_token; /* the statement's mark has to go before this */
  bool loop_header, nested_loops, whole_statement, sections;
};

static void parse_item(struct parser *parser, struct prescription prescribed);

static struct prescription nothing_prescribed(const struct parser *parser) {
  return (struct prescription){.first_token = parser->at};
}

static void stop_marking(struct parser *parser) {
  if (parser->context.mode == MODE_MEASURED)
    parser->context.mode = MODE_UNMEASURED;
}

static bool is_listed(const struct parser *parser, uint32_t token) {
  return parser->context.mode != MODE_UNEVALUATED && !parser->tokens[token].is_system;
}

/* The statement is the user's if the token that makes it one is. Returns its index, or NONE. */
static uint32_t list_statement(struct parser *parser, uint32_t begin, uint32_t deciding_token) {
  if (!is_listed(parser, deciding_token))
    return NONE;
  GArray *statements = parser->context.body->statements;
  struct statement statement = {parser->tokens[begin].at, initial_fact(parser)};
  g_array_append_val(statements, statement);
  parser->code_count++;
  return statements->len - 1;
}

/* Whether a jump of this kind names the label that comes next. */
static bool is_named_by(const struct parser *parser, enum token_kind jump) {
  for (uint32_t t = 0; t < parser->end; t++)
    if (parser->tokens[t].kind == jump &&
        strcmp(parser->tokens[t + 1].text, parser->tokens[parser->at].text) == 0)
      return true;
  return false;
}

/* A label that break or continue names is part of its loop: no mark may come between them. */
static bool at_loop_name(const struct parser *parser) {
  enum token_kind next = peek(parser, 2);
  return peek(parser, 0) == TOKEN_NAME && peek(parser, 1) == TOKEN_COLON &&
         (next == TOKEN_FOR || next == TOKEN_WHILE || next == TOKEN_DO || next == TOKEN_SWITCH) &&
         is_named_by(parser, TOKEN_LOOP_JUMP);
}

static bool at_label(const struct parser *parser) {
  return peek(parser, 0) == TOKEN_CASE || peek(parser, 0) == TOKEN_DEFAULT ||
         (peek(parser, 0) == TOKEN_NAME && peek(parser, 1) == TOKEN_COLON && !at_loop_name(parser));
}

static void add_case(struct parser *parser, struct place at, const char *text) {
  struct case_label label = {at, text, initial_fact(parser)};
  g_array_append_val(parser->context.cases, label);
}

static void parse_label(struct parser *parser) {
  struct range range = {parser->at, 0};
  enum token_kind kind = peek(parser, 0);
  advance(parser);
  if (kind == TOKEN_CASE)
    do
      parse_unevaluated_constant(parser);
    while (accept_token(parser, TOKEN_ELLIPSIS));
  range.end = parser->at;
  require(parser, TOKEN_COLON);
  if (kind == TOKEN_NAME && peek(parser, 0) == TOKEN_ATTRIBUTE)
    skip_attributes(parser);
  if (kind == TOKEN_NAME || !parser->context.cases || parser->failed)
    return;
  struct mark mark = {
      .kind = MARK_CASE, .index = parser->context.switch_index, .part = parser->context.cases->len};
  add_case(parser, parser->tokens[range.begin].at,
           kind == TOKEN_DEFAULT ? "default" : text_as_written(parser, range));
  insert_after(parser, range.end, PIECE_MARKER, add_mark(parser, mark));
  insert_after(parser, range.end, PIECE_CLOSE_PAREN, NONE);
  insert_after(parser, range.end, PIECE_SEMICOLON, NONE);
}

static bool at_pragma(const struct parser *parser) {
  return peek(parser, 0) >= TOKEN_PRAGMA && peek(parser, 0) <= TOKEN_OPENMP_PRAGMA;
}

static void read_pragma(struct parser *parser, struct prescription *prescribed) {
  static const char *const loop_words[] = {"for", "simd", "loop", "distribute", "taskloop", NULL};
  static const char *const nest_words[] = {"collapse", "ordered", "tile", "sizes", NULL};
  bool is_openmp = peek(parser, 0) == TOKEN_OPENMP_PRAGMA;
  while (peek(parser, 0) != TOKEN_PRAGMA_END && peek(parser, 0) != TOKEN_END) {
    const char *word = is_openmp ? parser->tokens[parser->at].text : "";
    prescribed->loop_header |= g_strv_contains(loop_words, word);
    prescribed->nested_loops |= g_strv_contains(nest_words, word);
    prescribed->whole_statement |= strcmp(word, "atomic") == 0;
    prescribed->sections |= strcmp(word, "sections") == 0;
    parser->at = next_at_same_depth(parser, parser->at);
  }
  prescribed->nested_loops &= prescribed->loop_header;
  require(parser, TOKEN_PRAGMA_END);
}

/* Whether a mark must not part the pragma that comes next from the statement after it. */
static bool at_binding_pragma(const struct parser *parser) {
  struct parser ahead = *parser;
  struct prescription prescribed = {0};
  read_pragma(&ahead, &prescribed);
  return peek(parser, 0) == TOKEN_LOOP_PRAGMA || prescribed.loop_header ||
         prescribed.whole_statement;
}

/* Where only one statement may stand, braces make room for its marks. */
static void parse_substatement(struct parser *parser) {
  uint32_t begin = parser->at, scope = parser->scope->len;
  bool needs_braces = peek(parser, 0) != TOKEN_OPEN_BRACE && peek(parser, 0) != TOKEN_SEMICOLON;
  while (at_label(parser) || peek(parser, 0) == TOKEN_PRAGMA)
    parse_item(parser, nothing_prescribed(parser));
  if (starts_declaration(parser))
    reject_syntax(parser);
  parse_item(parser, nothing_prescribed(parser));
  leave_scope(parser, scope);
  if (needs_braces)
    wrap(parser, (struct range){begin, parser->at}, PIECE_OPEN_BRACE, PIECE_CLOSE_BRACE);
}

static bool at_scan_pragma(const struct parser *parser) {
  static const char *const clauses[] = {"inclusive", "exclusive", NULL};
  return peek(parser, 0) == TOKEN_OPENMP_PRAGMA &&
         g_strv_contains(clauses, parser->tokens[parser->at + 1].text);
}

static void parse_prescribed_block(struct parser *parser, struct prescription prescribed) {
  if (peek(parser, 0) == TOKEN_OPEN_BRACE && parser->opens_assert[parser->at]) {
    skip_assert(parser);
    return;
  }
  uint32_t scope = parser->scope->len;
  require(parser, TOKEN_OPEN_BRACE);
  uint32_t begin = parser->at;
  if (prescribed.sections && !at_pragma(parser))
    parse_substatement(parser);
  while (peek(parser, 0) != TOKEN_CLOSE_BRACE && !parser->failed) {
    if (at_scan_pragma(parser) && parser->at > begin) /* GCC 11 takes one statement before it */
      wrap(parser, (struct range){begin, parser->at}, PIECE_OPEN_BRACE, PIECE_CLOSE_BRACE);
    struct prescription inner = nothing_prescribed(parser);
    inner.loop_header = inner.nested_loops = prescribed.nested_loops;
    parse_item(parser, inner);
  }
  require(parser, TOKEN_CLOSE_BRACE);
  leave_scope(parser, scope);
}

void parse_block(struct parser *parser) {
  parse_prescribed_block(parser, nothing_prescribed(parser));
}

static void parse_pragma(struct parser *parser, struct prescription prescribed) {
  bool binds = at_binding_pragma(parser), is_openmp = peek(parser, 0) == TOKEN_OPENMP_PRAGMA;
  read_pragma(parser, &prescribed);
  if (binds)
    parse_item(parser, prescribed);
  else if (prescribed.sections)
    parse_prescribed_block(parser, prescribed);
  else if (is_openmp && at_pragma(parser) && !at_binding_pragma(parser))
    parse_item(parser, nothing_prescribed(parser));
  else if (is_openmp && peek(parser, 0) != TOKEN_CLOSE_BRACE && !starts_declaration(parser) &&
           !at_label(parser))
    parse_substatement(parser);
}

/* An if or a switch may declare something before its expression. */
static void open_header(struct parser *parser) {
  require(parser, TOKEN_OPEN_PAREN);
  if (starts_declaration(parser))
    parse_declaration(parser);
}

static void parse_test(struct parser *parser, enum decision_kind kind, uint32_t keyword) {
  open_header(parser);
  use_as_decision(parser, parse_expression(parser), kind, keyword);
  require(parser, TOKEN_CLOSE_PAREN);
}

static void parse_optional_expression(struct parser *parser, enum token_kind end) {
  if (peek(parser, 0) != end)
    use_value(parser, parse_expression(parser));
  require(parser, end);
}

static bool at_nested_loop(const struct parser *parser) {
  uint32_t ahead = 0;
  while (peek(parser, ahead) == TOKEN_OPEN_BRACE)
    ahead++;
  return peek(parser, ahead) == TOKEN_FOR;
}

static void parse_for(struct parser *parser, uint32_t keyword, struct prescription prescribed) {
  uint32_t scope = parser->scope->len;
  struct context outer = parser->context;
  if (prescribed.loop_header)
    stop_marking(parser);
  require(parser, TOKEN_OPEN_PAREN);
  if (starts_declaration(parser))
    parse_declaration(parser);
  else
    parse_optional_expression(parser, TOKEN_SEMICOLON);
  if (peek(parser, 0) != TOKEN_SEMICOLON)
    use_as_decision(parser, parse_expression(parser), DECISION_FOR, keyword);
  require(parser, TOKEN_SEMICOLON);
  parse_optional_expression(parser, TOKEN_CLOSE_PAREN);
  parser->context = outer;
  if (prescribed.nested_loops && at_nested_loop(parser))
    parse_item(parser, (struct prescription){parser->at, true, true, false, false});
  else
    parse_substatement(parser);
  leave_scope(parser, scope);
}

/* Returns the index of the switch, or NONE. */
static uint32_t parse_switch(struct parser *parser, uint32_t keyword) {
  open_header(parser);
  struct range range = {parser->at, 0};
  use_value(parser, parse_expression(parser));
  range.end = parser->at;
  require(parser, TOKEN_CLOSE_PAREN);

  struct context outer = parser->context;
  GArray *switches = outer.body->switches;
  uint32_t index = is_listed(parser, keyword) && !parser->failed ? switches->len : NONE;
  parser->context.cases = NULL;
  parser->context.switch_index = index;
  if (index != NONE) {
    parser->context.cases = g_array_new(false, false, sizeof(struct case_label));
    g_array_set_size(switches, index + 1);
  }
  parse_substatement(parser);
  if (index != NONE) {
    struct switch_statement *statement = BODY_ITEM(switches, switch_statement, index);
    statement->at = parser->tokens[keyword].at;
    statement->text = text_as_written(parser, range);
    if (default_case((void *)parser->context.cases->data, parser->context.cases->len) == NONE)
      add_case(parser, statement->at, "default");
    statement->cases = take_elements(parser->context.cases, &statement->case_count);
  }
  parser->context = outer;
  return index;
}

/* Returns the index of the exit, or NONE. */
static uint32_t parse_return(struct parser *parser, uint32_t keyword) {
  parse_optional_expression(parser, TOKEN_SEMICOLON);
  if (!is_listed(parser, keyword))
    return NONE;
  struct exit_point point = {parser->tokens[keyword].at, false, initial_fact(parser)};
  g_array_append_val(parser->context.body->exits, point);
  return parser->context.body->exits->len - 1;
}

/* An operand may be an output, so it is used as a value only if it is a decision. */
static void parse_asm(struct parser *parser) {
  while (accept_token(parser, TOKEN_QUALIFIER) || accept_token(parser, TOKEN_GOTO))
    continue;
  require(parser, TOKEN_OPEN_PAREN);
  struct context outer = parser->context;
  parser->context.prefers_value = true;
  while (!parser->failed && !accept_token(parser, TOKEN_CLOSE_PAREN)) {
    if (peek(parser, 0) != TOKEN_OPEN_PAREN) {
      advance(parser);
      continue;
    }
    uint32_t operand = parse_assignment(parser);
    if (operand_at(parser, operand)->has_operator)
      use_value(parser, operand);
  }
  parser->context = outer;
  require(parser, TOKEN_SEMICOLON);
}

/* Parses what follows the keyword, and completes the statement's mark. */
static void parse_after_keyword(struct parser *parser, struct prescription prescribed,
                                struct mark *mark) {
  uint32_t keyword = parser->at, scope = parser->scope->len;
  advance(parser);
  switch (parser->tokens[keyword].kind) {
  case TOKEN_IF:
    parse_test(parser, DECISION_IF, keyword);
    parse_substatement(parser);
    if (accept_token(parser, TOKEN_ELSE))
      parse_substatement(parser);
    break;
  case TOKEN_WHILE:
    parse_test(parser, DECISION_WHILE, keyword);
    parse_substatement(parser);
    break;
  case TOKEN_DO:
    parse_substatement(parser);
    require(parser, TOKEN_WHILE);
    parse_test(parser, DECISION_DO, keyword);
    require(parser, TOKEN_SEMICOLON);
    break;
  case TOKEN_FOR:
    parse_for(parser, keyword, prescribed);
    break;
  case TOKEN_SWITCH:
    mark->kind = MARK_SWITCH;
    mark->part = parse_switch(parser, keyword);
    break;
  case TOKEN_RETURN:
    mark->kind = MARK_RETURN;
    mark->part = parse_return(parser, keyword);
    break;
  case TOKEN_GOTO:
    if (accept_token(parser, TOKEN_STAR))
      use_value(parser, parse_expression(parser));
    else
      require(parser, TOKEN_NAME);
    require(parser, TOKEN_SEMICOLON);
    break;
  case TOKEN_LOOP_JUMP:
    if (peek(parser, 0) == TOKEN_NAME &&
        !g_hash_table_contains(parser->loop_names, parser->tokens[parser->at].text))
      reject_syntax(parser);
    accept_token(parser, TOKEN_NAME);
    require(parser, TOKEN_SEMICOLON);
    break;
  case TOKEN_ASM:
    parse_asm(parser);
    break;
  default:
    reject_syntax(parser);
  }
  leave_scope(parser, scope);
}

static void parse_marked_statement(struct parser *parser, struct prescription prescribed) {
  struct context outer = parser->context;
  uint32_t begin = parser->at;
  /* Nothing may stand between the loops of a nest, not even a mark. */
  bool is_inner_loop = prescribed.loop_header && prescribed.first_token == begin;
  struct mark mark = {.kind = MARK_STATEMENT, .index = NONE, .part = NONE};
  if (starts_declaration(parser)) {
    if (parse_declaration(parser))
      mark.index = list_statement(parser, begin, parser->at - 1);
  } else if (peek(parser, 0) >= TOKEN_IF && peek(parser, 0) <= TOKEN_ASM) {
    mark.index = list_statement(parser, begin, begin);
    if (prescribed.whole_statement)
      stop_marking(parser);
    parse_after_keyword(parser, prescribed, &mark);
  } else {
    if (prescribed.whole_statement)
      stop_marking(parser);
    parse_optional_expression(parser, TOKEN_SEMICOLON);
    parser->context = outer;
    mark.index = list_statement(parser, begin, parser->at - 1);
  }
  parser->context = outer;
  if (is_inner_loop && mark.index != NONE)
    BODY_ITEM(outer.body->statements, statement, mark.index)->began = FACT_UNMEASURED;
  else if (mark.index != NONE || mark.kind != MARK_STATEMENT)
    mark_as_statement(parser, prescribed.first_token, mark);
}

static void parse_item(struct parser *parser, struct prescription prescribed) {
  if (!starts_declaration(parser))
    skip_attributes(parser);
  if (at_loop_name(parser)) {
    if (is_named_by(parser, TOKEN_GOTO)) /* it would pass the loop's mark by */
      reject_syntax(parser);
    g_hash_table_add(parser->loop_names, (gpointer)parser->tokens[parser->at].text);
    advance(parser);
    advance(parser);
    parse_marked_statement(parser, prescribed);
  } else if (at_label(parser)) {
    parse_label(parser);
  } else if (at_pragma(parser)) {
    parse_pragma(parser, prescribed);
  } else if (peek(parser, 0) == TOKEN_OPEN_BRACE) {
    struct context outer = parser->context;
    if (prescribed.whole_statement)
      stop_marking(parser);
    parse_prescribed_block(parser, prescribed);
    parser->context = outer;
  } else if (!accept_token(parser, TOKEN_SEMICOLON)) {
    parse_marked_statement(parser, prescribed);
  }
}
