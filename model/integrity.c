/* Splits a file into rules. Their conditions are parsed where their names are known. */
#include "model/integrity.h"

#include <string.h>

#include "model/assumption.h"
#include "model/whole_file.h"

static void clear_rule(void *data) {
  struct integrity_rule *rule = data;
  g_free(rule->function);
  g_free(rule->condition);
  g_free(rule->text);
}

static void add_rule(GArray *rules, const char *line, uint32_t number) {
  g_auto(GStrv) parts = g_regex_split_simple("^(?:(\\w++)\\s*+:)?\\s*+(.*)$", line, G_REGEX_RAW, 0);
  if (g_strv_length(parts) < 3 || (!*parts[1] && !*parts[2]))
    return;
  struct integrity_rule rule = {number, g_strdup(parts[1]), g_strdup(parts[2]),
                                g_strconcat(parts[1], *parts[1] ? ": " : "", parts[2], NULL)};
  g_array_append_val(rules, rule);
}

GArray *integrity_rules_read(const char *path, GError **error) {
  g_auto(GStrv) lines = read_lines(path, error);
  if (!lines)
    return NULL;
  g_autoptr(GArray) rules = g_array_new(false, false, sizeof(struct integrity_rule));
  g_array_set_clear_func(rules, clear_rule);
  for (uint32_t l = 0; lines[l]; l++)
    add_rule(rules, assumption_trim(lines[l]), l + 1);
  if (rules->len > 0)
    return g_steal_pointer(&rules);
  g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
              "%s has no rule; write one to a line, as in 'speed in 0..250'", path);
  return NULL;
}
