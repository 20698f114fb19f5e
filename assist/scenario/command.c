/* structcov scenario: the cheapest conformance scenarios for a state machine. */
#include "assist/commands.h"
#include "assist/events/percentage.h"
#include "assist/scenario/formats.h"
#include "assist/scenario/replay.h"
#include "report/options.h"
#include "report/output.h"

static const struct usage usage = {
    .command = "scenario",
    .operands = "MODEL.scxml [--replay [TESTS.csv|PATH...]]",
    .summary = "Print the scenarios that cover every required transition in the least time.\n"
               "With --replay, follow the tests in a CSV file or the runs under the PATHs through\n"
               "the model, and exit with 1 if one does not conform.",
    .example = "structcov scenario player.scxml --format=cunit -o player_test.c\n"
               "structcov scenario player.scxml --replay --min 100 build",
    .loads_project = true};

struct request {
  char *format, *method, *minimum, *output;
  GStrv times;
  double seconds;
  gboolean replays;
};

static int method_named(const char *name) {
  static const char *const names[] = {[METHOD_CHEAPEST] = "cheapest",
                                      [METHOD_NEAREST] = "nearest",
                                      [METHOD_FEWEST_STEPS] = "fewest-steps"};
  for (int method = 0; method < (int)G_N_ELEMENTS(names); method++)
    if (!name || g_ascii_strcasecmp(name, names[method]) == 0)
      return method;
  return -1;
}

static void name_unreachable(const struct machine *machine) {
  for (unsigned t = 0; t < machine->unreachable->len; t++) {
    const struct transition *transition = machine->unreachable->pdata[t];
    g_autofree char *events = g_strjoinv(" ", transition->events);
    print_message("%s:%u: unreachable: no scenario can take the required transition from '%s' on "
                  "'%s'",
                  machine->chart->path, transition->line,
                  chart_state(machine->chart, transition->source)->id, events);
  }
}

static bool write_plan(GString *output, struct machine *machine, const struct request *request,
                       plan_writer *writer, GError **error) {
  if (request->times && !replay_measure_times(machine, request->times, error))
    return false;
  enum method method = (enum method)method_named(request->method);
  g_autoptr(Plan) plan = plan_scenarios(machine, method, request->seconds);
  if (method == METHOD_CHEAPEST && plan->total > plan->lower_bound)
    print_message("the search ended with up to %.2g%% of the cost left to save; raise --time-limit",
                  100.0 * (double)(plan->total - plan->lower_bound) / (double)plan->total);
  return writer(output, plan, error);
}

static int run(const struct request *request, char *const *operands) {
  plan_writer *writer = plan_writer_named(request->format ? request->format : "table");
  double minimum = 0;
  if (!operands[0] || (operands[1] && !request->replays))
    return usage_error(&usage, "name one model");
  if (!writer)
    return usage_error(&usage, "--format is " SCENARIO_FORMATS ", not '%s'", request->format);
  if (method_named(request->method) < 0)
    return usage_error(&usage, "--method is cheapest, nearest or fewest-steps");
  if (!(request->seconds >= 0))
    return usage_error(&usage, "--time-limit is a number of seconds");
  if (request->replays ? request->format || request->method || request->times : !!request->minimum)
    return usage_error(&usage, "--replay takes --min, and planning --format, --method and --times");
  if (request->minimum && !percentage_read(request->minimum, &minimum))
    return usage_error(&usage, "--min is a percentage from 0 to 100, not '%s'", request->minimum);
  g_autoptr(GError) error = NULL;
  g_autoptr(Chart) chart = chart_read(operands[0], &error);
  g_autoptr(Machine) machine = chart ? machine_flatten(chart, &error) : NULL;
  if (!machine)
    return print_error(error);
  name_unreachable(machine);
  g_autoptr(GString) output = g_string_new(NULL);
  int status = STATUS_SUCCESS;
  if (request->replays)
    status = replay_report(output, machine, operands + 1, minimum, &error);
  else
    write_plan(output, machine, request, writer, &error);
  if (error || !output_write(request->output, output->str, output->len, &error))
    return print_error(error);
  return status;
}

int command_scenario(int argc, char **argv) {
  struct request request = {.seconds = 4};
  const GOptionArg text = G_OPTION_ARG_FILENAME;
  const GOptionEntry entries[] = {
      {"format", 0, 0, text, &request.format, SCENARIO_FORMATS, "FORMAT"},
      {"output", 'o', 0, text, &request.output, "The file to write", "OUT"},
      {"time-limit", 0, 0, G_OPTION_ARG_DOUBLE, &request.seconds,
       "Search for about this long, counted in steps (default: 4)", "SECONDS"},
      {"method", 0, 0, text, &request.method,
       "cheapest (the default), or to compare, nearest or fewest-steps", "METHOD"},
      {"times", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&request.times,
       "Take times from the runs there; may be repeated", "PATH"},
      {"replay", 0, 0, G_OPTION_ARG_NONE, &request.replays, "Check existing tests", NULL},
      {"min", 0, 0, text, &request.minimum, "Exit with 1 below this coverage", "PERCENT"},
      {0}};
  g_auto(GStrv) operands = options_parse(&usage, entries, argc, argv);
  int status = operands ? run(&request, operands) : STATUS_BAD_INPUT;
  g_free(request.format);
  g_free(request.method);
  g_free(request.minimum);
  g_free(request.output);
  g_strfreev(request.times);
  return status;
}
