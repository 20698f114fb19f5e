/* Splits a file into rules. Their conditions are parsed where their names are known. */
#include "model/integrity.h"

#include <string.h>

static void clear_rule(void *data) {
  struct integrity_rule *rule = data;
  g_free(rule->function);
  g_free(rule->condition);
  g_free(rule->text);
}

static void add_rule(GArray *rules, const char *line, uint32_t number) {
  g_auto(GStrv) parts = g_regex_split_simple(
      "^\\s*(?:(\\w+)\\s*:)?\\s*((?:'.'|.)*?)[\\s;]*(?:#.*|//.*)?$", line, G_REGEX_RAW, 0);
  if (g_strv_length(parts) < 3 || (!*parts[1] && !*parts[2]))
    return;
  struct integrity_rule rule = {number, g_strdup(parts[1]), g_strdup(parts[2]),
                                g_strconcat(parts[1], *parts[1] ? ": " : "", parts[2], NULL)};
  g_array_append_val(rules, rule);
}

GArray *integrity_rules_read(const char *path, GError **error) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  g_autofree char *text = NULL;
  size_t size;
  if (!g_file_get_contents(path, &text, &size, error))
    return NULL;
  if (strlen(text) != size) {
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s is not text; save it as UTF-8", path);
    return NULL;
  }
  g_auto(GStrv) lines = g_regex_split_simple(
      "\r\n?|\n", text + (g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0),
      G_REGEX_RAW, 0);
  g_autoptr(GArray) rules = g_array_new(false, false, sizeof(struct integrity_rule));
  g_array_set_clear_func(rules, clear_rule);
  for (uint32_t l = 0; lines[l]; l++)
    add_rule(rules, lines[l], l + 1);
  if (rules->len > 0)
    return g_steal_pointer(&rules);
  g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
              "%s has no rule; write one to a line, as in 'speed in 0..250'", path);
  return NULL;
}
