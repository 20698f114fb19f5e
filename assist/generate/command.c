/* structcov generate: reads the options, and takes the units and functions through each stage. */
#include <signal.h>
#include <string.h>

#include "assist/commands.h"
#include "assist/generate/build.h"
#include "assist/generate/folder.h"
#include "assist/generate/suite.h"
#include "report/folders.h"
#include "report/options.h"
#include "report/progress.h"
#include "report/temporary.h"

constexpr int MAX_SECONDS = 86400;

static const struct usage usage = {
    .command = "generate",
    .operands = "-o DIR [PATH...]",
    .summary =
        "Writes tests for the obligations that the runs leave open, and proves others infeasible.",
    .example = "structcov generate --function should_release -o generated\n"
               "make -C generated check && structcov report",
    .loads_project = true};

struct options {
  char *folder, *preconditions, *order, *runner, *link, *output_function;
  GStrv functions, criteria;
  double seconds;
  int seed, jobs;
  gboolean is_random_only, shows_times;
};

static void options_clear(struct options *options) {
  g_free(options->folder);
  g_free(options->preconditions);
  g_free(options->order);
  g_free(options->runner);
  g_free(options->link);
  g_free(options->output_function);
  g_strfreev(options->functions);
  g_strfreev(options->criteria);
}

static GStrv parse_options(struct options *o, int argc, char **argv) {
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &o->folder, "Write the suite to this folder",
       "DIR"},
      {"function", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->functions,
       "Only this function; may be repeated", "NAME"},
      {"criterion", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &o->criteria,
       "Work on this criterion; may be repeated (default: statement, branch and mcdc)", "C"},
      {"preconditions", 0, 0, G_OPTION_ARG_FILENAME, &o->preconditions,
       "Read ranges and preconditions from this file", "FILE"},
      {"budget", 0, 0, G_OPTION_ARG_DOUBLE, &o->seconds,
       "About how long to search each function (default: 10)", "SECONDS"},
      {"seed", 0, 0, G_OPTION_ARG_INT, &o->seed, "Seed of the search (default: 1)", "N"},
      {"search", 0, 0, G_OPTION_ARG_FILENAME, &o->order,
       "Order of symbolic execution: directed (default), depth-first, breadth-first or random",
       "ORDER"},
      {"no-solver", 0, 0, G_OPTION_ARG_NONE, &o->is_random_only,
       "Try only boundary and random values, and prove nothing", NULL},
      {"jobs", 'j', 0, G_OPTION_ARG_INT, &o->jobs, "Use this many cores (default: all)", "N"},
      {"times", 0, 0, G_OPTION_ARG_NONE, &o->shows_times,
       "Show how long each function's search took", NULL},
      {"runner", 0, 0, G_OPTION_ARG_FILENAME, &o->runner,
       "Run firmware with this command; {} stands for the image", "COMMAND"},
      {"link", 0, 0, G_OPTION_ARG_FILENAME, &o->link,
       "Add these to each link: start-up code, a linker script, libraries", "ARGUMENTS"},
      {"putchar", 0, 0, G_OPTION_ARG_FILENAME, &o->output_function,
       "The firmware's function that writes a byte (default: putchar)", "NAME"},
      G_OPTION_ENTRY_NULL};
  return options_parse(&usage, entries, argc, argv);
}

static bool read_criteria(struct generation *generation, char *const *names, GError **error) {
  static char *const defaults[] = {"statement", "branch", "mcdc", NULL};
  for (names = names ? names : defaults; *names; names++) {
    enum criterion criterion;
    if (!criterion_parse(*names, &criterion, error))
      return false;
    if (criterion == CRITERION_COUPLING)
      return fail(error, "coupling lies between functions, and generate tests one at a time");
    g_array_append_val(generation->criteria, criterion);
  }
  return true;
}

static bool read_order(struct generation *generation, const char *name, GError **error) {
  static const char *const orders[] = {"directed", "depth-first", "breadth-first", "random"};
  for (generation->order = 0; generation->order < G_N_ELEMENTS(orders); generation->order++)
    if (!name || g_ascii_strcasecmp(name, orders[generation->order]) == 0)
      return true;
  return fail(error, "--search is directed, depth-first, breadth-first or random, not '%s'", name);
}

