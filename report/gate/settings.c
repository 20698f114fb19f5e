/* Finds and reads the project file. */
#include "report/gate/settings.h"

#include <fnmatch.h>
#include <string.h>

#include "model/printable.h"
#include "report/gate/sections.h"

static bool holds(const char *folder, const char *name) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

/* Returns the nearest folder that holds `name`, up to the top of a repository; or NULL. */
static char *folder_with(const char *name, const char *start) {
  char *folder = g_strdup(start);
  while (!holds(folder, name)) {
    g_autofree char *below = folder;
    if (g_str_equal(below, "/") || holds(below, ".git"))
      return NULL;
    folder = g_path_get_dirname(below);
  }
  return folder;
}

/* Justifications in a subfolder must not hide the project file's targets. */
static char *top_above(const char *start) {
  static const char *const marks[] = {SETTINGS_FILE, JUSTIFICATIONS_FILE, ".git"};
  char *top = NULL;
  for (size_t m = 0; !top && m < G_N_ELEMENTS(marks); m++)
    top = folder_with(marks[m], start);
  return top;
}

static char *find_folder(const char *source) {
  g_autofree char *here = resolved_path(".");
  char *top = top_above(here);
  if (!top)
    top = top_above(source);
  return top ? top : g_steal_pointer(&here);
}

char *settings_relative_path(const struct settings *settings, const char *path) {
  g_autoptr(GString) relative = g_string_new(NULL);
  g_autofree char *prefix = g_build_filename(settings->folder, "/", NULL);
  while (!g_str_has_prefix(path, prefix) && prefix[1] != '\0') {
    prefix[strlen(prefix) - 1] = '\0';
    strrchr(prefix, '/')[1] = '\0';
    g_string_append(relative, "../");
  }
  return printable(g_string_append(relative, path + strlen(prefix))->str);
}

bool settings_path_matches(const struct settings *settings, const char *pattern, const char *path) {
  g_autofree char *slashed = g_strdelimit(g_strdup(pattern), "\\", '/');
  g_autofree char *absolute = g_canonicalize_filename(slashed, settings->folder);
  g_autofree char *wanted = settings_relative_path(settings, absolute);
  g_autofree char *name = settings_relative_path(settings, path);
  return g_str_equal(absolute, settings->folder) || g_str_equal(wanted, name) ||
         fnmatch(wanted, name, FNM_LEADING_DIR) == 0;
}

bool settings_any_matches(const struct settings *settings, char *const *patterns,
                          const char *path) {
  for (; patterns && *patterns; patterns++)
    if (settings_path_matches(settings, *patterns, path))
      return true;
  return false;
}

bool settings_add_profile(struct settings *settings, enum standard standard, const char *level,
                          GError **error) {
  struct profile profile;
  if (!profile_parse(standard, level, &profile, error))
    return false;
  for (unsigned p = 0; p < settings->profiles->len; p++) {
    struct profile known = g_array_index(settings->profiles, struct profile, p);
    if (known.standard == profile.standard && known.level == profile.level)
      return true;
  }
  g_array_append_val(settings->profiles, profile);
  return true;
}

static bool set_variant(struct settings *settings, const char *value, GError **error) {
  if (g_ascii_strcasecmp(value, "masking") == 0)
    settings->mcdc = CRITERION_MCDC_MASKING;
  else if (g_ascii_strcasecmp(value, "unique-cause") != 0)
    return fail(error, "mcdc-variant is unique-cause or masking, not '%s'", value);
  return true;
}

static bool set_patterns(GStrv *patterns, const char *value, GError **error) {
  *patterns = g_regex_split_simple("[,;]", value, G_REGEX_RAW, 0);
  for (char **pattern = *patterns; *pattern; pattern++)
    g_strstrip(*pattern);
  if (g_strv_contains((const char *const *)*patterns, ""))
    return fail(error, "a pattern is empty; remove the extra comma");
  return true;
}

static bool set_files(const struct settings *settings, GStrv *files, const char *value,
                      GError **error) {
  if (!set_patterns(files, value, error))
    return false;
  for (char **file = *files; *file; file++) {
    g_autofree char *written = g_strdelimit(*file, "\\", '/');
    g_autofree char *path = g_canonicalize_filename(written, settings->folder);
    *file = is_printable(path) ? shown_name(path) : g_steal_pointer(&path);
  }
  return true;
}

