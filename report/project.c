/* Loads sidecars and runs. */
#include "report/project.h"

#include "model/sidecar.h"
#include "report/gate/settings.h"
#include "report/globals.h"
#include "report/justify/justifications.h"
#include "report/requirements/requirements.h"
#include "report/runs/junit.h"
#include "report/scope.h"
#include "report/units.h"

static char *settings_option, *proposals_option;
static char *root_option, *tour_option;
static GStrv junit_option, requirements_option;

const GOptionEntry project_options[] = {
    {"root", 0, 0, G_OPTION_ARG_FILENAME, (void *)&root_option,
     "The sources are now in this folder", "FOLDER"},
    {"tour", 0, 0, G_OPTION_ARG_FILENAME, (void *)&tour_option,
     "How a du-path has to be toured: direct (the default) or sidetrip", "HOW"},
    {"junit", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&junit_option,
     "Take verdicts from this JUnit XML; may be repeated", "FILE"},
    {"requirements", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&requirements_option,
     "Trace the requirements in this CSV; may be repeated", "FILE"},
    {"project", 0, 0, G_OPTION_ARG_FILENAME, (void *)&settings_option,
     "Read this project file, not the nearest " SETTINGS_FILE, "FILE"},
    {"proposals", 0, 0, G_OPTION_ARG_FILENAME, (void *)&proposals_option,
     "Also read the justifications proposed in this folder", "FOLDER"},
    {0}};

static bool load_units(struct project *project, const struct inputs *inputs, GError **error) {
  g_autofree char *root = root_option ? resolved_path(root_option) : NULL;
  project->origins = units_load(inputs, root, project->obsolete_sources, error);
  if (!project->origins)
    return false;
  if (project->origins->len == 0 && project->obsolete_sources->len > 0)
    return fail(error, "%s is missing; name the folder that holds the sources with --root",
                (const char *)project->obsolete_sources->pdata[0]);
  if (project->origins->len == 0)
    return fail(error, "found no sidecar (*" SIDECAR_SUFFIX "), so no obligations; compile with "
                       "-fplugin=structcov.so and name the folder that holds the objects");
  for (unsigned u = 0; u < project->origins->len; u++) {
    struct unit *unit = ((struct origin *)project->origins->pdata[u])->unit;
    g_ptr_array_add(project->units, unit);
    if (unit->function_count > 0)
      project->groups |= unit->groups;
  }
  return true;
}

/* A run of another build may know a main source by its path before or after any of the moves. */
static void add_source_aliases(const struct project *project) {
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  const GPtrArray *origins = project->origins;
  for (unsigned m = 0; m < origins->len; m++) {
    const struct origin *moved = origins->pdata[m];
    struct move back = {moved->move.to, moved->move.from};
    if (!back.from)
      continue;
    runs_add_source_alias(project->runs, moved->sources[0]);
    if (!g_hash_table_add(seen, g_strjoin("\n", back.from, back.to, NULL)))
      continue;
    for (unsigned u = 0; u < origins->len; u++) {
      g_autofree char *alias = move_apply(back, ((struct origin *)origins->pdata[u])->sources[0]);
      if (alias)
        runs_add_source_alias(project->runs, alias);
    }
  }
}

static void add_witnesses(struct project *project, bool are_named) {
  const GPtrArray *attempts = runs_attempts(project->runs);
  for (unsigned a = 0; a < attempts->len; a++) {
    struct attempt *attempt = attempts->pdata[a];
    if (attempt->standing == ATTEMPT_COUNTS && (attempt->test[0] != '\0') == are_named)
      g_ptr_array_add(project->witnesses, attempt);
  }
}

/* A whole folder that is missing may only have moved. */
static bool was_deleted(const char *path) {
  g_autofree char *folder = g_path_get_dirname(path);
  return g_file_test(folder, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_EXISTS);
}

