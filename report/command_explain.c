/* structcov explain: finds the functions that the user asks about. */
#include "report/commands.h"

#include <string.h>

#include "report/caveats.h"
#include "report/explain.h"
#include "report/named_file.h"
#include "report/options.h"
#include "report/output.h"
#include "report/shell_word.h"

static const struct usage usage = {
    .command = "explain",
    .operands = "FILE[:LINE]|FUNCTION [PATH...]",
    .loads_project = true,
    .summary = "Tells what the tests miss in a file, line or function, from the sidecars and runs\n"
               "under each PATH (default: .).",
    .example = "structcov explain src/brake.c:41 build\n"
               "structcov explain --criterion=all-du-paths should_release\n"
               "structcov explain --paths average --criterion=prime-path\n"
               "structcov explain --def-use average"};

static bool names_function(const struct project *project, const char *name) {
  for (unsigned f = 0; f < project->functions->len; f++)
    if (strcmp(function_of(project_function(project, f))->name, name) == 0)
      return true;
  return false;
}

/* A column after the line, as in a compiler's message, is accepted and ignored. */
static bool focus_on_file(const struct project *project, const char *target, struct focus *focus,
                          GError **error) {
  g_auto(GStrv) parts =
      g_regex_split_simple(":([1-9][0-9]{0,8})(?::[0-9]+)?:?$", target, G_REGEX_RAW, 0);
  bool has_line = parts[0] && parts[1];
  focus->line = has_line ? (uint32_t)g_ascii_strtoull(parts[1], NULL, 10) : 0;
  focus->file = find_named_file(project, has_line ? parts[0] : target,
                                "no sidecar has a file or function named", error);
  return focus->file;
}

static bool touches(const struct source_function *source, struct focus focus) {
  const struct function *function = function_of(source);
  if (file_at(source, function->at) == focus.file &&
      (focus.line == 0 || (function->at.line <= focus.line && focus.line <= function->last_line)))
    return true;
  /* #include and #line can put part of a body into another file. */
  for (uint32_t s = 0; s < function->statement_count; s++)
    if (is_place_in(source, function->statements[s].at, focus.file, focus.line))
      return true;
  return false;
}

enum view { VIEW_GAPS, VIEW_TEST_PATHS, VIEW_DEF_USE };

/* The strongest that a default build measures. */
static enum criterion default_for_view(const struct project *project, enum view view) {
  if (view == VIEW_GAPS)
    return CRITERION_COUNT;
  return view == VIEW_DEF_USE || project->groups & GROUP_DATA_FLOW ? CRITERION_ALL_DU_PATHS
                                                                   : CRITERION_EDGE;
}

/* The command has to find the same build and the same project file as this one did. */
static void suggest_justifying(GString *output, const char *gap, char *const *paths) {
  g_string_append_printf(
      output,
      "If no test can close a gap, justify it. For the first one above:\n  structcov justify %s",
      gap);
  for (; *paths; paths++) {
    g_string_append(output, **paths == '-' ? " ./" : " ");
    append_shell_word(output, *paths);
  }
  for (const GOptionEntry *option = project_options; option->long_name; option++) {
    char *single[] = {*(char **)option->arg_data, NULL};
    char **values = option->arg == G_OPTION_ARG_FILENAME ? single : *(GStrv *)option->arg_data;
    for (; values && *values; values++) {
      g_string_append_printf(output, " --%s=", option->long_name);
      append_shell_word(output, *values);
    }
  }
  g_string_append(output, " --category=... --reason=...\n");
}

static bool explain_target(GString *output, const struct project *project, char *const *operands,
                           enum view view, enum criterion criterion, GError **error) {
  const char *target = operands[0];
  if (criterion == CRITERION_COUNT || view == VIEW_DEF_USE)
    criterion = default_for_view(project, view);
  struct focus focus = {.criterion = criterion};
  if (criterion != CRITERION_COUNT && !criterion_is_in(criterion, project->groups))
    return fail(error, "no unit measures %s", criterion_name(criterion));
  if (!names_function(project, target) && !focus_on_file(project, target, &focus, error))
    return false;

  uint64_t in_focus = 0;
  g_autoptr(GString) first_gap = g_string_new(NULL);
  bool has_gaps = view != VIEW_GAPS;
  for (unsigned f = 0; f < project->functions->len; f++) {
    const struct source_function *source = project_function(project, f);
    if (focus.file ? !touches(source, focus) : strcmp(function_of(source)->name, target) != 0)
      continue;
    g_autoptr(Observation) observation = observe(source, project->hits);
    struct explanation explanation = {output,          observation, project->witnesses,
                                      project->groups, focus,       first_gap};
    if (view == VIEW_GAPS)
      has_gaps |= explain_function(&explanation, &in_focus);
    else if (view == VIEW_DEF_USE)
      explain_def_use(&explanation);
    else if (!explain_test_paths(&explanation, error))
      return false;
  }
  if (first_gap->len > 0)
    suggest_justifying(output, first_gap->str, operands + 1);
  if (!has_gaps)
    g_string_append_printf(output, "%s: %s\n", target, in_focus ? "no gaps" : "no obligations");
  return true;
}

int command_explain(int argc, char **argv) {
  g_autofree char *only = NULL;
  gboolean plans_paths = false, shows_def_use = false;
  const GOptionEntry entries[] = {
      {"criterion", 0, 0, G_OPTION_ARG_FILENAME, &only,
       "List every gap under this criterion, and no others", "NAME"},
      {"paths", 0, 0, G_OPTION_ARG_NONE, &plans_paths,
       "Propose test paths that tour what is open under the criterion (default: all-du-paths)",
       NULL},
      {"def-use", 0, 0, G_OPTION_ARG_NONE, &shows_def_use,
       "Print the tables of definitions, uses, pairs and du-paths", NULL},
      {0}};
  g_auto(GStrv) operands = options_parse(&usage, entries, argc, argv);
  if (!operands)
    return STATUS_BAD_INPUT;
  if (!operands[0])
    return usage_error(&usage, "explain needs a FILE, FILE:LINE or FUNCTION");
  if (plans_paths && shows_def_use)
    return usage_error(&usage, "give --paths or --def-use, not both");
  enum view view = plans_paths ? VIEW_TEST_PATHS : shows_def_use ? VIEW_DEF_USE : VIEW_GAPS;
  g_autoptr(GError) error = NULL;
  enum criterion criterion = CRITERION_COUNT;
  if (only && !criterion_parse(only, &criterion, &error))
    return print_error(error);

  g_autoptr(Project) project = project_load(operands + 1, &error);
  if (!project)
    return print_error(error);
  print_caveats(project);
  g_autoptr(GString) output = g_string_new(NULL);
  if (!explain_target(output, project, operands, view, criterion, &error) ||
      !output_write(NULL, output->str, output->len, &error))
    return print_error(error);
  return STATUS_SUCCESS;
}
