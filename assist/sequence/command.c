/* structcov sequence: plans tests for the order of events, and measures those that exist. */
#include <string.h>

#include "assist/commands.h"
#include "assist/events/csv_cell.h"
#include "assist/events/percentage.h"
#include "assist/events/recorded.h"
#include "assist/sequence/array.h"
#include "report/options.h"
#include "report/output.h"

#define MISSING_SHOWN 20
#define MAX_EFFORT 100000

static const struct usage usage = {
    .command = "sequence",
    .operands = "[--measure [TESTS.csv|PATH...]]",
    .summary = "Print tests as CSV, one to a line, so that every T events appear in every order\n"
               "that the constraints allow. With --measure, tell how far the tests in a CSV file\n"
               "or the runs under the PATHs get, and print only the tests to add.",
    .example = "structcov sequence --events boot,open,scan,usb,video --before boot:open\n"
               "structcov sequence --file events.csv --measure --min 100 build",
    .loads_project = true};

struct request {
  char *events, *file, *first, *last, *minimum, *output;
  GStrv orders;
  int strength, seed, effort;
  gboolean measures, lists_all;
};

static void request_clear(struct request *request) {
  char *texts[] = {request->events, request->file,    request->first,
                   request->last,   request->minimum, request->output};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    g_free(texts[i]);
  g_strfreev(request->orders);
}

/* Reads a chain, "a:b:c", or several between commas. */
static bool add_orders(struct problem *problem, const char *text, GError **error) {
  g_auto(GStrv) chains = g_strsplit(*text ? text : " ", ",", -1);
  for (char **chain = chains; *chain; chain++) {
    g_auto(GStrv) names = g_strsplit(*chain, ":", -1);
    if (g_strv_length(names) < 2)
      return fail(error, "--before takes two events as EARLIER:LATER, not '%s'", text);
    for (char **name = names; name[1]; name++)
      if (!problem_add_order(problem, name[0], name[1], error))
        return false;
  }
  return true;
}

static bool describe(struct problem *problem, const struct request *request, GError **error) {
  if ((request->file && !problem_read(problem, request->file, error)) ||
      (request->events && !problem_add_events(problem, request->events, error)) ||
      (request->first && !problem_add_order(problem, request->first, NULL, error)) ||
      (request->last && !problem_add_order(problem, NULL, request->last, error)))
    return false;
  for (char **order = request->orders; order && *order; order++)
    if (!add_orders(problem, *order, error))
      return false;
  return problem_close(problem, error);
}

static void append_events(GString *output, const struct problem *problem, const event_id *events,
                          unsigned count) {
  for (unsigned i = 0; i < count; i++)
    append_csv_cell(output, problem->names->pdata[events[i]], i + 1 < count ? ',' : '\n');
}

static GString *plan_tests(const struct orderings *wanted, const struct request *request,
                           unsigned *count) {
  g_autoptr(GArray) rows = array_build(wanted, (uint32_t)request->seed, (unsigned)request->effort);
  GString *csv = g_string_new(NULL);
  for (size_t r = 0; r < rows->len; r++)
    append_events(csv, wanted->problem, (event_id *)rows->data + r * wanted->events,
                  wanted->events);
  *count = rows->len;
  return csv;
}

static bool is_event(const char *name, const void *problem) {
  return problem_find(problem, name) >= 0;
}

/* Events may repeat, so only their first times are held against the constraints. */
static void warn_of_broken_constraint(const struct problem *problem, const char *test,
                                      const event_id *events, unsigned length) {
  bool is_seen[MAX_EVENTS] = {false};
  for (unsigned i = 0; i < length; is_seen[events[i++]] = true)
    for (unsigned other = 0; !is_seen[events[i]] && other < problem->names->len; other++)
      if (is_seen[other] && problem->precedes[events[i]][other]) {
        print_message("%s has %s before %s, against the constraints", test,
                      (char *)problem->names->pdata[other],
                      (char *)problem->names->pdata[events[i]]);
        return;
      }
}

/* Returns how many tests count. */
static unsigned credit_tests(struct orderings *orderings, const GPtrArray *recordings) {
  unsigned tests = 0;
  for (unsigned r = 0; r < recordings->len; r++) {
    const struct recording *recording = recordings->pdata[r];
    if (!recording->counts) {
      print_message("%s is left out: it did not pass", recording->test);
      continue;
    }
    g_autofree event_id *events = g_new(event_id, recording->events->len + 1UL);
    unsigned length = 0;
    for (unsigned e = 0; e < recording->events->len; e++) {
      int event = problem_find(orderings->problem,
                               g_array_index(recording->events, struct recorded_event, e).name);
      if (event >= 0)
        events[length++] = (event_id)event;
    }
    warn_of_broken_constraint(orderings->problem, recording->test, events, length);
    orderings_credit(orderings, events, length);
    tests++;
  }
  return tests;
}

static void append_missing(GString *report, const struct orderings *orderings, size_t most) {
  g_string_append_printf(report, "\nMissing orderings: %zu\n", orderings->missing);
  for (size_t index = 0, shown = 0; shown < MIN(most, orderings->missing); index++)
    if (orderings->counts[index] == 0) {
      event_id events[MAX_STRENGTH];
      orderings_spell(orderings, index, events);
      append_events(g_string_append(report, "  "), orderings->problem, events, orderings->strength);
      shown++;
    }
  if (orderings->missing > most)
    g_string_append_printf(report, "  and %zu more; --all lists them\n", orderings->missing - most);
}

