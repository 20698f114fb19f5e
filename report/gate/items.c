/* Splits C source into items without preprocessing it. Where it has to guess, it names too much. */
#include "report/gate/items.h"

#include "report/gate/keywords.h"

#include <string.h>

#include "model/whole_file.h"

struct word {
  const char *text; /* interned */
  uint32_t line;
};

struct conditional {
  guint context_size; /* before its #if */
  int depth;          /* of braces there; each arm starts from it */
};

struct splitter {
  const char *next;
  uint32_t line;
  GPtrArray *items;
  GArray *words;        /* of the item that is open */
  GArray *context;      /* the words of the #ifs that it is in */
  GArray *conditionals; /* struct conditional */
  GArray *opening;      /* the context as it was at the item's first word */
  GArray *inner;        /* the words of the directives inside the item */
  int depth;
  bool is_function, has_initialiser;
};

static bool is_name_byte(char c) { return g_ascii_isalnum(c) || c == '_' || c == '$' || c & 0x80; }
static bool is_name(const char *text) { return is_name_byte(*text) && !g_ascii_isdigit(*text); }

static const char *word_at(const GArray *words, guint index) {
  return index < words->len ? g_array_index(words, struct word, index).text : "";
}

static bool is_among(const char *text, const char *characters) {
  return text[0] != '\0' && text[1] == '\0' && strchr(characters, text[0]);
}

static size_t splice_length(const char *at) { return at[0] == '\\' && at[1] == '\n' ? 2 : 0; }

/* Returns the length of the space or comment at `at`. A newline is a word. */
static size_t blank_length(const char *at) {
  if (at[0] == '/' && at[1] == '*') {
    const char *end = at + 2;
    while (*end && !(end[0] == '*' && end[1] == '/'))
      end++;
    return (size_t)(end - at) + (*end ? 2 : 0);
  }
  if (at[0] != '/' || at[1] != '/')
    return *at != '\n' && g_ascii_isspace(*at) ? 1 : splice_length(at);
  size_t length = 2;
  while (at[length] && at[length] != '\n')
    length += MAX(splice_length(at + length), 1);
  return length;
}

/* As in 1'000. */
static bool is_digit_separator(const char *word, size_t index) {
  return word[index] == '\'' && g_ascii_isdigit(word[0]) && g_ascii_isxdigit(word[index + 1]);
}

static size_t word_length(const char *at) {
  size_t length = 1;
  if (*at == '"' || *at == '\'') {
    while (at[length] && at[length] != '\n' && at[length] != *at)
      length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return length + (at[length] == *at);
  }
  while (is_name_byte(*at) && (is_name_byte(at[length]) || is_digit_separator(at, length)))
    length++;
  return length + ((strchr("+-&|#", *at) && at[1] == *at) || (at[0] == '-' && at[1] == '>'));
}

static void advance(struct splitter *splitter, size_t length) {
  while (length-- > 0)
    splitter->line += *splitter->next++ == '\n';
}

static bool read_word(struct splitter *splitter, struct word *word) {
  for (size_t length; (length = blank_length(splitter->next)) > 0;)
    advance(splitter, length);
  if (*splitter->next == '\0')
    return false;
  size_t length = word_length(splitter->next);
  g_autofree char *text = g_strndup(splitter->next, length);
  *word = (struct word){g_intern_string(text), splitter->line};
  advance(splitter, length);
  return true;
}

static void free_item(void *data) {
  struct item *item = data;
  g_string_free(item->tokens, true);
  g_ptr_array_unref(item->declared);
  g_ptr_array_unref(item->used);
  g_ptr_array_unref(item->pasted);
  g_ptr_array_unref(item->included);
  g_free(item);
}

static void note_include(struct item *item, const GArray *words, guint first) {
  g_autoptr(GString) path = g_string_new(NULL);
  for (guint w = first; w < words->len && !is_among(word_at(words, w), ">#"); w++)
    g_string_append(path, word_at(words, w));
  g_autofree char *name = g_path_get_basename(g_strstrip(g_strdelimit(path->str, "<\"", ' ')));
  g_ptr_array_add(item->included, (char *)g_intern_string(name));
}

static void add_words(struct item *item, const GArray *words) {
  for (guint w = 0; w < words->len; w++) {
    const char *text = word_at(words, w);
    const char *before = word_at(words, w - 1);
    g_string_append_c(g_string_append(item->tokens, text), ' ');
    if (g_str_equal(before, "#") && g_str_equal(text, "include"))
      note_include(item, words, w + 1);
    else if (is_name(text))
      g_ptr_array_add(item->used, (char *)text);
  }
}

