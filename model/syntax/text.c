/* Turns tokens back into text for people to read. */
#include "model/syntax/parser.h"

#include <string.h>

/* Text is cut here, so that deeply nested decisions do not take quadratic space. */
#define MAX_TEXT 2000

static bool is_word_byte(char c) { return g_ascii_isalnum(c) || c == '_'; }

static void append_spaced(GString *text, const char *piece, size_t length, bool wants_space) {
  /* A macro's argument keeps the space that it had after the comma. */
  char last = (char)(text->len ? text->str[text->len - 1] : '(');
  if (last != '(' && (wants_space || (is_word_byte(last) && is_word_byte(*piece))))
    g_string_append_c(text, ' ');
  g_string_append_len(text, piece, (gssize)length);
}

static void append_token(GString *text, const struct token *token) {
  append_spaced(text, token->text, strlen(token->text), token->follows_whitespace);
}

/* Frees `text` and returns it as valid UTF-8 on one line. */
static const char *store(const struct parser *parser, GString *text) {
  size_t kept = 0;
  for (size_t i = 0; i < MIN(text->len, MAX_TEXT); i++) {
    bool is_blank = g_ascii_iscntrl(text->str[i]);
    while (is_blank && (g_ascii_isspace(text->str[i + 1])))
      i++;
    text->str[kept++] = (char)(is_blank ? ' ' : text->str[i]);
  }
  bool is_cut = text->len > MAX_TEXT;
  g_string_truncate(text, kept);
  if (is_cut)
    g_string_append(text, " ...");
  g_autofree char *valid = g_utf8_make_valid(text->str, (gssize)text->len);
  g_string_free(text, true);
  return g_string_chunk_insert(parser->marking->strings, valid);
}

static bool same_expansion(const struct token *a, const struct token *b) {
  return a->macro && a->macro == b->macro && memcmp(&a->at, &b->at, sizeof a->at) == 0;
}

/* Returns the length of the macro's name and any arguments at `use`, or 0 if it is not there. */
static size_t macro_use_length(const char *use, const char *name) {
  size_t length = strlen(name);
  if (!use || strncmp(use, name, length) != 0)
    return 0;
  const char *c = use + length + strspn(use + length, " \t");
  if (*c != '(')
    return length;
  char quote = 0;
  for (unsigned depth = 0; *c && c - use < MAX_TEXT; c++) {
    if (quote && *c == '\\' && c[1])
      c++;
    else if (quote)
      quote = (char)(*c == quote ? 0 : quote);
    else if (*c == '"' || *c == '\'')
      quote = *c;
    else if (*c == '(')
      depth++;
    else if (*c == ')' && --depth == 0)
      return (size_t)(c + 1 - use);
  }
  return 0;
}

/* If a macro's whole expansion starts at `begin` and ends within the range, appends the macro as
   the user wrote it. Returns where to go on. */
static uint32_t append_macro_use(const struct parser *parser, GString *text, uint32_t begin,
                                 uint32_t limit) {
  const struct token *tokens = parser->tokens, *first = &tokens[begin];
  if (!first->macro || (begin > 0 && same_expansion(first, first - 1)))
    return begin;
  uint32_t end = begin;
  while (end <= limit && same_expansion(first, &tokens[end]))
    end++;
  const char *use = end <= limit ? parser->marking->text_at(first->at) : NULL;
  size_t length = macro_use_length(use, first->macro);
  if (length == 0)
    return begin;
  /* Parentheses after an object-like macro are the next tokens, not its arguments. */
  if (tokens[end].kind == TOKEN_OPEN_PAREN && tokens[end].at.line == first->at.line &&
      tokens[end].at.column < first->at.column + length)
    length = strlen(first->macro);
  append_spaced(text, use, length, first->at.column == 1 || g_ascii_isspace(use[-1]));
  return end;
}

/* A macro such as (*p) loses its parentheses when it becomes a condition; its name needs them. */
static struct range with_macro_parentheses(const struct parser *parser, struct range range) {
  const struct token *tokens = parser->tokens, *first = &tokens[range.begin];
  struct range wide = range;
  while (wide.begin > 0 && tokens[wide.begin - 1].kind == TOKEN_OPEN_PAREN &&
         parser->partner[wide.begin - 1] == wide.end &&
         same_expansion(first, &tokens[wide.begin - 1]) && same_expansion(first, &tokens[wide.end]))
    wide = (struct range){wide.begin - 1, wide.end + 1};
  bool is_whole = wide.begin > 0 && !same_expansion(first, &tokens[wide.begin - 1]) &&
                  !same_expansion(first, &tokens[wide.end]);
  return is_whole ? wide : range;
}

const char *text_as_written(const struct parser *parser, struct range range) {
  GString *text = g_string_new(NULL);
  range = with_macro_parentheses(parser, range);
  for (uint32_t t = range.begin; t < range.end && text->len <= MAX_TEXT;) {
    uint32_t next = append_macro_use(parser, text, t, range.end);
    if (next == t)
      append_token(text, &parser->tokens[next++]);
    t = next;
  }
  return store(parser, text);
}

const char *text_expanded(const struct parser *parser, struct range range) {
  uint32_t t = range.begin;
  while (t < range.end && !parser->tokens[t].macro)
    t++;
  if (t == range.end)
    return NULL;
  GString *text = g_string_new(NULL);
  for (t = range.begin; t < range.end && text->len <= MAX_TEXT; t++)
    append_token(text, &parser->tokens[t]);
  return store(parser, text);
}
