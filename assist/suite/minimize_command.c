/* structcov minimize: prints the fewest or quickest tests that keep the coverage. */
#include <inttypes.h>

#include "assist/commands.h"
#include "assist/suite/needs.h"
#include "assist/suite/test_list.h"
#include "report/options.h"

#define DEFAULT_SECONDS 10
#define MOST_SECONDS 86400
#define MILLISECONDS 1000

static const struct usage usage = {
    .command = "minimize",
    .operands = "[PATH...]",
    .summary = "Prints the fewest or quickest tests that cover all that the whole suite covers.",
    .example = "structcov minimize --criteria statement,mcdc build\n"
               "ctest -R \"$(structcov minimize --quickest --format=ctest)\"",
    .loads_project = true};

struct request {
  uint32_t criteria;
  gboolean is_quickest;
  double seconds;
  enum list_format format;
};

static bool choose_criteria(const char *names, unsigned groups, uint32_t *criteria,
                            GError **error) {
  for (enum criterion criterion = 0; !names && criterion < CRITERION_COUNT; criterion++)
    *criteria |= (uint32_t)criterion_is_in(criterion, groups) << criterion;
  g_auto(GStrv) list = g_strsplit_set(names ? names : "", ",; ", 0);
  for (char **name = list; *name; name++) {
    enum criterion criterion;
    if (!**name)
      continue;
    if (!criterion_parse(*name, &criterion, error))
      return false;
    if (!criterion_is_in(criterion, groups))
      return fail(error, "no unit measures %s; compile with -fplugin-arg-structcov-criteria=%s",
                  *name, criterion_name(criterion));
    *criteria |= 1U << criterion;
  }
  return *criteria || fail(error, "--criteria names no criterion");
}

static const char *name_of(const GPtrArray *test) {
  return ((const struct attempt *)test->pdata[0])->test;
}

/* The witnesses are in the order of their names. */
static void group_attempts(const struct project *project, const struct suite *suite) {
  GPtrArray *test = NULL;
  for (unsigned w = 0; w < project->witnesses->len; w++) {
    struct attempt *attempt = project->witnesses->pdata[w];
    if (attempt->test[0] && (!test || !g_str_equal(name_of(test), attempt->test)))
      g_ptr_array_add(suite->tests, test = g_ptr_array_new());
    g_ptr_array_add(attempt->test[0] ? test : suite->unnamed, attempt);
  }
}

static int64_t duration_of(const GPtrArray *test) {
  int64_t duration = 0;
  for (unsigned a = 0; a < test->len; a++)
    duration += ((const struct attempt *)test->pdata[a])->duration;
  return duration;
}

/* Counts again from the chosen tests' runs alone, as a report would. */
static bool confirm(const struct project *project, const GPtrArray *attempts, uint32_t criteria,
                    uint64_t covered, GError **error) {
  struct hits *hits = hits_new(project->units);
  bool is_kept =
      hits_add_attempts(hits, project->runs, attempts, error) &&
      (covered_count(project, hits, criteria) == covered ||
       fail(error, "the chosen tests would lose coverage; this is a fault in structcov"));
  hits_free(hits);
  return is_kept;
}

static void print_distance(struct choice choice, bool is_quickest) {
  if (choice.cost == choice.bound)
    print_message("no %s choice exists", is_quickest ? "quicker" : "smaller");
  else if (is_quickest)
    print_message("the time limit was reached; the best choice is at most %.3f s quicker",
                  (double)(choice.cost - choice.bound) / G_USEC_PER_SEC);
  else
    print_message("the time limit was reached; the best choice has at least %" PRId64
                  " tests, so at most %" PRId64 " fewer",
                  choice.bound, choice.cost - choice.bound);
}

