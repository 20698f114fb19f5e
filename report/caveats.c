/* Names the runs that are left out or unfinished, and the code that is not measured. */
#include "report/caveats.h"

#include <stdio.h>
#include <string.h>

#include "model/printable.h"
#include "report/justify/justifications.h"
#include "report/requirements/warnings.h"
#include "report/scope.h"

static void clear_omission(void *data) {
  struct omission *omission = data;
  g_free(omission->file);
  g_free(omission->reason);
}

static int compare_omissions(const void *left, const void *right) {
  const struct omission *a = left;
  const struct omission *b = right;
  int order = strcmp(a->file, b->file);
  return order != 0 ? order : strcmp(a->reason, b->reason);
}

static void omit(GArray *omissions, const char *path, const char *reason) {
  struct omission omission = {shown_name(path), g_strdup(reason)};
  g_array_append_val(omissions, omission);
}

GArray *omissions_of(const struct project *project) {
  GArray *omissions = g_array_new(false, false, sizeof(struct omission));
  g_array_set_clear_func(omissions, clear_omission);
  g_autoptr(GHashTable) excluded = g_hash_table_new(NULL, NULL);
  for (unsigned u = 0; u < project->units->len; u++) {
    const struct unit *unit = project->units->pdata[u];
    struct source_file *const *files = sources_of_unit(project->sources, u);
    if (strcmp(unit->language, "C") != 0) {
      g_autofree char *reason = g_strdup_printf("it is %s, not C", unit->language);
      omit(omissions, files[0]->path, reason);
    }
    for (uint32_t s = 0; s < unit->source_count; s++)
      if (unit->sources[s].is_excluded && g_hash_table_add(excluded, files[s]))
        omit(omissions, files[s]->path, "the plugin's include and exclude arguments left it out");
  }
  const GPtrArray *unknown = runs_sources_without_sidecar(project->runs);
  for (unsigned s = 0; s < unknown->len; s++)
    omit(omissions, unknown->pdata[s], "it is in a program that ran, but no sidecar was found");
  for (unsigned s = 0; s < project->obsolete_sources->len; s++)
    omit(omissions, project->obsolete_sources->pdata[s],
         "only an out-of-date archive or program holds it");

  g_array_sort(omissions, compare_omissions);
  for (unsigned i = omissions->len; i-- > 1;) {
    const struct omission *omission = &g_array_index(omissions, struct omission, i);
    if (compare_omissions(omission - 1, omission) == 0)
      g_array_remove_index(omissions, i);
  }
  return omissions;
}

const char *standing_name(enum standing standing) {
  static const char *const names[] = {[ATTEMPT_COUNTS] = "counted",
                                      [ATTEMPT_STALE] = "stale",
                                      [ATTEMPT_UNRELATED] = "unrelated",
                                      [ATTEMPT_SUPERSEDED] = "superseded",
                                      [ATTEMPT_FAILED] = "failed"};
  return names[standing];
}

static void append_attempt(GString *text, const struct attempt *attempt, const char *prefix) {
  g_autoptr(GString) line = g_string_new(NULL);
  if (attempt->test[0] != '\0')
    g_string_append_printf(line, "test \"%s\"", attempt->test);
  else
    g_string_append(line, "an unnamed run");
  if (attempt->files->len > 0)
    g_string_append_printf(line, " (%s)", (const char *)attempt->files->pdata[0]);
  if (attempt->standing == ATTEMPT_COUNTS)
    g_string_append(line, " did not finish; what it reached counts");
  else
    g_string_append_printf(line, " is left out: %s", attempt->reason);
  g_autofree char *shown = printable(line->str);
  g_string_append_printf(text, "%s%s\n", prefix, shown);
}

void append_caveats(GString *text, const struct project *project, const char *prefix) {
  const GPtrArray *attempts = runs_attempts(project->runs);
  for (unsigned a = 0; a < attempts->len; a++) {
    const struct attempt *attempt = attempts->pdata[a];
    if (attempt->standing == ATTEMPT_COUNTS ? !attempt->finished
                                            : attempt->standing != ATTEMPT_SUPERSEDED)
      append_attempt(text, attempt, prefix);
  }
  if (project->scope)
    g_string_append_printf(text, "%s%s\n", prefix, project->scope->description);
  if (project->counts_sidetrips)
    g_string_append_printf(text, "%sa du-path also counts when it was toured with sidetrips\n",
                           prefix);
  append_unmatched_names(text, project, prefix);
  if (project->witnesses->len == 0)
    g_string_append_printf(text, "%sno runs count, so nothing is covered\n", prefix);
  g_autoptr(GArray) omissions = omissions_of(project);
  for (unsigned i = 0; i < omissions->len; i++) {
    const struct omission *omission = &g_array_index(omissions, struct omission, i);
    g_string_append_printf(text, "%s%s is not measured: %s\n", prefix, omission->file,
                           omission->reason);
  }
  append_justification_warnings(text, project, prefix);
}

void print_caveats(const struct project *project) {
  g_autoptr(GString) text = g_string_new(NULL);
  append_caveats(text, project, "structcov: ");
  fputs(text->str, stderr);
}
