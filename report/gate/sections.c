/* Splits a file into sections and settings. */
#include "report/gate/sections.h"

#include <string.h>

#include "model/printable.h"
#include "model/whole_file.h"
#include "report/patterns.h"
#include "report/sources.h"

#define MAX_KEYS 100

struct reading {
  GArray *sections;
  GString *comments; /* not yet given to a section */
  const char *origin;
};

static void clear_setting(void *data) {
  struct setting *setting = data;
  g_free(setting->key);
  g_free(setting->value);
  g_free(setting->origin);
}

static void clear_section(void *data) {
  struct ini_section *section = data;
  g_free(section->name);
  g_free(section->origin);
  g_free(section->comments);
  g_array_unref(section->settings);
}

/* Returns the last section, having given it the comments that wait. */
static struct ini_section *current_section(struct reading *reading) {
  struct ini_section *section =
      &g_array_index(reading->sections, struct ini_section, reading->sections->len - 1);
  g_autofree char *earlier = section->comments;
  section->comments = g_strconcat(earlier, reading->comments->str, NULL);
  g_string_truncate(reading->comments, 0);
  return section;
}

static void add_section(struct reading *reading, const char *name) {
  struct ini_section section = {g_strdup(name), g_strdup(reading->origin), g_strdup(""),
                                g_array_new(false, false, sizeof(struct setting))};
  g_array_set_clear_func(section.settings, clear_setting);
  g_array_append_val(reading->sections, section);
  current_section(reading);
}

static bool add_setting(struct reading *reading, char *line, GError **error) {
  char *separator = strpbrk(line, "=:");
  if (!separator || separator == line)
    return fail(error, "'%s' is neither KEY = VALUE nor [SECTION]; a comment starts with #", line);
  *separator = '\0';
  GArray *settings = current_section(reading)->settings;
  g_autofree char *key = g_ascii_strdown(g_strstrip(line), -1);
  g_strdelimit(key, "_", '-');
  if (settings->len == MAX_KEYS)
    return fail(error, "this section has more than %d keys; check that this is the right file",
                MAX_KEYS);
  for (unsigned s = 0; s < settings->len; s++)
    if (g_str_equal(g_array_index(settings, struct setting, s).key, key))
      return fail(error, "'%s' is already set at %s; keep one", key,
                  g_array_index(settings, struct setting, s).origin);
  struct setting setting = {g_steal_pointer(&key), g_strdup(g_strstrip(separator + 1)),
                            g_strdup(reading->origin)};
  g_array_append_val(settings, setting);
  return true;
}

const char *comment_after(const char *value) {
  while (*value != '\0' && !(value[0] == ' ' && (value[1] == '#' || value[1] == ';')))
    value++;
  return value + (*value == ' ');
}

char *bare_value(const char *value) {
  char *bare = g_strndup(value, (size_t)(comment_after(value) - value));
  return g_strstrip(g_strdelimit(bare, "\"'", ' '));
}

static bool read_heading(struct reading *reading, char *line, GError **error) {
  g_auto(GStrv) parts = pattern_split("^\\[(.*?)\\](?: ++([#;].*))?$", line);
  if (!parts[1])
    return add_setting(reading, line, error);
  if (g_strv_length(parts) > 3)
    g_string_append_printf(reading->comments, "%s\n", parts[2]);
  add_section(reading, g_strstrip(parts[1]));
  return true;
}

static bool read_line(struct reading *reading, char *line, GError **error) {
  g_strstrip(g_strdelimit(line, "\t", ' '));
  if (line[0] == '#' || line[0] == ';')
    g_string_append_printf(reading->comments, "%s\n", line);
  else if (!is_printable(line))
    return fail(error, "this line is not UTF-8 text; save the file as UTF-8");
  else if (g_str_has_prefix(line, "<<<<<<<"))
    return fail(error, "a merge conflict starts here; resolve it");
  else if (line[0] == '[')
    return read_heading(reading, line, error);
  else if (line[0] != '\0')
    return add_setting(reading, line, error);
  return true;
}

GArray *sections_read(const char *path, GError **error) {
  g_autofree char *name = shown_name(path);
  g_auto(GStrv) lines = read_lines(path, error);
  if (!lines)
    return NULL;

  g_autoptr(GArray) sections = g_array_new(false, false, sizeof(struct ini_section));
  g_array_set_clear_func(sections, clear_section);
  g_autoptr(GString) comments = g_string_new(NULL);
  struct reading reading = {sections, comments, name};
  add_section(&reading, "");
  for (unsigned l = 0; lines[l]; l++) {
    g_autofree char *origin = g_strdup_printf("%s:%u", name, l + 1);
    reading.origin = origin;
    if (!read_line(&reading, lines[l], error)) {
      g_prefix_error(error, "%s: ", origin);
      return NULL;
    }
  }
  current_section(&reading);
  return g_steal_pointer(&sections);
}
