/* Reads names, linkage and attributes from the tokens of items. */
#include "assist/suite/entities.h"

#include <string.h>

#include "report/gate/keywords.h"

#define IS_ONE_OF(word, ...) g_strv_contains((const char *const[]){__VA_ARGS__, NULL}, word)

static bool is_name(const char *word) {
  return (g_ascii_isalpha(*word) || *word == '_' || *word == '$' || *word & 0x80) &&
         !is_keyword(word);
}

/* Splits tokens at their spaces, and leaves out the text of literals. */
static GPtrArray *words_of(const char *tokens, size_t size) {
  GPtrArray *words = g_ptr_array_new();
  for (const char *at = tokens; at < tokens + size; at++) {
    const char *start = at;
    if (*at == '"' || *at == '\'')
      for (at++; *at && *at != *start; at++)
        at += *at == '\\' && at[1];
    at += strcspn(at, " ");
    g_autofree char *word = g_strndup(start, strchr("\"'", *start) ? 1 : (size_t)(at - start));
    g_ptr_array_add(words, (char *)g_intern_string(word));
  }
  return words;
}

static const char *word_at(const GPtrArray *words, unsigned index) {
  return index < words->len ? words->pdata[index] : "";
}

/* Returns the index of the bracket that closes the one at `w`. */
static unsigned closing(const GPtrArray *words, unsigned w) {
  for (int depth = 0; w < words->len; w++) {
    depth +=
        IS_ONE_OF(word_at(words, w), "(", "[", "{") - IS_ONE_OF(word_at(words, w), ")", "]", "}");
    if (depth == 0)
      break;
  }
  return w;
}

/* Returns the name in a declarator such as `(**const name[2])` or `(name)`, or NULL. */
static const char *bracketed_name(const GPtrArray *words, unsigned w) {
  while (IS_ONE_OF(word_at(words, w), "(", "*") || is_qualifier(word_at(words, w)))
    w++;
  return is_name(word_at(words, w)) && IS_ONE_OF(word_at(words, w + 1), ")", "[", "(")
             ? word_at(words, w)
             : NULL;
}

static const char *function_name(const GPtrArray *words) {
  for (unsigned w = 0; w < words->len; w++) {
    if (!IS_ONE_OF(word_at(words, w), "(", "["))
      continue;
    unsigned end = closing(words, w);
    if (g_str_equal(word_at(words, w), "[") || takes_operand(word_at(words, w - 1)))
      w = end;
    else if (IS_ONE_OF(word_at(words, w + 1), "*", "(") ||
             g_str_equal(word_at(words, end + 1), "("))
      return bracketed_name(words, w);
    else
      return is_name(word_at(words, w - 1)) ? word_at(words, w - 1) : NULL;
  }
  return NULL;
}

/* Reads what stands outside all brackets. */
static void read_outer_words(struct entity *entity, const GPtrArray *words) {
  bool is_in_value = false;
  for (unsigned w = 0; w < words->len; w++) {
    const char *word = word_at(words, w);
    entity->is_shared &= !IS_ONE_OF(word, "static", "typedef");
    entity->is_initialised |= g_str_equal(word, "=");
    is_in_value = IS_ONE_OF(word, "=", ",") ? word[0] == '=' : is_in_value;
    if (entity->item->kind == ITEM_DECLARATION && !is_in_value && g_str_equal(word, "(") &&
        !takes_operand(word_at(words, w - 1)) && bracketed_name(words, w))
      g_ptr_array_add(entity->names, (char *)bracketed_name(words, w));
    w = closing(words, w);
  }
}

static bool has_linker_attribute(const GPtrArray *words) {
  for (unsigned w = 0; w < words->len; w++) {
    bool opens = g_str_has_prefix(word_at(words, w), "__attribute") ||
                 (word_at(words, w)[0] == '[' && word_at(words, w + 1)[0] == '[');
    for (unsigned a = w, end = opens ? closing(words, w + 1) : w; a < end; a++)
      if (IS_ONE_OF(word_at(words, a), "constructor", "__constructor__", "destructor",
                    "__destructor__", "section", "__section__", "alias", "__alias__", "ifunc",
                    "__ifunc__", "weakref", "__weakref__", "used", "__used__"))
        return true;
  }
  return false;
}

static bool has_assembly(const GPtrArray *words) {
  for (unsigned w = 0; w < words->len; w++)
    if (IS_ONE_OF(word_at(words, w), "asm", "__asm", "__asm__"))
      return true;
  return false;
}

static struct entity *entity_of(const struct item *item) {
  const char *tokens = item->tokens->str;
  const char *body = item->kind == ITEM_FUNCTION ? strstr(tokens, "{ ") : NULL;
  struct entity *entity = g_new(struct entity, 1);
  *entity =
      (struct entity){.item = item,
                      .head = g_strndup(tokens, body ? (size_t)(body - tokens) : item->tokens->len),
                      .names = g_ptr_array_copy(item->declared, NULL, NULL),
                      .is_shared = true};
  GPtrArray *words = entity->used_in_head = words_of(entity->head, strlen(entity->head));
  read_outer_words(entity, words);
  const char *name = body ? function_name(words) : NULL;
  if (name)
    g_ptr_array_add(entity->names, (char *)name);
  /* A static in a body can be put in a section too. */
  g_autoptr(GPtrArray) inner = body && (strstr(body, "__attribute") || strstr(body, "[ ["))
                                   ? words_of(body, strlen(body))
                                   : NULL;
  entity->acts_unnamed = item->kind == ITEM_DIRECTIVE || has_assembly(words) ||
                         has_linker_attribute(words) || (inner && has_linker_attribute(inner));
  return entity;
}

static void entity_free(void *data) {
  struct entity *entity = data;
  g_free(entity->head);
  g_ptr_array_unref(entity->names);
  g_ptr_array_unref(entity->used_in_head);
  g_free(entity);
}

struct entities *entities_of(const char *preprocessed) {
  struct entities *entities = g_new(struct entities, 1);
  *entities =
      (struct entities){items_of(preprocessed), g_ptr_array_new_with_free_func(entity_free)};
  for (unsigned i = 0; i < entities->items->len; i++) {
    const struct item *item = entities->items->pdata[i];
    bool is_inert = item->kind == ITEM_MACRO || g_str_equal(item->tokens->str, "; ") ||
                    g_str_has_prefix(item->tokens->str, "_Static_assert ") ||
                    g_str_has_prefix(item->tokens->str, "static_assert ") ||
                    g_str_has_prefix(item->tokens->str, "# pragma GCC diagnostic ");
    if (!is_inert)
      g_ptr_array_add(entities->all, entity_of(item));
  }
  return entities;
}

void entities_free(struct entities *entities) {
  g_ptr_array_unref(entities->all);
  g_ptr_array_unref(entities->items);
  g_free(entities);
}