static bool split_words(const char *option, const char *text, GStrv *words, GError **error) {
  if (!text || g_shell_parse_argv(text, NULL, words, error))
    return true;
  g_prefix_error(error, "%s: ", option);
  return false;
}

static bool read_options(struct generation *generation, const struct options *o, GError **error) {
  if (!o->folder || !*o->folder)
    return fail(error, "name the folder for the suite with -o");
  if (!(o->seconds > 0 && o->seconds <= MAX_SECONDS))
    return fail(error, "--budget is a number of seconds above 0, and at most %d", MAX_SECONDS);
  if (o->jobs < 1)
    return fail(error, "--jobs is at least 1");
  generation->folder = resolved_path(o->folder);
  generation->seconds = o->seconds;
  generation->seed = (uint32_t)o->seed;
  generation->jobs = o->jobs;
  generation->is_random_only = o->is_random_only;
  generation->shows_times = o->shows_times;
  generation->output_function = o->output_function ? o->output_function : "putchar";
  return read_criteria(generation, o->criteria, error) && read_order(generation, o->order, error) &&
         split_words("--runner", o->runner, &generation->runner, error) &&
         split_words("--link", o->link, &generation->link, error);
}

/* The suite that is about to be replaced must not hide the gaps that it closed. */
static GPtrArray *find_inputs(const struct generation *generation, char *const *paths,
                              GError **error) {
  g_autoptr(Inputs) inputs = inputs_find(paths, error);
  if (!inputs)
    return NULL;
  g_autofree char *build = g_strconcat(generation->folder, "/" BUILD_FOLDER "/", NULL);
  g_autoptr(GPtrArray) found = g_ptr_array_new_null_terminated(0, g_free, true);
  const GPtrArray *lists[] = {inputs->sidecars, inputs->runs, inputs->binaries};
  for (size_t l = 0; l < G_N_ELEMENTS(lists); l++)
    for (unsigned i = 0; i < lists[l]->len; i++) {
      g_autofree char *path = resolved_path(lists[l]->pdata[i]);
      if (!g_str_has_prefix(path, build))
        g_ptr_array_add(found, g_strdup(lists[l]->pdata[i]));
    }
  if (found->len == 0)
    fail(error, "found no sidecar; compile with -fplugin=structcov.so, and name the build folder");
  return found->len > 0 ? g_steal_pointer(&found) : NULL;
}

struct stage {
  const char *name;
  bool (*work)(void *item, GError **error);
  bool is_for_goals;
  struct step_progress *progress;
  GMutex lock;
};

/* A unit that fails is given up, and the others go on. */
static void work_on(void *item, void *data) {
  struct stage *stage = data;
  struct bench *bench = stage->is_for_goals ? ((struct goal *)item)->bench : item;
  g_autoptr(GError) error = NULL;
  bool has_failed = !g_atomic_pointer_get(&bench->problem) && !stage->work(item, &error);
  g_mutex_lock(&stage->lock);
  if (has_failed && !bench->problem)
    g_atomic_pointer_set(&bench->problem, g_strdup(error->message));
  g_mutex_unlock(&stage->lock);
  step_advance(stage->progress);
}

static void run_stage(const struct generation *generation, struct stage stage) {
  const GPtrArray *items = stage.is_for_goals ? generation->goals : generation->benches;
  g_autoptr(StepProgress) progress = step_begin(stage.name, items->len);
  stage.progress = progress;
  GThreadPool *pool = g_thread_pool_new(work_on, &stage, generation->jobs, false, NULL);
  for (unsigned i = 0; i < items->len; i++)
    g_thread_pool_push(pool, items->pdata[i], NULL);
  g_thread_pool_free(pool, false, true);
}

static bool export_stage(void *bench, GError **error) { return bench_export(bench, error); }
static bool build_stage(void *bench, GError **error) { return bench_build(bench, error); }
static bool confirm_stage(void *bench, GError **error) { return bench_confirm(bench, error); }

