/* Compares functions with gcov, and collects the findings on lines and decisions too. */
#include "report/crosscheck/findings.h"

#include <inttypes.h>

void add_finding(struct comparison *comparison, enum subject subject, enum finding_class class,
                 const struct source_file *file, uint32_t line, char *text) {
  if (!gcov_has_file(comparison->gcov, file) && class != CLASS_DISAGREEMENT)
    class = CLASS_NO_COVERAGE_BUILD;
  struct finding finding = {subject, class, file, line, NULL};
  finding.text = text;
  g_array_append_val(comparison->findings, finding);
}

static char *function_key(const struct observation *observation) {
  const struct function *function = observation->function;
  return g_strjoin("\n", file_at(observation->source, function->at)->path, function->name, NULL);
}

static void compare_function(struct comparison *comparison, const struct observation *observation,
                             witness by) {
  const struct function *function = observation->function;
  const struct source_file *file = file_at(observation->source, function->at);
  const uint64_t *entries = gcov_entries_of(comparison->gcov, file, function->name);
  enum finding_class class = CLASS_AGREEMENT;
  char *text = NULL;
  if (by == WITNESS_UNMEASURED || function->is_opaque) {
    class = CLASS_UNMEASURED;
  } else if (!entries) {
    class = CLASS_NO_CODE;
  } else if (is_proved(by) != (*entries > 0)) {
    class = CLASS_DISAGREEMENT;
    text = g_strdup_printf("%s was %s, but gcov counts %" PRIu64, function->name,
                           is_proved(by) ? "entered" : "not entered", *entries);
  }
  add_finding(comparison, SUBJECT_FUNCTION, class, file, function->at.line, text);
}

/* gcov has one count for all the variants of a function. */
static void compare_functions(struct comparison *comparison) {
  const GPtrArray *observations = comparison->observations;
  g_autoptr(GHashTable) entered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned f = 0; f < observations->len; f++) {
    const struct observation *observation = observations->pdata[f];
    char *key = function_key(observation);
    void *earlier = GUINT_TO_POINTER(WITNESS_NONE);
    g_hash_table_lookup_extended(entered, key, NULL, &earlier);
    witness by = witness_at(observation, &observation->function->entered);
    if (!g_hash_table_contains(entered, key) || by < GPOINTER_TO_UINT(earlier))
      g_hash_table_insert(entered, key, GUINT_TO_POINTER(by));
    else
      g_free(key);
  }
  for (unsigned f = 0; f < observations->len; f++) {
    g_autofree char *key = function_key(observations->pdata[f]);
    compare_function(comparison, observations->pdata[f],
                     GPOINTER_TO_UINT(g_hash_table_lookup(entered, key)));
  }
}

static void clear_finding(void *finding) { g_free(((struct finding *)finding)->text); }

GArray *findings_of(const struct project *project, const struct hits *hits,
                    const struct gcov_counts *gcov) {
  g_autoptr(GPtrArray) observations =
      g_ptr_array_new_with_free_func((GDestroyNotify)observation_free);
  for (unsigned f = 0; f < project->functions->len; f++)
    g_ptr_array_add(observations, observe(project_function(project, f), hits));
  struct comparison comparison = {project, gcov, observations,
                                  g_array_new(false, false, sizeof(struct finding))};
  g_array_set_clear_func(comparison.findings, clear_finding);
  compare_functions(&comparison);
  compare_lines(&comparison);
  if (gcov_has_decisions(gcov))
    compare_decisions(&comparison);
  return comparison.findings;
}
