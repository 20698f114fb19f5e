/* structcov merge: the union of the attempts in many run files, as one. */
#include "report/inputs.h"
#include "report/options.h"
#include "report/output.h"
#include "report/progress.h"
#include "report/runs/files.h"
#include "runtime/core/format.h"

static const struct usage usage = {
    .command = "merge",
    .operands = "-o OUT.scov [PATH...]",
    .summary = "Join the run files under the PATHs into one compact file.\n"
               "Merging in any order, or more than once, gives the same result.",
    .example = "structcov merge -o all.scov shard-1 shard-2"};

static bool merge(char *const *paths, const char *output, GError **error) {
  g_autoptr(Inputs) inputs = inputs_find(paths, error);
  if (!inputs)
    return false;
  if (inputs->runs->len == 0)
    return fail(error, "found no run files (*" RUN_SUFFIX ") to merge; run the tests first, or "
                       "name the folders that hold their runs");
  g_autoptr(Runs) runs = runs_load(inputs->runs, error);
  if (!runs)
    return false;
  SHOW_STEP("merging");
  g_autoptr(GString) merged = merged_file_format(runs->attempts, NULL, error);
  return merged && output_write(output, merged->str, merged->len, error);
}

int command_merge(int argc, char **argv) {
  g_autofree char *output = NULL;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The file to write", "OUT.scov"}, {0}};
  g_auto(GStrv) paths = options_parse(&usage, entries, argc, argv);
  if (!paths)
    return STATUS_BAD_INPUT;
  if (!output || !g_str_has_suffix(output, RUN_SUFFIX))
    return usage_error(&usage, "-o must name the file to write, ending in " RUN_SUFFIX);
  g_autoptr(GError) error = NULL;
  return merge(paths, output, &error) ? STATUS_SUCCESS : print_error(error);
}
