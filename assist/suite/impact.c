/* Selects the tests that entered a function which the change reaches.

   Runs mean something only beside the sidecars of their own build. If a rebuild has replaced those,
   they are made again from the revision, and their fingerprints prove that they are the same. */
#include "assist/suite/impact.h"

#include "assist/suite/nesting.h"
#include "assist/suite/reach.h"
#include "assist/suite/unmeasured.h"
#include "report/observation.h"
#include "report/parallel.h"
#include "report/progress.h"
#include "report/runs/junit.h"
#include "report/string_order.h"

typedef struct analysis {
  GPtrArray *origins;
  GPtrArray *obsolete;
  struct settings *settings;
  struct mirror *mirror;
  struct runs *runs;
  struct junit *junit;
  struct compared_unit *units; /* as in origins */
  GPtrArray *old_units;        /* struct unit *: those that the revision has */
  GPtrArray *compared;         /* struct compared_unit *: as in old_units */
  GArray *judged;              /* struct judged_attempt */
} Analysis;

static const struct origin *origin_at(const Analysis *analysis, unsigned u) {
  return analysis->origins->pdata[u];
}

static void analysis_clear(Analysis *analysis) {
  g_clear_pointer(&analysis->runs, runs_free);
  g_clear_pointer(&analysis->junit, junit_free);
  for (unsigned u = 0; analysis->units && u < analysis->origins->len; u++) {
    if (analysis->units[u].old && analysis->units[u].old != origin_at(analysis, u)->unit)
      unit_free((struct unit *)analysis->units[u].old);
    compared_unit_clear(&analysis->units[u]);
  }
  g_free(analysis->units);
  g_ptr_array_unref(analysis->old_units);
  g_ptr_array_unref(analysis->compared);
  g_array_unref(analysis->judged);
  g_ptr_array_unref(analysis->obsolete);
  g_clear_pointer(&analysis->mirror, mirror_free);
  g_clear_pointer(&analysis->settings, settings_free);
  g_clear_pointer(&analysis->origins, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Analysis, analysis_clear)

static bool load(Analysis *analysis, const struct impact_request *request, GError **error) {
  g_autoptr(Inputs) inputs = inputs_find(request->paths, error);
  if (!inputs)
    return false;
  analysis->origins = units_load(inputs, NULL, analysis->obsolete, error);
  if (!analysis->origins)
    return false;
  if (analysis->origins->len == 0) {
    fail(error, "found no sidecar; compile with -fplugin=structcov.so and name the folder "
                "that holds the objects");
    return false;
  }
  analysis->units = g_new0(struct compared_unit, analysis->origins->len);
  analysis->settings =
      settings_load(request->project_file, origin_at(analysis, 0)->sources[0], error);
  analysis->runs = analysis->settings ? runs_load(inputs->runs, error) : NULL;
  analysis->junit = analysis->runs ? junit_read(analysis->settings->junit, error) : NULL;
  if (!analysis->junit)
    return false;
  junit_judge(analysis->junit, analysis->runs);
  analysis->mirror =
      mirror_open(analysis->settings->folder, request->revision, analysis->origins, error);
  return analysis->mirror;
}

static bool is_c(const struct origin *origin) { return g_str_equal(origin->unit->language, "C"); }

static bool compare_unit(unsigned u, void *data, GError **why) {
  const Analysis *analysis = data;
  const struct origin *origin = origin_at(analysis, u);
  const struct mirror *mirror = analysis->mirror;
  struct compared_unit *unit = &analysis->units[u];
  unit->path = origin->sources[0];
  bool is_new = is_c(origin) && !mirror_has_unit(mirror, origin);
  if (!is_new)
    unit->old = !is_c(origin) || mirror_matches(mirror, origin)
                    ? origin->unit
                    : mirror_compile(mirror, origin, why);
  if (is_new || unit->old)
    unit->texts[0] =
        is_new || !is_c(origin) ? g_strdup("") : mirror_preprocess(mirror, origin, true, why);
  if (unit->texts[0])
    unit->texts[1] = is_c(origin) ? mirror_preprocess(mirror, origin, false, why) : g_strdup("");
  g_autofree char *name = shown_name(unit->path);
  if (!unit->texts[1])
    g_prefix_error(why, "%s cannot be compiled as it %s: ", name,
                   unit->texts[0] ? "is now" : "was");
  return unit->texts[1];
}

static GHashTable *measured_paths(const Analysis *analysis) {
  GHashTable *paths = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned u = 0; u < analysis->origins->len; u++) {
    const struct origin *origin = origin_at(analysis, u);
    const struct unit *old = analysis->units[u].old;
    for (uint32_t s = 0; is_c(origin) && s < origin->unit->source_count; s++)
      if (origin->unit->sources[s].sha256)
        g_hash_table_add(paths, origin->sources[s]);
    for (uint32_t s = 0; old && old != origin->unit && s < old->source_count; s++)
      if (old->sources[s].sha256)
        g_hash_table_add(paths, (char *)old->sources[s].path);
  }
  return paths;
}