static struct item *add_item(struct splitter *splitter, enum item_kind kind, const GArray *context,
                             const GArray *words) {
  struct item *item = g_new(struct item, 1);
  *item = (struct item){kind,
                        g_array_index(words, struct word, 0).line,
                        g_array_index(words, struct word, words->len - 1).line,
                        g_string_new(NULL),
                        g_ptr_array_new(),
                        g_ptr_array_new(),
                        g_ptr_array_new(),
                        g_ptr_array_new(),
                        false};
  add_words(item, context);
  add_words(item, words);
  g_ptr_array_add(splitter->items, item);
  return item;
}

/* Whether a name outside all brackets is the one declared, as in `*p`, `a[`, `f(int` or
   `x __attribute__`, and not a type, as in `T (*f)`. */
static bool is_declarator(const GArray *words, guint w) {
  const char *after = word_at(words, w + 1);
  if (is_among(after, "("))
    return !is_among(word_at(words, w + 2), "*");
  bool has_attribute = g_str_has_prefix(after, "__") ||
                       (g_ascii_isupper(after[0]) && is_among(word_at(words, w + 2), ";=") &&
                        !g_str_equal(word_at(words, 0), "typedef"));
  return is_among(after, ";,=[") || (w > 0 && has_attribute);
}

/* The `f` of `(*f)` or `(*const f[2])`. */
static bool is_pointer_declarator(const GArray *words, guint w) {
  guint star = w - 1 - g_str_equal(word_at(words, w - 1), "const");
  return is_among(word_at(words, star), "*") && is_among(word_at(words, star - 1), "(");
}

/* Finds declarators, tags and enumerators, but no members and no parameters. */
static void find_declared(struct item *item, const GArray *words) {
  int depth = 0;
  int enum_depth = 0;
  bool expects_enum = false;
  bool is_in_value = false;
  for (guint w = 0; w < words->len; w++) {
    const char *text = word_at(words, w);
    depth += is_among(text, "{([") - is_among(text, "})]");
    enum_depth = expects_enum && is_among(text, "{") ? depth : enum_depth * (depth >= enum_depth);
    expects_enum = g_str_equal(text, "enum") || (expects_enum && !is_among(text, "{;,"));
    is_in_value = depth == 0 && is_among(text, "=,") ? text[0] == '=' : is_in_value;
    if (!is_name(text) || is_keyword(text) || is_in_value)
      continue;
    bool is_enumerator =
        enum_depth > 0 && depth == enum_depth && is_among(word_at(words, w - 1), "{,#");
    bool is_tag = is_among(word_at(words, w + 1), expects_enum ? "{:" : "{");
    if (is_enumerator || is_tag || (depth == 0 && is_declarator(words, w)) ||
        (depth == 1 && is_pointer_declarator(words, w)))
      g_ptr_array_add(item->declared, (char *)text);
  }
}

static void close_item(struct splitter *splitter) {
  GArray *words = splitter->words;
  if (words->len > 0) {
    struct item *item = add_item(splitter, splitter->is_function ? ITEM_FUNCTION : ITEM_DECLARATION,
                                 splitter->opening, words);
    add_words(item, splitter->inner);
    if (!splitter->is_function)
      find_declared(item, words);
  }
  g_array_set_size(words, 0);
  g_array_set_size(splitter->inner, 0);
  splitter->is_function = splitter->has_initialiser = false;
}

/* Whether the brace that is about to be added starts the body of a struct, union or enum. */
static bool opens_type(const GArray *words) {
  int depth = 0;
  for (guint w = words->len; w-- > 0;) {
    const char *text = word_at(words, w);
    depth += is_among(text, ")]") - is_among(text, "([");
    if (depth == 0 && is_among(text, "(") && !takes_operand(word_at(words, w - 1)))
      return false;
  }
  return words->len > 0;
}

static void add_code(struct splitter *splitter, struct word word) {
  GArray *words = splitter->words;
  if (words->len == 0)
    g_array_append_vals(g_array_set_size(splitter->opening, 0), splitter->context->data,
                        splitter->context->len);
  bool is_outer = splitter->depth == 0;
  bool is_linkage = is_outer && word.text[0] == '{' && word_at(words, words->len - 1)[0] == '"';
  splitter->has_initialiser |= is_outer && word.text[0] == '=';
  if (is_outer && word.text[0] == '{' && !is_linkage)
    splitter->is_function = !splitter->has_initialiser && !opens_type(words);
  g_array_append_val(words, word);
  splitter->depth += (word.text[0] == '{' && !is_linkage) - (word.text[0] == '}' && !is_outer);
  bool is_closed = word.text[0] == '}' && (splitter->is_function || is_outer);
  if (splitter->depth == 0 && (word.text[0] == ';' || is_closed || is_linkage))
    close_item(splitter);
}