static bool print_choice(const struct project *project, const struct suite *suite,
                         const struct request *request, struct choice choice, GError **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  g_autoptr(GPtrArray) attempts = g_ptr_array_copy(suite->unnamed, NULL, NULL);
  double seconds[2] = {0, 0}; /* of the others, and of the chosen */
  for (unsigned t = 0; t < suite->tests->len; t++) {
    GPtrArray *test = suite->tests->pdata[t];
    seconds[choice.is_chosen[t]] += (double)duration_of(test) / G_USEC_PER_SEC;
    if (choice.is_chosen[t]) {
      g_ptr_array_add(names, (char *)name_of(test));
      g_ptr_array_extend(attempts, test, NULL, NULL);
    }
  }
  uint64_t covered = covered_count(project, project->hits, request->criteria);
  if (!confirm(project, attempts, request->criteria, covered, error))
    return false;
  print_message("%u of %u tests keep all %" PRIu64 " covered obligations, in %.3f of %.3f s",
                names->len, suite->tests->len, covered, seconds[true],
                seconds[true] + seconds[false]);
  print_distance(choice, request->is_quickest);
  if (suite->unnamed->len > 0)
    print_message("what no named test covers still comes from the runs without a name");
  return test_list_print(names, request->format, false, error);
}

static void say_left_out(const struct project *project) {
  const GPtrArray *attempts = runs_attempts(project->runs);
  unsigned count = 0;
  for (unsigned a = 0; a < attempts->len; a++) {
    enum standing standing = ((const struct attempt *)attempts->pdata[a])->standing;
    count += standing != ATTEMPT_COUNTS && standing != ATTEMPT_SUPERSEDED;
  }
  if (count > 0)
    print_message("left out %u failed or out-of-date runs, which 'structcov report' lists", count);
}

static bool minimize(const struct project *project, const struct request *request, GError **error) {
  g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  g_autoptr(GPtrArray) unnamed = g_ptr_array_new();
  struct suite suite = {tests, unnamed};
  group_attempts(project, &suite);
  say_left_out(project);
  if (tests->len == 0)
    return fail(
        error,
        "found no run of a named test that counts; record each with 'structcov run --test NAME'");
  g_autofree int64_t *costs = g_new(int64_t, tests->len);
  for (unsigned t = 0; t < tests->len; t++) {
    int64_t duration = duration_of(tests->pdata[t]);
    costs[t] = request->is_quickest && duration > 0 ? duration : 1;
  }
  struct cover *cover = cover_new(costs, tests->len);
  bool is_done = needs_add(cover, project, &suite, request->criteria, error);
  if (is_done) {
    struct choice choice = cover_solve(cover, (int)(request->seconds * MILLISECONDS));
    is_done = print_choice(project, &suite, request, choice, error);
    g_free(choice.is_chosen);
  }
  cover_free(cover);
  return is_done;
}

int command_minimize(int argc, char **argv) {
  struct request request = {.seconds = DEFAULT_SECONDS};
  g_autofree char *format = NULL;
  g_auto(GStrv) criteria = NULL;
  const GOptionEntry entries[] = {
      {"criteria", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&criteria,
       "Keep only these, not all that are measured", "NAME,..."},
      {"quickest", 0, 0, G_OPTION_ARG_NONE, &request.is_quickest,
       "Save the most time, not the most tests", NULL},
      {"time-limit", 0, 0, G_OPTION_ARG_DOUBLE, &request.seconds,
       "Search for this long at most; the default is " G_STRINGIFY(DEFAULT_SECONDS), "SECONDS"},
      LIST_FORMAT_OPTION(&format),
      {0}};
  g_auto(GStrv) paths = options_parse(&usage, entries, argc, argv);
  if (!paths)
    return STATUS_BAD_INPUT;
  g_autoptr(GError) error = NULL;
  if (!list_format_parse(format, &request.format, &error))
    return usage_error(&usage, "%s", error->message);
  if (!(request.seconds >= 0 && request.seconds <= MOST_SECONDS))
    return usage_error(&usage, "--time-limit is from 0 to %d seconds", MOST_SECONDS);
  g_autofree char *names = criteria ? g_strjoinv(",", criteria) : NULL;
  g_autoptr(Project) project = project_load(paths, &error);
  if (!project || !choose_criteria(names, project->groups, &request.criteria, &error) ||
      !minimize(project, &request, &error))
    return print_error(error);
  return STATUS_SUCCESS;
}
