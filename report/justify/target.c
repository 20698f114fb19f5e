/* Reads, matches and writes targets. */
#include "report/justify/target.h"

#include <string.h>

#include "report/gate/settings.h"
#include "report/patterns.h"
#include "report/shell_word.h"

static uint32_t number(const char *digits) { return (uint32_t)g_ascii_strtoull(digits, NULL, 10); }

/* Returns the text before the pattern and then its groups, or NULL if it is not found. */
static GStrv split(const char *pattern, const char *text) {
  g_auto(GStrv) parts = pattern_split(pattern, text);
  return parts[0] && parts[1] ? g_steal_pointer(&parts) : NULL;
}

static bool is_function_name(const struct project *project, const char *name) {
  for (unsigned f = 0; f < project->functions->len; f++)
    if (g_str_equal(function_of(project_function(project, f))->name, name))
      return true;
  return !g_file_test(name, G_FILE_TEST_EXISTS);
}

struct gap_target target_parse(const struct project *project, const char *text) {
  struct gap_target target = {0};
  g_auto(GStrv) named = split("@([-A-Za-z]+(?:\\.[-0-9a-f]+){2,}|[-A-Za-z]+)$", text);
  const char *place = named ? named[0] : text;
  target.name = named ? g_ascii_strdown(named[1], -1) : NULL;
  g_auto(GStrv) line = split(":([1-9][0-9]{0,8})(?::([0-9]{1,9}))?:?$", place);
  g_auto(GStrv) function = split("(?:^|:)([^-:/.0-9][^-:/.]*)(?:\\.([1-9][0-9]{0,8}))?$", place);
  if (line) {
    target.file = g_strdup(line[0]);
    target.line = number(line[1]);
    target.column = line[2] ? number(line[2]) : 0;
  } else if (function && (function[0][0] || is_function_name(project, function[1]))) {
    target.file = function[0][0] ? g_strdup(function[0]) : NULL;
    target.function = g_strdup(function[1]);
    target.variant = function[2] ? number(function[2]) : 0;
  } else {
    target.file = g_strdup(place);
  }
  target.path = target.file ? resolved_path(target.file) : NULL;
  return target;
}

void target_clear(struct gap_target *target) {
  g_free(target->file);
  g_free(target->path);
  g_free(target->function);
  g_free(target->name);
}

/* A name that is no path from here may be the end of one. */
static bool has_path(const struct gap_target *target, const char *path) {
  if (!target->file || g_str_equal(target->path, path))
    return true;
  g_autofree char *folder = g_build_filename(target->path, "/", NULL);
  g_autofree char *ending = g_strconcat("/", target->file, NULL);
  return g_str_has_prefix(path, folder) ||
         (g_str_has_suffix(path, ending) && !g_file_test(target->path, G_FILE_TEST_EXISTS));
}

static bool has_place(const struct gap_target *target, const struct source_function *source,
                      struct place at) {
  return target->line == 0 ||
         (at.line == target->line && (target->column == 0 || at.column == target->column) &&
          has_path(target, file_at(source, at)->path));
}

bool target_has_function(const struct gap_target *target, const struct source_function *source) {
  const struct function *function = function_of(source);
  return (!target->function || g_str_equal(target->function, function->name)) &&
         (target->variant == 0 || target->variant == source->variant) &&
         (target->line == 0 ||
          (function->at.line <= target->line && target->line <= function->last_line)) &&
         has_path(target, file_at(source, function->at)->path);
}

bool target_has_obligation(const struct gap_target *target, const struct source_function *source,
                           const struct obligation *obligation) {
  g_autofree char *identity = obligation_identity(obligation);
  return (!target->name || g_str_equal(target->name, identity)) &&
         has_place(target, source, obligation->at);
}

bool target_has_entry(const struct gap_target *target, const struct project *project,
                      const struct justification *entry) {
  const char *name = entry->obligation ? entry->obligation : justification_rule_name(entry->rule);
  if (target->name && !g_str_equal(target->name, name))
    return false;
  if (entry->source)
    return target_has_function(target, entry->source) &&
           has_place(target, entry->source, entry->at);
  g_autofree char *path =
      g_canonicalize_filename(entry->file ? entry->file : ".", project->settings->folder);
  return target->line == 0 && has_path(target, path) &&
         (!target->function || g_strcmp0(target->function, entry->function) == 0);
}

void append_target(GString *text, const struct source_function *source,
                   const struct obligation *obligation) {
  g_autoptr(GString) word = g_string_new(file_name_of(source)[0] == '-' ? "./" : "");
  g_string_append_printf(word, "%s:%s", file_name_of(source), function_of(source)->name);
  if (source->variant > 0)
    g_string_append_printf(word, ".%u", source->variant);
  g_autofree char *identity = obligation ? obligation_identity(obligation) : NULL;
  if (identity)
    g_string_append_printf(word, "@%s", identity);
  append_shell_word(text, word->str);
}
