/* What was measured and how it was built: sources, commit, compilers, options and exclusions. */
#include "report/evidence/document.h"

#include <string.h>

#include "report/caveats.h"
#include "report/gate/git.h"
#include "report/gate/settings.h"
#include "report/shell_word.h"

static int compare_files(const void *left, const void *right) {
  return strcmp((*(const struct source_file *const *)left)->name,
                (*(const struct source_file *const *)right)->name);
}

GPtrArray *files_compiled(const struct project *project) {
  GPtrArray *files = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (unsigned u = 0; u < project->units->len; u++) {
    const struct unit *unit = project->units->pdata[u];
    struct source_file *const *of_unit = sources_of_unit(project->sources, u);
    for (uint32_t s = 0; s < unit->source_count; s++)
      if (unit->sources[s].sha256 && g_hash_table_add(seen, of_unit[s]))
        g_ptr_array_add(files, of_unit[s]);
  }
  g_ptr_array_sort(files, compare_files);
  return files;
}

/* The repository of the project's folder. Its sets hold names from `top`. */
struct checkout {
  char *top;
  GHashTable *committed, *modified;
};

/* Returns the commit, to free with g_free; NULL without git, a repository or a commit. */
static char *read_checkout(struct checkout *checkout, const char *folder) {
  checkout->top = git_line(folder, GIT("rev-parse", "--show-toplevel"), NULL);
  const char *top = checkout->top;
  bool is_read =
      top &&
      git_names(top, GIT("ls-tree", "-rz", "--name-only", "HEAD"), checkout->committed, NULL) &&
      git_names(top, GIT("diff", "-z", "--no-renames", "--name-only", "HEAD", "--"),
                checkout->modified, NULL);
  return is_read ? git_line(top, GIT("rev-parse", "HEAD"), NULL) : NULL;
}

static const char *state_in(const struct checkout *checkout, const char *path) {
  g_autofree char *prefix = g_build_filename(checkout->top, "/", NULL);
  const char *name = g_str_has_prefix(path, prefix) ? path + strlen(prefix) : path;
  if (!g_hash_table_contains(checkout->committed, name))
    return "untracked";
  return g_hash_table_contains(checkout->modified, name) ? "modified" : "committed";
}

static void write_sources(xmlTextWriter *xml, const struct project *project) {
  g_autoptr(GHashTable) function_counts = g_hash_table_new(NULL, NULL);
  for (unsigned f = 0; f < project->functions->len; f++) {
    const struct source_function *function = project_function(project, f);
    void *file = (void *)file_at(function, function_of(function)->at);
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(function_counts, file));
    g_hash_table_insert(function_counts, file, GUINT_TO_POINTER(count + 1));
  }
  g_autoptr(GPtrArray) files = files_compiled(project);
  g_autoptr(GHashTable) committed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) modified = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  struct checkout checkout = {NULL, committed, modified};
  g_autofree char *commit = read_checkout(&checkout, project->settings->folder);
  xml_text(xml, "commit", commit);
  for (unsigned f = 0; f < files->len; f++) {
    const struct source_file *file = files->pdata[f];
    xml_start(xml, "source");
    xml_text(xml, "file", file->name);
    xml_number(xml, "functions", GPOINTER_TO_UINT(g_hash_table_lookup(function_counts, file)));
    xml_text(xml, "state", commit ? state_in(&checkout, file->path) : NULL);
    xml_end(xml);
  }
  g_free(checkout.top);
}

static void put_words(xmlTextWriter *xml, const char *name, string_list words) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (; words && *words; words++) {
    g_string_append(text, text->len ? " " : "");
    append_shell_word(text, *words);
  }
  xml_text(xml, name, text->len ? text->str : NULL);
}

static void write_units(xmlTextWriter *xml, const struct project *project) {
  for (unsigned u = 0; u < project->units->len; u++) {
    const struct unit *unit = project->units->pdata[u];
    xml_start(xml, "unit");
    xml_text(xml, "file", sources_of_unit(project->sources, u)[0]->name);
    xml_text(xml, "compiler", unit->compiler);
    xml_text(xml, "target", unit->target);
    put_words(xml, "options", unit->options);
    put_words(xml, "include", unit->includes);
    put_words(xml, "exclude", unit->excludes);
    xml_end(xml);
  }
}

static void write_exclusions(xmlTextWriter *xml, const struct project *project) {
  g_autoptr(GArray) omissions = omissions_of(project);
  for (unsigned i = 0; i < omissions->len; i++) {
    const struct omission *omission = &g_array_index(omissions, struct omission, i);
    xml_start(xml, "excluded-file");
    xml_text(xml, "file", omission->file);
    xml_text(xml, "reason", omission->reason);
    xml_end(xml);
  }
  for (unsigned f = 0; f < project->functions->len; f++) {
    const struct source_function *source = project_function(project, f);
    const struct function *function = function_of(source);
    if (!function->unmeasured_reason)
      continue;
    xml_start(xml, "unmeasured-function");
    put_place(xml, source, function->at);
    xml_text(xml, "reason", function->unmeasured_reason);
    xml_end(xml);
  }
}

void write_scope(const struct evidence *evidence) {
  xml_start(evidence->xml, "scope");
  xml_number(evidence->xml, "lost-sidecars", evidence->project->lost_sources->len);
  write_sources(evidence->xml, evidence->project);
  write_units(evidence->xml, evidence->project);
  write_exclusions(evidence->xml, evidence->project);
  xml_end(evidence->xml);
}
