/* structcov impact: prints the tests to run again after a change. */
#include <string.h>

#include "assist/commands.h"
#include "assist/suite/impact.h"
#include "assist/suite/test_list.h"
#include "model/printable.h"
#include "model/whole_file.h"
#include "report/options.h"

static const struct usage usage = {
    .command = "impact",
    .operands = "REV [PATH...]",
    .summary = "Prints the tests that the changes since the git revision REV can affect. The runs\n"
               "under the PATHs have to be of REV. It works before and after the rebuild.",
    .example =
        "ctest -R \"$(structcov impact --format=ctest HEAD)\"\n"
        "structcov impact --ignore '*.md' --format=null main build | xargs -0rn1 ./run-test"};

static bool add_unrecorded(struct impact *impact, const char *path, GError **error) {
  g_auto(GStrv) names = read_lines(path, error);
  if (!names)
    return false;
  for (char **name = names; *name; name++)
    if (**name && !g_tree_lookup_node(impact->tests, *name))
      g_tree_insert(impact->tests, g_strdup(*name), g_strdup("it has no run"));
  return true;
}

static bool print_impact(const struct impact *impact, enum list_format format, bool says_why,
                         GError **error) {
  g_autoptr(GPtrArray) selected = g_ptr_array_new();
  for (GTreeNode *test = g_tree_node_first(impact->tests); test; test = g_tree_node_next(test)) {
    const char *reason = g_tree_node_value(test);
    if (reason || impact->why_all)
      g_ptr_array_add(selected, g_tree_node_key(test));
    g_autofree char *name = printable(g_tree_node_key(test));
    if (reason && says_why)
      print_message("%s: %s", name, reason);
  }
  unsigned count = (unsigned)g_tree_nnodes(impact->tests);
  if (impact->why_all)
    print_message("selected all tests, because %s", impact->why_all);
  else if (selected->len == count)
    print_message("selected all %u tests; for the first, %s", count,
                  (const char *)g_tree_node_value(g_tree_node_first(impact->tests)));
  else
    print_message("selected %u of %u tests", selected->len, count);
  return test_list_print(selected, format, selected->len == count, error);
}

int command_impact(int argc, char **argv) {
  g_autofree char *format_name = NULL;
  g_autofree char *tests_file = NULL;
  g_autofree char *project_file = NULL;
  g_auto(GStrv) ignored = NULL;
  gboolean says_why = false;
  gboolean are_independent = false;
  const GOptionEntry entries[] = {
      LIST_FORMAT_OPTION(&format_name),
      {"why", 0, 0, G_OPTION_ARG_NONE, &says_why, "Say why each test is selected", NULL},
      {"ignore", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&ignored,
       "No test depends on these files; may be repeated", "PATTERN"},
      {"independent", 0, 0, G_OPTION_ARG_NONE, &are_independent,
       "Tests that share a process do not affect each other", NULL},
      {"tests", 0, 0, G_OPTION_ARG_FILENAME, (void *)&tests_file,
       "Also select the tests in this list that have no run", "FILE"},
      {"project", 0, 0, G_OPTION_ARG_FILENAME, (void *)&project_file,
       "Read this project file, not the nearest", "FILE"},
      {0}};
  g_auto(GStrv) operands = options_parse(&usage, entries, argc, argv);
  if (!operands)
    return STATUS_BAD_INPUT;
  if (!operands[0])
    return usage_error(&usage, "name the revision at which the tests ran, such as HEAD");
  g_autoptr(GError) error = NULL;
  enum list_format format;
  if (!list_format_parse(format_name, &format, &error))
    return usage_error(&usage, "%s", error->message);
  g_autoptr(Impact) impact = impact_find(
      &(struct impact_request){operands[0], operands + 1, project_file, ignored, are_independent},
      &error);
  if (!impact || (tests_file && !add_unrecorded(impact, tests_file, &error)) ||
      !print_impact(impact, format, says_why, &error))
    return print_error(error);
  return STATUS_SUCCESS;
}