static bool follow_change(Analysis *analysis, const struct impact_request *request, GError **why) {
  g_autofree char *prefix = g_strconcat(analysis->mirror->top, "/", NULL);
  bool is_in_repository = false;
  for (unsigned u = 0; u < analysis->origins->len; u++)
    is_in_repository |= g_str_has_prefix(origin_at(analysis, u)->sources[0], prefix);
  if (!is_in_repository)
    return fail(why, "no source is in the repository %s", analysis->mirror->top);
  if (!parallel_step("comparing units", analysis->origins->len, compare_unit, analysis, why))
    return false;
  g_autoptr(GHashTable) measured = measured_paths(analysis);
  g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
  struct file_scope scope = {analysis->mirror, analysis->settings, request->ignored, measured};
  return changes_are_measured(&scope, why) &&
         reach_functions(analysis->units, analysis->origins->len, shared, why) &&
         unmeasured_code_is_untouched(&scope, shared, why);
}

static struct observation *observe_copy(const Analysis *analysis, unsigned u,
                                        const struct function *function, const struct hits *hits) {
  struct copy copy = {.function = function, .unit = analysis->old_units->pdata[u], .unit_index = u};
  struct observation *observation =
      observe(&(struct source_function){.copies = &copy, .copy_count = 1}, hits);
  observation->source = NULL;
  return observation;
}

static bool has_entered(const Analysis *analysis, unsigned u, const struct function *function,
                        const struct hits *hits) {
  g_autoptr(Observation) observation = observe_copy(analysis, u, function, hits);
  return is_proved(witness_at(observation, &function->entered));
}

static bool has_left(const Analysis *analysis, unsigned u, const struct function *function,
                     const struct hits *hits) {
  g_autoptr(Observation) observation = observe_copy(analysis, u, function, hits);
  for (uint32_t e = 0; e < function->exit_count; e++)
    if (is_proved(witness_at(observation, &function->exits[e].reached)))
      return true;
  return false;
}

struct visit {
  const Analysis *analysis;
  struct hits *hits;
  bool has_hits, has_left_main;
  const char *reached; /* a function that it ran */
};

static void visit_unit([[maybe_unused]] const struct attempt *attempt, const struct unit_hits *hits,
                       void *data) {
  struct visit *visit = data;
  unsigned u = hits->unit_index;
  const struct compared_unit *unit = visit->analysis->compared->pdata[u];
  hits_add(visit->hits, hits, 0);
  visit->has_hits = true;
  for (uint32_t f = 0; f < unit->old->function_count; f++) {
    const struct function *function = &unit->old->functions[f];
    if (g_str_equal(function->name, "main"))
      visit->has_left_main |= has_left(visit->analysis, u, function, visit->hits);
    if (!visit->reached && g_hash_table_contains(unit->reached, g_intern_string(function->name)) &&
        has_entered(visit->analysis, u, function, visit->hits))
      visit->reached = function->name;
  }
}

