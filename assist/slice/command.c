/* structcov slice: the command line. */
#include "assist/commands.h"

#include "assist/slice/dynamic.h"
#include "assist/slice/static.h"
#include "model/printable.h"
#include "report/options.h"
#include "report/output.h"

static const struct usage usage = {
    .command = "slice",
    .operands = "[PATH...]",
    .loads_project = true,
    .summary =
        "Shows the lines that can affect a POINT, or that it can affect, in the units under\n"
        "each PATH (default: .). A POINT is FILE:LINE or FILE:LINE:VARIABLE.",
    .example = "structcov slice --backward src/brake.c:41:pressure build\n"
               "structcov slice --forward src/input.c:12 --backward src/brake.c:41 build\n"
               "structcov slice --inputs --function='brake_*' build"};

static struct {
  char *backward, *forward, *decompose, *function, *format, *destination;
  GStrv assumptions, libraries, tests;
  gboolean lists_inputs;
} given;

#define TEXT_OPTION(name, member, help, value)                                                     \
  {name, 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.member, help, value}
#define LIST_OPTION(name, member, help, value)                                                     \
  {name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&given.member, help "; may be repeated", value}

static const GOptionEntry entries[] = {
    TEXT_OPTION("backward", backward, "What can affect this point", "POINT"),
    TEXT_OPTION("forward", forward, "What this point can affect; with --backward, the chop",
                "POINT"),
    TEXT_OPTION("decompose", decompose, "What can affect any value of this variable", "POINT"),
    {"inputs", 0, 0, G_OPTION_ARG_NONE, &given.lists_inputs,
     "List the inputs of each output and condition", NULL},
    TEXT_OPTION("function", function, "With --inputs: only the functions that match", "GLOB"),
    LIST_OPTION("assume", assumptions, "This holds when the point's function is entered",
                "EXPRESSION"),
    LIST_OPTION("library", libraries, "These external functions use no name of the program",
                "GLOB"),
    LIST_OPTION("test", tests, "Slice what this test did, from its trace", "NAME"),
    TEXT_OPTION("format", format, "text (the default) or json", "FORMAT"),
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&given.destination,
     "Write to OUT, not to the standard output", "OUT"},
    {0}};

static bool is_format(const char *name) {
  return g_ascii_strcasecmp(given.format ? given.format : "text", name) == 0;
}

static const char *misuse(void) {
  if ((given.backward || given.forward) + (given.decompose != NULL) + given.lists_inputs != 1)
    return "give --backward, --forward or both; or --decompose; or --inputs";
  if (!is_format("text") && !is_format("json"))
    return "--format is text or json; for HTML, give the JSON to 'structcov report --slice'";
  if (given.function && !given.lists_inputs)
    return "--function needs --inputs";
  if (given.assumptions && given.lists_inputs)
    return "--assume needs a point, so it does not go with --inputs";
  if (given.tests && (!given.backward == !given.forward || given.assumptions || given.libraries))
    return "--test needs either --backward or --forward, and takes no --assume or --library";
  return NULL;
}

static void describe_options(struct slice *slice) {
  g_autoptr(GString) text = g_string_new(slice->description);
  for (char **assumption = given.assumptions; assumption && *assumption; assumption++)
    g_string_append_printf(text, ", assuming %s", *assumption);
  for (char **glob = given.libraries; glob && *glob; glob++)
    g_string_append_printf(text, ", with %s as a library", *glob);
  g_free(slice->description);
  slice->description = printable(text->str);
}

static struct slice *take_slice(const struct project *project, GError **error) {
  const char *text = given.backward  ? given.backward
                     : given.forward ? given.forward
                                     : given.decompose;
  enum direction direction = given.backward ? BACKWARD : FORWARD;
  g_autoptr(Point) point = point_parse(project, text, error);
  g_autoptr(Point) from = NULL;
  if (!point ||
      (given.backward && given.forward && !(from = point_parse(project, given.forward, error))))
    return NULL;
  if (given.tests)
    return dynamic_slice(project, given.tests, point, direction, error);
  struct graph_options options = {given.libraries, given.assumptions, point, false};
  g_autoptr(Graph) graph = graph_load(project, &options, error);
  if (!graph)
    return NULL;
  if (from)
    return static_chop(project, graph, from, point, error);
  return given.decompose ? static_decomposition(project, graph, point, error)
                         : static_slice(project, graph, direction, point, error);
}

static bool append_result(GString *output, const struct project *project, GError **error) {
  if (given.lists_inputs) {
    struct graph_options options = {.libraries = given.libraries, .has_ports = true};
    g_autoptr(Graph) graph = graph_load(project, &options, error);
    return graph && append_sources(output, project, graph, given.function ? given.function : "*",
                                   is_format("json"), error);
  }
  g_autoptr(Slice) slice = take_slice(project, error);
  if (!slice)
    return false;
  describe_options(slice);
  if (!is_format("json"))
    return slice_append_text(output, project, slice, error);
  slice_append_json(output, project, slice);
  return true;
}

int command_slice(int argc, char **argv) {
  g_auto(GStrv) paths = options_parse(&usage, entries, argc, argv);
  if (!paths)
    return STATUS_BAD_INPUT;
  if (misuse())
    return usage_error(&usage, "%s", misuse());
  g_autoptr(GError) error = NULL;
  g_autoptr(Project) project = project_load(paths, &error);
  g_autoptr(GString) output = g_string_new(NULL);
  return project && append_result(output, project, &error) &&
                 output_write(given.destination, output->str, output->len, &error)
             ? STATUS_SUCCESS
             : print_error(error);
}