static void find_lost_sources(const struct project *project) {
  const struct settings *settings = project->settings;
  const GPtrArray *sources = runs_sources_without_sidecar(project->runs);
  for (unsigned s = 0; s < sources->len; s++)
    if (!was_deleted(sources->pdata[s]) &&
        !settings_any_matches(settings, settings->not_built, sources->pdata[s]))
      g_ptr_array_add(project->lost_sources, sources->pdata[s]);
}

static bool load_runs(struct project *project, const GPtrArray *paths, GError **error) {
  project->runs = runs_load(paths, error);
  if (!project->runs)
    return false;
  add_source_aliases(project);
  project->junit = junit_read(junit_option ? junit_option : project->settings->junit, error);
  if (!project->junit)
    return false;
  junit_judge(project->junit, project->runs);
  if (!runs_select(project->runs, project->units, false, error))
    return false;
  find_lost_sources(project);
  GStrv tables = requirements_option ? requirements_option : project->settings->requirements;
  project->requirements = requirements_load(tables, project->runs, error);
  if (!project->requirements)
    return false;
  add_witnesses(project, true);
  add_witnesses(project, false);
  project->hits = hits_new(project->units);
  return hits_add_attempts(project->hits, project->runs, project->witnesses, error);
}

static bool choose_tour(struct project *project, GError **error) {
  if (!tour_option || g_ascii_strcasecmp(tour_option, "direct") == 0)
    return true;
  if (g_ascii_strcasecmp(tour_option, "sidetrip") != 0)
    return fail(error, "--tour is direct or sidetrip, not '%s'", tour_option);
  if (!(project->groups & GROUP_SIDETRIPS))
    return fail(error,
                "no unit records sidetrips; compile with -fplugin-arg-structcov-criteria=sidetrip");
  project->counts_sidetrips = true;
  for (unsigned f = 0; f < project->functions->len; f++)
    g_array_index(project->functions, struct source_function, f).counts_sidetrips = true;
  return true;
}

struct project *project_load(char *const *paths, GError **error) {
  if (root_option && !g_file_test(root_option, G_FILE_TEST_IS_DIR)) {
    fail(error, "--root %s is not a folder", root_option);
    return NULL;
  }
  g_autoptr(Inputs) inputs = inputs_find(paths, error);
  if (!inputs)
    return NULL;
  g_autoptr(Project) project = g_new0(struct project, 1);
  project->units = g_ptr_array_new();
  project->obsolete_sources = g_ptr_array_new_with_free_func(g_free);
  project->lost_sources = g_ptr_array_new();
  project->witnesses = g_ptr_array_new();
  if (!load_units(project, inputs, error))
    return NULL;
  project->sources = sources_new(project->origins);
  project->settings =
      settings_load(settings_option, sources_of_unit(project->sources, 0)[0]->path, error);
  if (!project->settings || !sources_verify(project->sources, error) ||
      !load_runs(project, inputs->runs, error))
    return NULL;
  project->functions = functions_unite(project->units, project->sources);
  project->globals = globals_link(project->functions);
  if (!choose_tour(project, error))
    return NULL;
  if (!justifications_load(project, proposals_option, error))
    return NULL;
  return g_steal_pointer(&project);
}

void project_free(struct project *project) {
  justifications_unload(project);
  g_clear_pointer(&project->scope, scope_free);
  g_clear_pointer(&project->settings, settings_free);
  g_clear_pointer(&project->hits, hits_free);
  g_clear_pointer(&project->requirements, requirements_free);
  g_clear_pointer(&project->runs, runs_free);
  g_clear_pointer(&project->junit, junit_free);
  g_clear_pointer(&project->globals, g_hash_table_unref);
  g_clear_pointer(&project->functions, g_array_unref);
  g_clear_pointer(&project->sources, sources_free);
  g_ptr_array_unref(project->witnesses);
  g_ptr_array_unref(project->lost_sources);
  g_ptr_array_unref(project->units);
  g_ptr_array_unref(project->obsolete_sources);
  g_clear_pointer(&project->origins, g_ptr_array_unref);
  g_free(project);
}