/* Returns why the attempt selects its test, or NULL. */
static char *reason_for(const struct attempt *attempt, const struct visit *visit) {
  if (attempt->standing != ATTEMPT_COUNTS)
    return g_strdup(attempt->reason);
  if (visit->reached)
    return g_strdup_printf("it ran %s", visit->reached);
  if (!visit->has_hits)
    return g_strdup("it ran no measured code");
  return attempt->finished ? NULL : g_strdup("it did not finish, so its hits may be incomplete");
}

static bool judge(const Analysis *analysis, const struct attempt *attempt, struct impact *impact,
                  GError **error) {
  if (attempt->standing == ATTEMPT_SUPERSEDED)
    return true;
  struct visit visit = {.analysis = analysis};
  if (attempt->standing == ATTEMPT_COUNTS || attempt->standing == ATTEMPT_FAILED) {
    visit.hits = hits_new(analysis->old_units);
    bool is_read = runs_visit(analysis->runs, attempt, visit_unit, &visit, error);
    hits_free(visit.hits);
    if (!is_read)
      return false;
    struct judged_attempt judged = {attempt, visit.has_left_main, visit.reached != NULL};
    g_array_append_val(analysis->judged, judged);
  }
  if (attempt->test[0] && !g_tree_lookup(impact->tests, attempt->test))
    g_tree_insert(impact->tests, g_strdup(attempt->test), reason_for(attempt, &visit));
  if (!attempt->test[0] && visit.reached && !impact->why_all)
    impact->why_all =
        g_strdup_printf("%s ran outside any test, and may have prepared for them", visit.reached);
  return true;
}

static bool select_tests(Analysis *analysis, struct impact *impact, GError **error) {
  for (unsigned u = 0; u < analysis->origins->len; u++) {
    runs_add_source_alias(analysis->runs, analysis->units[u].path);
    if (analysis->units[u].old) {
      g_ptr_array_add(analysis->old_units, (void *)analysis->units[u].old);
      g_ptr_array_add(analysis->compared, &analysis->units[u]);
    }
  }
  if (!runs_select(analysis->runs, analysis->old_units, false, error))
    return false;
  const GPtrArray *lacking = runs_sources_without_sidecar(analysis->runs);
  if (lacking->len > 0)
    impact->why_all =
        g_strdup_printf("tests ran %s, which has no sidecar", (const char *)lacking->pdata[0]);
  const GPtrArray *attempts = runs_attempts(analysis->runs);
  g_autoptr(StepProgress) progress = step_begin("reading tests", attempts->len);
  for (unsigned a = 0; a < attempts->len; a++, step_advance(progress))
    if (!judge(analysis, attempts->pdata[a], impact, error))
      return false;
  return true;
}

struct impact *impact_find(const struct impact_request *request, GError **error) {
  g_auto(Analysis) analysis = {.obsolete = g_ptr_array_new_with_free_func(g_free),
                               .old_units = g_ptr_array_new(),
                               .compared = g_ptr_array_new(),
                               .judged = g_array_new(false, false, sizeof(struct judged_attempt))};
  if (!load(&analysis, request, error))
    return NULL;
  g_autoptr(Impact) impact = g_new0(struct impact, 1);
  impact->tests = g_tree_new_full(key_order, NULL, g_free, g_free);
  const GPtrArray *attempts = runs_attempts(analysis.runs);
  for (unsigned a = 0; a < attempts->len; a++) {
    const struct attempt *attempt = attempts->pdata[a];
    if (attempt->test[0])
      g_tree_insert(impact->tests, g_strdup(attempt->test), NULL);
  }
  if (g_tree_nnodes(impact->tests) == 0) {
    fail(error, "found no run of a named test; record each with 'structcov run --test NAME' before "
                "the change");
    return NULL;
  }
  g_autoptr(GError) why = NULL;
  if (!follow_change(&analysis, request, &why))
    impact->why_all = g_strdup(why->message);
  else if (!select_tests(&analysis, impact, error))
    return NULL;
  select_by_nesting(analysis.judged, request->are_independent, impact->tests);
  return g_steal_pointer(&impact);
}

void impact_free(struct impact *impact) {
  g_tree_unref(impact->tests);
  g_free(impact->why_all);
  g_free(impact);
}