static bool set_general(struct settings *settings, const char *key, const char *value,
                        GError **error) {
  if (g_str_equal(key, "version"))
    return g_str_equal(value, "1") ? true
                                   : fail(error, "this structcov reads version 1, not %s", value);
  if (g_str_equal(key, "asil"))
    return settings_add_profile(settings, STANDARD_ISO_26262, value, error);
  if (g_str_equal(key, "dal"))
    return settings_add_profile(settings, STANDARD_DO_178C, value, error);
  if (g_str_equal(key, "requirements"))
    return set_files(settings, &settings->requirements, value, error);
  if (g_str_equal(key, "junit"))
    return set_files(settings, &settings->junit, value, error);
  if (g_str_equal(key, "mcdc-variant"))
    return set_variant(settings, value, error);
  if (g_str_equal(key, "tests"))
    return set_patterns(&settings->tests, value, error);
  if (g_str_equal(key, "not-built"))
    return set_patterns(&settings->not_built, value, error);
  return fail(error,
              "unknown key '%s'; the keys are version, asil, dal, requirements, junit, "
              "mcdc-variant, tests and not-built, and a criterion goes under [minimum]",
              key);
}

static bool add_threshold(struct settings *settings, const char *pattern,
                          const struct setting *setting, const char *value, GError **error) {
  g_autofree char *text = g_strconcat(setting->key, "=", value, NULL);
  struct threshold threshold;
  if (!threshold_parse(text, &threshold, error))
    return false;
  threshold.pattern = pattern[0] ? g_strdup(pattern) : NULL;
  threshold.origin = g_strdup(setting->origin);
  g_array_append_val(settings->thresholds, threshold);
  return true;
}

static bool read_section(struct settings *settings, const struct ini_section *section,
                         bool is_general, GError **error) {
  if (!is_general && !g_regex_match_simple("^minimum( |$)", section->name, G_REGEX_CASELESS, 0))
    return fail(error, "%s: unknown section [%s]; use [minimum] or [minimum PATH]", section->origin,
                section->name);
  g_autofree char *pattern = is_general ? NULL : bare_value(section->name + strlen("minimum"));
  for (unsigned s = 0; s < section->settings->len; s++) {
    const struct setting *setting = &g_array_index(section->settings, struct setting, s);
    g_autofree char *value = bare_value(setting->value);
    if (is_general ? !set_general(settings, setting->key, value, error)
                   : !add_threshold(settings, pattern, setting, value, error)) {
      g_prefix_error(error, "%s: ", setting->origin);
      return false;
    }
  }
  return true;
}

static bool read_file(struct settings *settings, GError **error) {
  g_autoptr(GArray) sections = sections_read(settings->path, error);
  for (unsigned s = 0; sections && s < sections->len; s++)
    if (!read_section(settings, &g_array_index(sections, struct ini_section, s), s == 0, error))
      return false;
  return sections;
}

static void clear_threshold(void *data) {
  struct threshold *threshold = data;
  g_free(threshold->pattern);
  g_free(threshold->origin);
}

struct settings *settings_load(const char *named, const char *source, GError **error) {
  g_autoptr(Settings) settings = g_new0(struct settings, 1);
  settings->mcdc = CRITERION_MCDC;
  settings->profiles = g_array_new(false, false, sizeof(struct profile));
  settings->thresholds = g_array_new(false, false, sizeof(struct threshold));
  g_array_set_clear_func(settings->thresholds, clear_threshold);
  if (named) {
    settings->path = resolved_path(named);
    settings->folder = g_path_get_dirname(settings->path);
  } else {
    settings->folder = find_folder(source);
    if (holds(settings->folder, SETTINGS_FILE))
      settings->path = g_build_filename(settings->folder, SETTINGS_FILE, NULL);
  }
  settings->justifications_path = g_build_filename(settings->folder, JUSTIFICATIONS_FILE, NULL);
  return !settings->path || read_file(settings, error) ? g_steal_pointer(&settings) : NULL;
}

void settings_free(struct settings *settings) {
  g_free(settings->folder);
  g_free(settings->path);
  g_free(settings->justifications_path);
  g_array_unref(settings->profiles);
  g_array_unref(settings->thresholds);
  g_strfreev(settings->tests);
  g_strfreev(settings->requirements);
  g_strfreev(settings->junit);
  g_strfreev(settings->not_built);
  g_free(settings);
}
