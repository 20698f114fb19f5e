/* Compares figures with an earlier report's.

   A drop is more gaps and a smaller share. Deleting tested code lowers only the share, and adding
   code that is tested as well as the rest adds only gaps. Functions are compared one by one too,
   or well-tested new code would hide a lost test. */
#include "report/gate/baseline.h"

#include <inttypes.h>
#include <jansson.h>

#include "model/printable.h"
#include "model/whole_file.h"
#include "report/formats.h"
#include "report/gate/settings.h"
#include "report/status.h"
#include "report/string_order.h"

#define DROPS_SHOWN 10U

struct baseline {
  bool has[CRITERION_COUNT];
  struct tallies totals;
  GHashTable *functions; /* key -> struct tallies *, summed over variants */
  GTree *files;          /* their names */
};

static GHashTable *new_sums(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

/* Each is also kept under its name alone, for when its file is renamed or named from elsewhere. */
static void add_function(GHashTable *sums, const char *file, const char *name,
                         const struct tallies *tallies) {
  char *keys[] = {g_strjoin("\n", name, file, NULL), g_strdup(name)};
  for (size_t k = 0; k < G_N_ELEMENTS(keys); k++) {
    if (!g_hash_table_contains(sums, keys[k]))
      g_hash_table_insert(sums, g_strdup(keys[k]), g_new0(struct tallies, 1));
    tallies_add(g_hash_table_lookup(sums, keys[k]), tallies);
    g_free(keys[k]);
  }
}

static bool read_tallies(json_t *criteria, struct tallies *tallies) {
  for (enum criterion c = 0; c < CRITERION_COUNT; c++) {
    json_t *tally = json_object_get(criteria, criterion_name(c));
    json_int_t covered = 0;
    json_int_t justified = 0;
    json_int_t total = 0;
    if (tally && json_unpack(tally, "{sI sI sI}", "covered", &covered, "justified", &justified,
                             "total", &total) != 0)
      return false;
    if (covered < 0 || justified < 0 || covered > total || justified > total - covered ||
        total > UINT32_MAX)
      return false;
    tallies->of[c] = (struct tally){(uint64_t)covered, (uint64_t)justified, 0, (uint64_t)total};
  }
  return json_object_get(criteria, criterion_name(CRITERION_FUNCTION));
}

static bool read_report(struct baseline *baseline, json_t *report) {
  json_t *totals = json_object_get(report, "totals");
  json_t *functions = json_object_get(report, "functions");
  if (json_integer_value(json_object_get(report, "version")) != REPORT_VERSION ||
      !read_tallies(totals, &baseline->totals) || !json_is_array(functions))
    return false;
  for (enum criterion c = 0; c < CRITERION_COUNT; c++)
    baseline->has[c] = json_object_get(totals, criterion_name(c));
  for (size_t f = 0; f < json_array_size(functions); f++) {
    const char *name;
    const char *file;
    json_t *criteria;
    struct tallies tallies;
    if (json_unpack(json_array_get(functions, f), "{ss ss so}", "name", &name, "file", &file,
                    "criteria", &criteria) != 0 ||
        !read_tallies(criteria, &tallies))
      return false;
    add_function(baseline->functions, file, name, &tallies);
    g_tree_insert(baseline->files, g_strdup(file), NULL);
  }
  return true;
}

struct baseline *baseline_load(const char *path, GError **error) {
  g_autofree char *text = read_whole_file(path, LIMIT_TOOL_OUTPUT, NULL, error);
  if (!text)
    return NULL;
  g_autoptr(Baseline) baseline = g_new0(struct baseline, 1);
  baseline->functions = new_sums();
  baseline->files = g_tree_new_full(key_order, NULL, g_free, NULL);
  json_error_t flaw;
  json_t *report = json_loads(without_byte_order_mark(text), 0, &flaw);
  bool is_read = report && !json_object_get(report, "scope") && read_report(baseline, report);
  if (!report)
    fail(error, "%s:%d: not JSON in UTF-8; make a baseline with structcov report --format=json",
         path, flaw.line);
  else if (json_object_get(report, "scope"))
    fail(error, "%s is the report of a slice, so it is no baseline", path);
  else if (!is_read)
    fail(error,
         "%s is no report of version %d; make a baseline with structcov report --format=json", path,
         REPORT_VERSION);
  json_decref(report);
  return is_read ? g_steal_pointer(&baseline) : NULL;
}

void baseline_free(struct baseline *baseline) {
  g_hash_table_unref(baseline->functions);
  g_tree_unref(baseline->files);
  g_free(baseline);
}

static uint64_t closed(const struct tally *tally) { return tally->covered + tally->justified; }

static bool has_dropped(const struct tally *then, const struct tally *now) {
  return now->total - closed(now) > then->total - closed(then) &&
         (then->total == closed(then) || closed(now) * then->total < closed(then) * now->total);
}

static void append_figures(GString *output, const struct tally *then, const struct tally *now) {
  g_string_append_printf(output, "%" PRIu64 "/%" PRIu64 "%s, was %" PRIu64 "/%" PRIu64 "\n",
                         closed(now), now->total,
                         now->justified + then->justified > 0 ? " covered or justified" : "",
                         closed(then), then->total);
}

struct comparison {
  GString *output;
  const struct baseline *baseline;
  const struct project *project;
  GHashTable *functions; /* as in the baseline, but now */
  GHashTable *paths;     /* of the sources that are measured now */
  bool has_held;
};

static unsigned list_drops(const struct comparison *comparison, enum criterion criterion,
                           GString *lines) {
  unsigned count = 0;
  for (unsigned f = 0; f < comparison->project->functions->len; f++) {
    const struct source_function *source = project_function(comparison->project, f);
    const char *name = function_of(source)->name;
    g_autofree char *full = g_strjoin("\n", name, file_name_of(source), NULL);
    const char *key = g_hash_table_contains(comparison->baseline->functions, full) ? full : name;
    const struct tallies *then = g_hash_table_lookup(comparison->baseline->functions, key);
    const struct tallies *now = g_hash_table_lookup(comparison->functions, key);
    if (!then || source->variant > 1 || !has_dropped(&then->of[criterion], &now->of[criterion]) ||
        count++ >= DROPS_SHOWN)
      continue;
    append_location(lines, source, function_of(source)->at);
    g_string_append_printf(lines, ": %s dropped in %s: ", criterion_name(criterion), name);
    append_figures(lines, &then->of[criterion], &now->of[criterion]);
  }
  if (count > DROPS_SHOWN)
    g_string_append_printf(lines, "... and in %u more functions\n", count - DROPS_SHOWN);
  return count;
}

static void list_new_gaps(const struct comparison *comparison, const struct figures *figures,
                          enum criterion criterion, GString *lines) {
  for (unsigned f = 0, count = 0; f < comparison->project->functions->len; f++) {
    const struct source_function *source = project_function(comparison->project, f);
    const struct tally *now = &figures->functions[f].of[criterion];
    if (g_hash_table_contains(comparison->baseline->functions, function_of(source)->name) ||
        closed(now) == now->total || count++ >= DROPS_SHOWN)
      continue;
    append_location(lines, source, function_of(source)->at);
    g_string_append_printf(lines, ": %s is %" PRIu64 "/%" PRIu64 " in %s, which is new\n",
                           criterion_name(criterion), closed(now), now->total,
                           function_of(source)->name);
  }
}

static bool judge_criterion(const struct comparison *comparison, const struct figures *figures,
                            enum criterion criterion) {
  const char *name = criterion_name(criterion);
  if (!comparison->baseline->has[criterion]) {
    g_string_append_printf(comparison->output, "note the baseline has no figure for %s\n", name);
    return true;
  }
  if (!criterion_is_in(criterion, comparison->project->groups)) {
    g_string_append_printf(comparison->output, "FAIL %s: no unit measures it any more\n", name);
    return false;
  }
  const struct tally *then = &comparison->baseline->totals.of[criterion];
  const struct tally *now = &figures->totals.of[criterion];
  g_autoptr(GString) lines = g_string_new(NULL);
  bool has_held = list_drops(comparison, criterion, lines) == 0 && !has_dropped(then, now);
  if (has_dropped(then, now))
    list_new_gaps(comparison, figures, criterion, lines);
  g_string_append_printf(comparison->output,
                         "%s %s against the baseline: ", has_held ? "ok  " : "FAIL", name);
  append_figures(comparison->output, then, now);
  g_string_append(comparison->output, lines->str);
  return has_held;
}

/* Leaving a file out of the build would raise every figure. */
static gboolean judge_file(void *name, [[maybe_unused]] void *value, void *data) {
  struct comparison *comparison = data;
  g_autofree char *path = resolved_path(name);
  if (g_hash_table_contains(comparison->paths, path) || !g_file_test(path, G_FILE_TEST_EXISTS) ||
      settings_any_matches(comparison->project->settings, comparison->project->settings->not_built,
                           path))
    return false;
  g_autofree char *shown = printable(name);
  g_string_append_printf(comparison->output,
                         "%s:1:1: not measured: it is in the baseline and still exists\n", shown);
  comparison->has_held = false;
  return false;
}

bool baseline_judge(GString *output, const struct baseline *baseline, const struct project *project,
                    const struct figures *figures, const bool *is_asked) {
  g_autoptr(GHashTable) functions = new_sums();
  for (unsigned f = 0; f < project->functions->len; f++) {
    const struct source_function *source = project_function(project, f);
    add_function(functions, file_name_of(source), function_of(source)->name,
                 &figures->functions[f]);
  }
  g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned u = 0; u < project->units->len; u++) {
    const struct unit *unit = project->units->pdata[u];
    for (uint32_t s = 0; s < unit->source_count; s++)
      if (!unit->sources[s].is_excluded)
        g_hash_table_add(paths, sources_of_unit(project->sources, u)[s]->path);
  }
  struct comparison comparison = {output, baseline, project, functions, paths, true};
  for (enum criterion c = 0; c < CRITERION_COUNT; c++)
    if (is_asked ? is_asked[c] : baseline->has[c])
      comparison.has_held &= judge_criterion(&comparison, figures, c);
  g_tree_foreach(baseline->files, judge_file, &comparison);
  return comparison.has_held;
}
