/* Finds the functions that a change touches. */
#include "report/gate/change.h"

#include <string.h>

#include "report/gate/settings.h"
#include "report/gate/spread.h"
#include "report/status.h"
#include "report/string_order.h"

struct finding {
  const struct project *project;
  struct revision *revision;
  struct change *change;
  GHashTable *product; /* the paths of the files that are the product's, whatever their names */
  GHashTable *built;   /* the paths of all the units' sources */
};

static bool has_name_of_test(const struct settings *settings, const char *path) {
  if (settings->tests)
    return settings_any_matches(settings, settings->tests, path);
  g_autofree char *name = settings_relative_path(settings, path);
  return g_regex_match_simple("(^|/)(tests?|testsuite)(/|\\.c$)|(^|/)test_[^/]*$|_tests?\\.[ch]$",
                              name, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static const char *path_of(const struct source_function *source) {
  return file_at(source, function_of(source)->at)->path;
}

static bool is_test(const struct finding *finding, const char *path) {
  return !g_hash_table_contains(finding->product, path) &&
         has_name_of_test(finding->project->settings, path);
}

static void add_called(const struct finding *finding) {
  const struct project *project = finding->project;
  g_autoptr(GHashTable) callees = g_hash_table_new(g_str_hash, g_str_equal);
  const char *path = NULL;
  bool is_product = false;
  for (unsigned f = 0; f < project->functions->len; f++) {
    const struct source_function *source = project_function(project, f);
    const struct function *function = function_of(source);
    if (path != path_of(source))
      is_product = !is_test(finding, path = path_of(source));
    for (uint32_t c = 0; is_product && c < function->call_count; c++)
      if (function->calls[c].callee)
        g_hash_table_add(callees, (char *)function->calls[c].callee);
  }
  for (unsigned f = 0; f < project->functions->len; f++)
    if (g_hash_table_contains(callees, function_of(project_function(project, f))->name))
      g_hash_table_add(finding->product, (char *)path_of(project_function(project, f)));
}

static bool has_product_header(const struct finding *finding, const char *path) {
  g_autofree char *header = g_strdup(path);
  header[strlen(header) - 1] = 'h';
  return g_hash_table_contains(finding->product, header);
}

/* A function that is only called through a pointer shows in no call, but its header is read. */
static void add_included(const struct finding *finding) {
  const struct project *project = finding->project;
  for (unsigned u = 0; u < project->units->len; u++) {
    const struct unit *unit = project->units->pdata[u];
    struct source_file *const *files = sources_of_unit(project->sources, u);
    if (is_test(finding, files[0]->path) && !has_product_header(finding, files[0]->path))
      continue;
    for (uint32_t s = 0; s < unit->source_count; s++)
      g_hash_table_add(finding->product, files[s]->path);
  }
}

/* ram_test.c is part of the product if the product uses it, and so is what it uses in turn. */
static void find_product(const struct finding *finding) {
  unsigned known;
  do {
    known = g_hash_table_size(finding->product);
    add_called(finding);
    add_included(finding);
  } while (g_hash_table_size(finding->product) > known);
}

static bool has_line_directive(const struct file_change *file) {
  for (unsigned i = 0; i < file->items->len; i++)
    if (((const struct item *)file->items->pdata[i])->renumbers)
      return true;
  return false;
}

/* Returns the file's affected items that can hold a function. */
static GPtrArray *affected_code(const struct file_change *file, GHashTable *affected) {
  GPtrArray *code = g_ptr_array_new();
  for (unsigned i = 0; i < file->items->len; i++) {
    struct item *item = file->items->pdata[i];
    if (item->kind <= ITEM_FUNCTION && g_hash_table_contains(affected, item))
      g_ptr_array_add(code, item);
  }
  return code;
}

static bool overlaps(const GPtrArray *code, const struct function *function) {
  for (unsigned i = 0; code && i < code->len; i++) {
    const struct item *item = code->pdata[i];
    if (item->first_line <= function->last_line && function->at.line <= item->last_line)
      return true;
  }
  return false;
}

/* Adds the unit's touched functions (struct function *) to `touched`. */
static bool search_unit(const struct finding *finding, unsigned u, GHashTable *touched,
                        GError **error) {
  const struct unit *unit = finding->project->units->pdata[u];
  struct source_file *const *files = sources_of_unit(finding->project->sources, u);
  g_autoptr(GPtrArray) paths = g_ptr_array_new();
  bool has_changed = false;
  for (uint32_t s = 0; s < unit->source_count; s++) {
    g_hash_table_add(finding->built, files[s]->path);
    if (!unit->sources[s].sha256 || is_test(finding, files[s]->path))
      continue;
    g_ptr_array_add(paths, files[s]->path);
    has_changed |= revision_has_changed(finding->revision, files[s]->path);
  }
  if (!has_changed)
    return true;
  g_autoptr(GHashTable) affected = affected_items(finding->revision, paths, error);
  if (!affected)
    return false;
  g_autoptr(GHashTable) code_by_path =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  bool has_lost_lines = false; /* after #line, a function's place says nothing */
  for (unsigned p = 0; p < paths->len; p++) {
    const struct file_change *file = revision_compare(finding->revision, paths->pdata[p], NULL);
    GPtrArray *code = affected_code(file, affected);
    has_lost_lines |= code->len > 0 && has_line_directive(file);
    g_hash_table_insert(code_by_path, paths->pdata[p], code);
  }
  for (uint32_t f = 0; f < unit->function_count; f++) {
    const struct function *function = &unit->functions[f];
    const char *path = files[function->at.source]->path;
    if (has_lost_lines ? !is_test(finding, path)
                       : overlaps(g_hash_table_lookup(code_by_path, path), function))
      g_hash_table_add(touched, (struct function *)function);
  }
  return true;
}

static bool has_changed_function(const struct file_change *file) {
  for (unsigned i = 0; i < file->differs->len; i++)
    if (((struct item *)file->differs->pdata[i])->kind == ITEM_FUNCTION &&
        g_ptr_array_find(file->items, file->differs->pdata[i], NULL))
      return true;
  return false;
}

static bool list_other_files(const struct finding *finding, GError **error) {
  const struct settings *settings = finding->project->settings;
  GHashTableIter each;
  g_hash_table_iter_init(&each, finding->revision->paths);
  for (void *path; g_hash_table_iter_next(&each, &path, NULL);) {
    g_autofree char *name = settings_relative_path(settings, path);
    bool is_built = g_hash_table_contains(finding->built, path);
    if (is_built && is_test(finding, path))
      g_ptr_array_add(finding->change->tests, shown_name(path));
    if (is_built || !g_str_has_suffix(name, ".c") || g_str_has_prefix(name, "../") ||
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) || is_test(finding, path) ||
        strstr(name, "CMakeFiles/") || settings_any_matches(settings, settings->not_built, path))
      continue;
    const struct file_change *file = revision_compare(finding->revision, path, error);
    if (!file)
      return false;
    if (has_changed_function(file))
      g_ptr_array_add(finding->change->unmeasured, shown_name(path));
  }
  g_ptr_array_sort(finding->change->tests, string_order);
  g_ptr_array_sort(finding->change->unmeasured, string_order);
  return true;
}

static gboolean is_below(void *path, [[maybe_unused]] void *value, void *folder) {
  g_autofree char *prefix = g_build_filename(folder, "/", NULL);
  return g_str_has_prefix(path, prefix);
}

static bool find_touched(struct finding *finding, GError **error) {
  const struct project *project = finding->project;
  g_autoptr(GHashTable) touched = g_hash_table_new(NULL, NULL);
  if (!project->settings->tests)
    find_product(finding);
  for (unsigned u = 0; u < project->units->len; u++)
    if (!search_unit(finding, u, touched, error))
      return false;
  if (!g_hash_table_find(finding->built, is_below, finding->revision->top))
    return fail(error, "no source is in the repository %s; run this in the sources' own",
                finding->revision->top);
  for (unsigned f = 0; f < project->functions->len; f++) {
    const struct source_function *source = project_function(project, f);
    for (unsigned c = 0; c < source->copy_count; c++)
      finding->change->is_touched[f] |= g_hash_table_contains(touched, source->copies[c].function);
    finding->change->touched_count += finding->change->is_touched[f];
  }
  return list_other_files(finding, error);
}

struct change *change_since(const struct project *project, const char *revision, GError **error) {
  g_autoptr(Revision) opened = revision_open(project->settings->folder, revision, error);
  if (!opened) {
    g_prefix_error(error, "--diff: ");
    return NULL;
  }
  g_autoptr(Change) change = g_new(struct change, 1);
  *change = (struct change){.revision = g_strdup(revision),
                            .commit = g_strdup(opened->commit),
                            .is_touched = g_new0(bool, project->functions->len),
                            .tests = g_ptr_array_new_with_free_func(g_free),
                            .unmeasured = g_ptr_array_new_with_free_func(g_free)};
  g_autoptr(GHashTable) product = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) built = g_hash_table_new(g_str_hash, g_str_equal);
  struct finding finding = {project, opened, change, product, built};
  return find_touched(&finding, error) ? g_steal_pointer(&change) : NULL;
}

void change_free(struct change *change) {
  g_free(change->revision);
  g_free(change->commit);
  g_free(change->is_touched);
  g_ptr_array_unref(change->tests);
  g_ptr_array_unref(change->unmeasured);
  g_free(change);
}

struct tallies change_totals(const struct change *change, const struct project *project,
                             const struct figures *figures) {
  struct tallies totals = {0};
  for (unsigned f = 0; f < project->functions->len; f++)
    if (change_touches(change, f))
      tallies_add(&totals, &figures->functions[f]);
  return totals;
}