static bool is_parameter(const GArray *words, const char *name) {
  for (guint w = 4; is_among(word_at(words, 3), "(") && w < words->len; w++) {
    if (word_at(words, w) == name || is_among(word_at(words, w), ")"))
      return word_at(words, w) == name || g_str_equal(name, "__VA_ARGS__");
  }
  return false;
}

/* `#define REG(n) PORT_##n##_OUT` can make PORT_*_OUT. */
static void find_pasted(struct item *item, const GArray *words) {
  g_autoptr(GString) glob = g_string_new(NULL);
  for (guint w = 3; w < words->len; w++) {
    const char *text = word_at(words, w);
    bool continues = g_str_equal(word_at(words, w + 1), "##");
    if (g_str_equal(text, "##") || (!continues && glob->len == 0))
      continue;
    g_string_append(glob, is_parameter(words, text) ? "*" : text);
    if (!continues) {
      g_ptr_array_add(item->pasted, (char *)g_intern_string(glob->str));
      g_string_truncate(glob, 0);
    }
  }
}

static void follow_conditional(struct splitter *splitter, const GArray *words) {
  const char *name = word_at(words, 1);
  GArray *open = splitter->conditionals;
  if (g_str_has_prefix(name, "if"))
    g_array_append_vals(open, &(struct conditional){splitter->context->len, splitter->depth}, 1);
  if (open->len == 0)
    return;
  struct conditional innermost = g_array_index(open, struct conditional, open->len - 1);
  if (g_str_equal(name, "endif")) {
    g_array_set_size(splitter->context, innermost.context_size);
    g_array_set_size(open, open->len - 1);
    return;
  }
  splitter->depth = innermost.depth;
  g_array_append_vals(splitter->context, words->data, words->len);
}

static void read_directive(struct splitter *splitter, struct word word) {
  g_autoptr(GArray) words = g_array_new(false, false, sizeof word);
  do
    g_array_append_val(words, word);
  while (read_word(splitter, &word) && word.text[0] != '\n');
  const char *name = word_at(words, 1);
  if (splitter->words->len > 0) {
    /* Where it stands among the item's words matters too. */
    g_array_append_vals(splitter->words, words->data, 1);
    g_array_append_vals(splitter->inner, words->data, words->len);
  }
  if (g_str_has_prefix(name, "if") || g_str_has_prefix(name, "el") || g_str_equal(name, "endif")) {
    follow_conditional(splitter, words);
    return;
  }
  bool is_macro = g_str_equal(name, "define") || g_str_equal(name, "undef");
  struct item *item =
      add_item(splitter, is_macro ? ITEM_MACRO : ITEM_DIRECTIVE, splitter->context, words);
  item->renumbers = g_str_equal(name, "line") || g_ascii_isdigit(name[0]);
  if (is_macro) {
    g_ptr_array_add(item->declared, (char *)g_intern_string(word_at(words, 2)));
    find_pasted(item, words);
  }
}

GPtrArray *items_of(const char *text) {
  g_auto(GStrv) lines = g_strsplit(without_byte_order_mark(text), "\r", 0);
  g_autofree char *plain = g_strjoinv("", lines);
  g_autoptr(GArray) words = g_array_new(false, false, sizeof(struct word));
  g_autoptr(GArray) context = g_array_new(false, false, sizeof(struct word));
  g_autoptr(GArray) opening = g_array_new(false, false, sizeof(struct word));
  g_autoptr(GArray) inner = g_array_new(false, false, sizeof(struct word));
  g_autoptr(GArray) conditionals = g_array_new(false, false, sizeof(struct conditional));
  struct splitter splitter = {.next = plain,
                              .line = 1,
                              .items = g_ptr_array_new_with_free_func(free_item),
                              .words = words,
                              .context = context,
                              .conditionals = conditionals,
                              .opening = opening,
                              .inner = inner};
  for (struct word word; read_word(&splitter, &word);) {
    if (g_str_equal(word.text, "#"))
      read_directive(&splitter, word);
    else if (word.text[0] != '\n')
      add_code(&splitter, word);
  }
  close_item(&splitter);
  return splitter.items;
}
