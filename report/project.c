/* Loads sidecars and runs. */
#include "report/project.h"

#include <string.h>

#include "model/sidecar.h"
#include "report/inputs.h"
#include "report/parallel.h"

struct loading {
  const GPtrArray *paths;
  struct unit **units;
};

static bool load_sidecar(unsigned index, void *data, GError **error) {
  const struct loading *loading = data;
  const char *path = loading->paths->pdata[index];
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
  if (!file)
    return false;
  g_autoptr(GBytes) xml = g_mapped_file_get_bytes(file);
  loading->units[index] = sidecar_parse(xml, path, error);
  return loading->units[index];
}

static unsigned hash_unit(const void *unit) {
  unsigned hash;
  memcpy(&hash, &((const struct unit *)unit)->fingerprint, sizeof hash);
  return hash;
}

static gboolean units_are_same(const void *left, const void *right) {
  const struct unit *a = left;
  const struct unit *b = right;
  return memcmp(&a->fingerprint, &b->fingerprint, FINGERPRINT_SIZE) == 0 &&
         strcmp(a->sources[0].path, b->sources[0].path) == 0;
}

/* Adds the distinct units to the project, and the path of each to `kept`. */
static bool load_units(struct project *project, const GPtrArray *paths, GPtrArray *kept,
                       GError **error) {
  g_autofree struct unit **units = g_new0(struct unit *, paths->len);
  bool is_ok = parallel_for(paths->len, load_sidecar, &(struct loading){paths, units}, error);
  g_autoptr(GHashTable) distinct = g_hash_table_new(hash_unit, units_are_same);
  for (unsigned u = 0; u < paths->len; u++) {
    if (!is_ok || g_hash_table_contains(distinct, units[u])) {
      unit_free(units[u]);
      continue;
    }
    g_hash_table_add(distinct, units[u]);
    g_ptr_array_add(project->units, units[u]);
    g_ptr_array_add(kept, paths->pdata[u]);
    if (units[u]->function_count > 0)
      project->groups |= units[u]->groups;
  }
  return is_ok;
}

static void add_witnesses(struct project *project, bool are_named) {
  const GPtrArray *attempts = runs_attempts(project->runs);
  for (unsigned a = 0; a < attempts->len; a++) {
    struct attempt *attempt = attempts->pdata[a];
    if (attempt->standing == ATTEMPT_COUNTS && (attempt->test[0] != '\0') == are_named)
      g_ptr_array_add(project->witnesses, attempt);
  }
}

static bool load_runs(struct project *project, const GPtrArray *paths, GError **error) {
  project->runs = runs_load(paths, error);
  if (!project->runs || !runs_select(project->runs, project->units, false, error))
    return false;
  add_witnesses(project, true);
  add_witnesses(project, false);
  project->hits = hits_new(project->units);
  return hits_add_attempts(project->hits, project->runs, project->witnesses, error);
}

struct project *project_load(char *const *paths, GError **error) {
  g_autoptr(Inputs) inputs = inputs_find(paths, error);
  if (!inputs)
    return NULL;
  if (inputs->sidecars->len == 0) {
    fail(error, "found no sidecar (*" SIDECAR_SUFFIX "), so no obligations; compile with "
                "-fplugin=structcov.so and name the folder that holds the objects");
    return NULL;
  }

  g_autoptr(Project) project = g_new0(struct project, 1);
  project->units = g_ptr_array_new_with_free_func((GDestroyNotify)unit_free);
  project->witnesses = g_ptr_array_new();
  g_autoptr(GPtrArray) sidecars = g_ptr_array_new();
  if (!load_units(project, inputs->sidecars, sidecars, error))
    return NULL;
  project->sources = sources_new(project->units);
  if (!sources_verify(project->sources, sidecars, error) ||
      !load_runs(project, inputs->runs, error))
    return NULL;
  project->functions = functions_unite(project->units, project->sources);
  return g_steal_pointer(&project);
}

void project_free(struct project *project) {
  g_clear_pointer(&project->hits, hits_free);
  g_clear_pointer(&project->runs, runs_free);
  g_clear_pointer(&project->functions, g_array_unref);
  g_clear_pointer(&project->sources, sources_free);
  g_ptr_array_unref(project->witnesses);
  g_ptr_array_unref(project->units);
  g_free(project);
}