static int measure(struct orderings *orderings, const struct request *request, char *const *paths,
                   double minimum) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) recordings = recordings_load(paths, is_event, orderings->problem, &error);
  if (!recordings)
    return print_error(error);
  unsigned tests = credit_tests(orderings, recordings);
  uint64_t covered = orderings->allowed - orderings->missing;
  unsigned tenths = (unsigned)(covered * 1000 / orderings->allowed); /* never rounded up */
  g_autoptr(GString) report = g_string_new(NULL);
  g_string_printf(report, "%u-way coverage: %zu/%zu orderings (%u.%u%%) in %u test%s\n",
                  orderings->strength, (size_t)covered, orderings->allowed, tenths / 10,
                  tenths % 10, tests, tests == 1 ? "" : "s");
  unsigned added;
  g_autoptr(GString) csv = plan_tests(orderings, request, &added);
  if (added > 0) {
    append_missing(report, orderings, request->lists_all ? SIZE_MAX : MISSING_SHOWN);
    g_string_append_printf(report, "\nTests to add: %u\n%s", added,
                           request->output ? "" : csv->str);
  }
  if (!output_write(NULL, report->str, report->len, &error) ||
      (request->output && !output_write(request->output, csv->str, csv->len, &error)))
    return print_error(error);
  if ((double)covered * 100 / (double)orderings->allowed >= minimum)
    return STATUS_SUCCESS;
  print_message("%u-way coverage is below %g%%", orderings->strength, minimum);
  return STATUS_GATE_NOT_MET;
}

static bool names_file(char *const *paths, const char *file) {
  g_autofree char *wanted = realpath(file, NULL);
  for (; wanted && *paths; paths++) {
    g_autofree char *path = realpath(*paths, NULL);
    if (g_strcmp0(path, wanted) == 0)
      return true;
  }
  return false;
}

static int run(const struct request *request, char *const *paths) {
  double minimum = 0;
  if (!request->events && !request->file)
    return usage_error(&usage, "name the events with --events or --file");
  if (request->strength < MIN_STRENGTH || request->strength > MAX_STRENGTH)
    return usage_error(&usage, "--strength is from %d to %d", MIN_STRENGTH, MAX_STRENGTH);
  if (request->effort < 0 || request->effort > MAX_EFFORT)
    return usage_error(&usage, "--effort is from 0 to %d", MAX_EFFORT);
  if (!request->measures && (paths[0] || request->minimum))
    return usage_error(&usage, "'%s' is of use only with --measure", paths[0] ? paths[0] : "--min");
  if (request->minimum && !percentage_read(request->minimum, &minimum))
    return usage_error(&usage, "--min is a percentage from 0 to 100, not '%s'", request->minimum);
  if (request->output && names_file(paths, request->output))
    return usage_error(&usage, "-o would replace the tests in %s with those to add; name another",
                       request->output);
  g_autoptr(GError) error = NULL;
  g_autoptr(Problem) problem = problem_new((unsigned)request->strength);
  if (!describe(problem, request, &error))
    return print_error(error);
  g_autoptr(Orderings) orderings = orderings_new(problem);
  if (request->measures)
    return measure(orderings, request, paths, minimum);
  g_autoptr(GString) csv = plan_tests(orderings, request, &(unsigned){0});
  return output_write(request->output, csv->str, csv->len, &error) ? STATUS_SUCCESS
                                                                   : print_error(error);
}

int command_sequence(int argc, char **argv) {
  struct request request = {.strength = 3, .seed = 1, .effort = 10};
  const GOptionArg text = G_OPTION_ARG_FILENAME;
  const GOptionEntry entries[] = {
      {"events", 0, 0, text, &request.events, "Their names, or a number for 1 to N", "N|A,B,C"},
      {"file", 0, 0, text, &request.file, "A table of events and constraints", "EVENTS.csv"},
      {"strength", 0, 0, G_OPTION_ARG_INT, &request.strength, "From 2 to 5 (default: 3)", "T"},
      {"before", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&request.orders,
       "A must precede B; may be repeated", "A:B"},
      {"first", 0, 0, text, &request.first, "Every test starts with this event", "A"},
      {"last", 0, 0, text, &request.last, "Every test ends with this event", "A"},
      {"seed", 0, 0, G_OPTION_ARG_INT, &request.seed, "Of the search (default: 1)", "N"},
      {"effort", 0, 0, G_OPTION_ARG_INT, &request.effort, "Its length (default: 10)", "N"},
      {"measure", 0, 0, G_OPTION_ARG_NONE, &request.measures, "Measure existing tests", NULL},
      {"min", 0, 0, text, &request.minimum, "Exit with 1 below this coverage", "PERCENT"},
      {"all", 0, 0, G_OPTION_ARG_NONE, &request.lists_all, "List every missing ordering", NULL},
      {"output", 'o', 0, text, &request.output, "Write the new tests there", "OUT.csv"},
      {0}};
  g_auto(GStrv) paths = options_parse(&usage, entries, argc, argv);
  int status = paths ? run(&request, paths) : STATUS_BAD_INPUT;
  request_clear(&request);
  return status;
}
