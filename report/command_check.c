/* structcov check: the gate's command line. */
#include "report/commands.h"

#include "report/caveats.h"
#include "report/gate.h"
#include "report/options.h"
#include "report/output.h"

static const struct usage usage = {
    .command = "check",
    .operands = "[PATH...]",
    .loads_project = true,
    .summary = "Exits with 1 unless the coverage under each PATH (default: .) meets every minimum.",
    .example = "structcov check --min mcdc=100 --min all-du-paths=80 build"};

static bool parse_thresholds(char *const *texts, GArray *thresholds, GError **error) {
  for (; *texts; texts++) {
    struct threshold threshold;
    if (!threshold_parse(*texts, &threshold, error))
      return false;
    g_array_append_val(thresholds, threshold);
  }
  return true;
}

int command_check(int argc, char **argv) {
  g_auto(GStrv) minimums = NULL;
  const GOptionEntry entries[] = {{"min", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &minimums,
                                   "Require this coverage; may be repeated", "CRITERION=PERCENT"},
                                  {0}};
  g_auto(GStrv) paths = options_parse(&usage, entries, argc, argv);
  if (!paths)
    return STATUS_BAD_INPUT;
  if (!minimums)
    return usage_error(&usage, "check needs a threshold, such as --min mcdc=100");
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) thresholds = g_array_new(false, false, sizeof(struct threshold));
  if (!parse_thresholds(minimums, thresholds, &error))
    return print_error(error);

  g_autoptr(Project) project = project_load(paths, &error);
  if (!project)
    return print_error(error);
  print_caveats(project);
  g_autoptr(GString) output = g_string_new(NULL);
  bool has_passed = gate_judge(output, project, thresholds);
  if (!output_write(NULL, output->str, output->len, &error))
    return print_error(error);
  return has_passed ? STATUS_SUCCESS : STATUS_GATE_NOT_MET;
}
