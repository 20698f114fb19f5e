/* Runs the parser over a function. */
#include "model/fingerprint.h"
#include "model/syntax/parser.h"

static struct body *add_body(struct marking *marking, const char *name, struct place at) {
  struct body *body = body_new(g_string_chunk_insert(marking->strings, name), at);
  g_ptr_array_add(marking->bodies, body);
  return body;
}

static struct fingerprint fingerprint_tokens(const struct parser *parser, const char *name,
                                             struct range range) {
  g_autoptr(GString) text = g_string_append(g_string_new(name), parser->signature);
  for (uint32_t t = range.begin; t < range.end; t++) {
    const struct token *token = &parser->tokens[t];
    if (token->unexpanded && t > range.begin && token->unexpanded == token[-1].unexpanded)
      continue;
    g_string_append_c(text, '\n');
    g_string_append(text, token->unexpanded ? token->unexpanded : token->text);
  }
  return fingerprint_of(text->str, text->len);
}

static void describe_text(const struct parser *parser, struct body *body, struct range range) {
  struct function *function = &body->function;
  function->fingerprint = fingerprint_tokens(parser, function->name, range);
  function->last_line = MAX(function->at.line, parser->tokens[range.end - 1].at.line);
  for (uint32_t t = range.begin; t < range.end; t++)
    if (parser->tokens[t].kind == TOKEN_NAME && !parser->tokens[t].is_system)
      g_hash_table_add(body->written_names, (gpointer)parser->tokens[t].text);
}

static void mark_closing_brace(struct parser *parser, uint32_t brace) {
  GArray *exits = parser->context.body->exits;
  struct mark mark = {.kind = MARK_CLOSING_BRACE, .index = NONE};
  if (!parser->tokens[brace].is_system) {
    struct exit_point point = {parser->tokens[brace].at, true, FACT_ABSENT};
    mark.index = exits->len;
    g_array_append_val(exits, point);
  }
  mark_as_statement(parser, brace, mark);
}

void parse_function(struct parser *parser, const char *name, struct place at) {
  struct context outer = parser->context;
  struct range range = {parser->at, 0};
  uint32_t scope = parser->scope->len;
  parser->context = (struct context){MODE_UNEVALUATED, .body = add_body(parser->marking, name, at)};
  while (peek(parser, 0) != TOKEN_OPEN_BRACE && !parser->failed)
    parse_declaration(parser);
  parser->context.mode = outer.mode;
  parse_block(parser);
  range.end = parser->at;
  if (!parser->failed) {
    describe_text(parser, parser->context.body, range);
    mark_closing_brace(parser, range.end - 1);
  }
  leave_scope(parser, scope);
  parser->context = outer;
}

/* Replaces whatever was listed before the failure with one opaque function. */
static void give_up(const struct parser *parser, const struct function_text *text,
                    uint32_t first_body) {
  GPtrArray *bodies = parser->marking->bodies;
  while (bodies->len > first_body) {
    struct function listed = body_finish(g_ptr_array_steal_index(bodies, bodies->len - 1));
    function_clear(&listed);
  }
  struct body *body = add_body(parser->marking, text->name, text->at);
  describe_text(parser, body, (struct range){0, MAX(parser->end, 1)});
  body->function.is_opaque = true;
  body->function.unmeasured_reason = "it uses syntax that structcov does not know";
}

GArray *mark_function(struct marking *marking, const struct function_text *text) {
  uint32_t count = text->token_count, first_body = marking->bodies->len;
  g_autofree uint32_t *partner = g_new0(uint32_t, count);
  g_autofree bool *opens_assert = g_new0(bool, count), *is_dropped = g_new0(bool, count);
  g_autoptr(GArray) edits = edits_new();
  g_autoptr(GArray) operands = g_array_new(false, false, sizeof(struct operand));
  g_autoptr(GPtrArray) scope = g_ptr_array_new();
  g_autoptr(GByteArray) is_type = g_byte_array_new();
  g_autoptr(GHashTable) bit_fields = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) loop_names = g_hash_table_new(g_str_hash, g_str_equal);
  struct parser parser = {.marking = marking,
                          .tokens = text->tokens,
                          .signature = text->signature,
                          .end = count - 1,
                          .context.mode = MODE_MEASURED,
                          .partner = partner,
                          .opens_assert = opens_assert,
                          .is_dropped = is_dropped,
                          .edits = edits,
                          .operands = operands,
                          .scope = scope,
                          .is_type = is_type,
                          .bit_fields = bit_fields,
                          .loop_names = loop_names};
  for (uint32_t p = 0; p < text->parameters->len; p++)
    declare(&parser, text->parameters->pdata[p], false);

  if (pair_brackets(&parser)) {
    find_asserts(&parser);
    parse_function(&parser, text->name, text->at);
  } else {
    reject_syntax(&parser);
  }
  if (parser.failed)
    give_up(&parser, text, first_body);
  return apply_edits(&parser);
}
