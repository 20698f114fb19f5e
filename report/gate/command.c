/* structcov check: the gate's command line. */
#include "report/commands.h"

#include "report/caveats.h"
#include "report/gate/gate.h"
#include "report/gate/settings.h"
#include "report/options.h"
#include "report/output.h"
#include "report/scope.h"

static const struct usage usage = {
    .command = "check",
    .operands = "[PATH...]",
    .loads_project = true,
    .summary =
        "Exits with 1 unless the coverage under each PATH (default: .) meets all that these\n"
        "options and " SETTINGS_FILE " ask for.",
    .example = "structcov check --min mcdc=100 --min all-du-paths=80 build\n"
               "structcov check --asil D --diff origin/main --baseline main.json build"};

/* A second level must not take the place of a stricter one. */
static bool add_levels(struct settings *settings, enum standard standard, char *const *levels,
                       GError **error) {
  for (; levels && *levels; levels++)
    if (!settings_add_profile(settings, standard, *levels, error))
      return false;
  return true;
}

static bool add_options(struct settings *settings, char *const *minimums, char *const *asil,
                        char *const *dal, GError **error) {
  for (; minimums && *minimums; minimums++) {
    struct threshold threshold;
    if (!threshold_parse(*minimums, &threshold, error))
      return false;
    g_array_append_val(settings->thresholds, threshold);
  }
  return add_levels(settings, STANDARD_ISO_26262, asil, error) &&
         add_levels(settings, STANDARD_DO_178C, dal, error);
}

static int judge(const struct project *project, const char *revision, const char *baseline_path) {
  const struct settings *settings = project->settings;
  if (settings->thresholds->len + settings->profiles->len == 0 && (revision || !baseline_path))
    return usage_error(&usage, "check needs a threshold, such as --min mcdc=100 or --asil D, on "
                               "the command line or in " SETTINGS_FILE);
  g_autoptr(GError) error = NULL;
  g_autoptr(Change) change = NULL;
  g_autoptr(Baseline) baseline = NULL;
  if (!gate_check_paths(project, &error) ||
      (revision && !(change = change_since(project, revision, &error))) ||
      (baseline_path && !(baseline = baseline_load(baseline_path, &error))))
    return print_error(error);
  print_caveats(project);
  g_autoptr(GString) output = g_string_new(NULL);
  if (project->scope)
    g_string_append_printf(output, "%s\n", project->scope->description);
  bool has_passed = gate_judge(output, project, change, baseline);
  if (!output_write(NULL, output->str, output->len, &error))
    return print_error(error);
  return has_passed ? STATUS_SUCCESS : STATUS_GATE_NOT_MET;
}

int command_check(int argc, char **argv) {
  g_auto(GStrv) minimums = NULL;
  g_auto(GStrv) asil = NULL;
  g_auto(GStrv) dal = NULL;
  g_autofree char *revision = NULL;
  g_autofree char *baseline = NULL;
  g_autofree char *slice = NULL;
  const GOptionEntry entries[] = {
      {"min", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &minimums,
       "Require this coverage; may be repeated", "CRITERION=PERCENT"},
      {"asil", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &asil,
       "Require ISO 26262's ++ metrics for A, B, C or D", "LEVEL"},
      {"dal", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &dal, "Require DO-178C's objectives for A, B or C",
       "LEVEL"},
      {"diff", 0, 0, G_OPTION_ARG_FILENAME, &revision,
       "Judge only the functions touched since this git revision", "REV"},
      {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline,
       "Fail on a drop from this earlier JSON report", "FILE"},
      {"slice", 0, 0, G_OPTION_ARG_FILENAME, &slice, "Judge only the lines of this slice", "JSON"},
      {0}};
  g_auto(GStrv) paths = options_parse(&usage, entries, argc, argv);
  if (!paths)
    return STATUS_BAD_INPUT;
  if (slice && baseline)
    return usage_error(&usage,
                       "a baseline is of the whole project, so it does not go with --slice");
  g_autoptr(GError) error = NULL;
  g_autoptr(Project) project = project_load(paths, &error);
  if (!project || (slice && !scope_load(project, slice, &error)) ||
      !add_options(project->settings, minimums, asil, dal, &error))
    return print_error(error);
  return judge(project, revision, baseline);
}