static bool search_stage(void *item, GError **error) {
  struct goal *goal = item;
  g_autoptr(GTimer) timer = g_timer_new();
  bool is_ok = goal->function == NONE || goal_explore(goal, error);
  goal->seconds = g_timer_elapsed(timer, NULL);
  return is_ok;
}

/* Returns how many units were given up. */
static unsigned report_problems(const struct generation *generation) {
  unsigned count = 0;
  for (unsigned b = 0; b < generation->benches->len; b++) {
    const struct bench *bench = generation->benches->pdata[b];
    if (!bench->problem)
      continue;
    g_autofree char *name = shown_name(bench->origin->sources[0]);
    print_message("no tests for %s: %s", name, bench->problem);
    for (unsigned g = 0; g < bench->goals->len; g++)
      g_ptr_array_set_size(((struct goal *)bench->goals->pdata[g])->tests, 0);
    count++;
  }
  return count;
}

static bool load(struct generation *generation, const struct options *options,
                 const GPtrArray *inputs, GError **error) {
  generation->project = project_load((char **)inputs->pdata, error);
  if (!generation->project)
    return false;
  for (unsigned c = 0; c < generation->criteria->len; c++) {
    enum criterion criterion = g_array_index(generation->criteria, enum criterion, c);
    if (!criterion_is_in(criterion, generation->project->groups)) {
      fail(error,
           "the build does not measure %1$s; compile with -fplugin-arg-structcov-criteria=%1$s",
           criterion_name(criterion));
      return false;
    }
  }
  return goals_find(generation, options->functions, error);
}

static bool generate(struct generation *generation, const struct options *options,
                     char *const *paths, GError **error) {
  g_autoptr(GPtrArray) inputs =
      folder_check(generation->folder, error) ? find_inputs(generation, paths, error) : NULL;
  g_autoptr(Temporary) scratch = inputs ? temporary_folder(error) : NULL;
  generation->scratch = scratch ? resolved_path(scratch->path) : NULL;
  if (!scratch || !load(generation, options, inputs, error))
    return false;
  run_stage(generation, (struct stage){.name = "Reading units", .work = export_stage});
  if (options->preconditions && !preconditions_read(generation, options->preconditions, error))
    return false;
  run_stage(generation, (struct stage){.name = "Building harnesses", .work = build_stage});
  run_stage(
      generation,
      (struct stage){.name = "Searching functions", .work = search_stage, .is_for_goals = true});
  run_stage(generation, (struct stage){.name = "Running suites", .work = confirm_stage});
  unsigned problems = report_problems(generation);
  if (problems > 0 && problems == generation->benches->len)
    return fail(error, "%s is unchanged", options->folder);
  g_autoptr(GPtrArray) proposals = suite_judge(generation, inputs, error);
  if (!proposals || !suite_write(generation, proposals, error))
    return false;
  summary_print(generation);
  return problems == 0 || fail(error, "%s has the tests of the other units", options->folder);
}

int command_generate(int argc, char **argv) {
  struct options options = {.seconds = 10, .seed = 1, .jobs = (int)g_get_num_processors()};
  struct generation generation = {.criteria = g_array_new(false, false, sizeof(enum criterion))};
  g_auto(GStrv) paths = parse_options(&options, argc, argv);
  g_autoptr(GError) error = NULL;
  (void)signal(SIGPIPE, SIG_IGN); /* a harness that stops is an error to report */
  int status = STATUS_BAD_INPUT;
  if (paths && !read_options(&generation, &options, &error))
    usage_error(&usage, "%s", error->message);
  else if (paths)
    status = generate(&generation, &options, paths, &error) ? STATUS_SUCCESS : print_error(error);
  goals_free(&generation);
  g_clear_pointer(&generation.project, project_free);
  g_free(generation.scratch);
  g_free(generation.folder);
  g_array_unref(generation.criteria);
  g_strfreev(generation.runner);
  g_strfreev(generation.link);
  options_clear(&options);
  return status;
}
