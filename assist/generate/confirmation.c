/* Every figure that generate prints comes from here: from a run of the suite as it is written. */
#include <errno.h>
#include <string.h>

#include "assist/generate/build.h"
#include "assist/generate/execution.h"
#include "assist/generate/suite.h"
#include "assist/generate/test_text.h"
#include "assist/program/compile.h"
#include "assist/symbolic/layout.h"
#include "report/describe.h"
#include "report/justify/entries.h"

static unsigned name_tests(const struct bench *bench) {
  unsigned count = 0;
  for (unsigned g = 0; g < bench->goals->len; g++) {
    const struct goal *goal = bench->goals->pdata[g];
    for (unsigned t = 0; t < goal->tests->len; t++, count++) {
      struct kept_test *kept = goal->tests->pdata[t];
      kept->name = g_strdup_printf("%s_%u", goal->copy->function->name, t + 1);
    }
  }
  return count;
}

static bool build_suite(const struct bench *bench, const char *folder, const char *image,
                        GError **error) {
  g_autofree char *wrapper = wrapper_text(bench, "tests.h"), *tests = tests_text(bench);
  g_autofree char *source = g_build_filename(bench->folder, "unit" WRAPPER_SUFFIX, NULL);
  g_autofree char *object = g_build_filename(folder, "unit.o", NULL);
  g_autofree char *directory = compile_directory(bench->origin);
  g_autoptr(GPtrArray) compile = unit_command(bench);
  g_autoptr(GPtrArray) link = link_command(bench);
  add_words(compile, "-c", source, "-o", object, NULL);
  g_ptr_array_add(link, g_build_filename(bench->folder, "suite.c", NULL));
  g_ptr_array_add(link, g_build_filename(bench->folder, "support.c", NULL));
  add_words(link, "-DGEN_WITHOUT_CUNIT", object, "-o", image, NULL);
  end_link_command(link, bench);
  return write_file(bench->folder, "unit" WRAPPER_SUFFIX, wrapper, error) &&
         write_file(bench->folder, "tests.h", tests, error) &&
         write_file(folder, "log", "", error) && run_command(compile, directory, error) &&
         run_command(link, NULL, error);
}

static GStrv environment_for(const char *runs) {
  GStrv environment = g_environ_setenv(g_get_environ(), "STRUCTCOV_DIR", runs, true);
  environment = g_environ_unsetenv(environment, "STRUCTCOV_ATTEMPT");
  return g_environ_unsetenv(environment, "STRUCTCOV_TEST");
}

static char *run_suite(const struct bench *bench, const char *folder, const char *image,
                       GError **error) {
  g_auto(GStrv) environment = environment_for(folder);
  if (!bench->generation->runner) {
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    g_ptr_array_add(command, (char *)image);
    return run_for_output(command, environment, NULL, 1, error);
  }
  g_autoptr(GPtrArray) runner = runner_command(bench->generation, image);
  g_autofree char *log = run_for_output(runner, NULL, "tests: ", 1, error);
  g_autofree char *path = g_build_filename(folder, "log", NULL);
  g_autoptr(GPtrArray) import = g_ptr_array_new_with_free_func(g_free);
  add_words(import, program_invocation_name, "import", path, NULL);
  if (!log || !write_file(folder, "log", log, error))
    return NULL;
  g_autofree char *imported = run_for_output(import, environment, NULL, 1, error);
  return imported ? g_steal_pointer(&log) : NULL;
}

/* Returns how many it dropped. Without a log, that is all. */
static unsigned drop_failed_tests(const struct bench *bench, const char *log) {
  unsigned count = 0;
  for (unsigned g = 0; g < bench->goals->len; g++) {
    struct goal *goal = bench->goals->pdata[g];
    for (unsigned t = goal->tests->len; t-- > 0;) {
      const struct kept_test *kept = goal->tests->pdata[t];
      g_autofree char *line = g_strdup_printf("passed: %s/%s\n", bench->name, kept->name);
      if (log && strstr(log, line))
        continue;
      if (log)
        goal_note(
            goal, (struct place){0},
            "a test was dropped: it does otherwise without sanitizers, or at other addresses");
      g_ptr_array_remove_index(goal->tests, t);
      count++;
    }
  }
  return count;
}

static bool uses_addresses(const struct program *program) {
  for (const struct program_statement *s = program->statements;
       s < program->statements + program->statements_count; s++)
    if (s->kind == STATEMENT_ASSIGN && s->operation == OPERATOR_CONVERT && s->result != NONE &&
        type_of(program, s->result)->kind == TYPE_KIND_INTEGER &&
        type_of(program, operand_of(program, s, 0))->kind == TYPE_KIND_POINTER)
      return true;
  return false;
}

/* `make check` runs at other addresses each time, and must pass each time. These runs earn nothing,
   so the suite is built again without what failed. */
static bool drop_unsteady_tests(const struct bench *bench, const char *folder, const char *image,
                                GError **error) {
  enum { ROUNDS = 12 };
  g_autofree char *runs = g_build_filename(bench->folder, "trials", NULL);
  g_auto(GStrv) environment = environment_for(runs);
  g_autoptr(GPtrArray) command = g_ptr_array_new();
  g_ptr_array_add(command, (char *)image);
  unsigned dropped = 0;
  for (int round = 0; round < ROUNDS; round++) {
    g_autofree char *log = run_anywhere(command, environment, error);
    if (!log)
      return false;
    dropped += drop_failed_tests(bench, log);
  }
  return dropped == 0 || build_suite(bench, folder, image, error);
}

/* A test that fails in the last run has earned nothing, so the figures need no other. */
bool bench_confirm(struct bench *bench, GError **error) {
  if (name_tests(bench) == 0)
    return true;
  g_autofree char *folder =
      g_build_filename(bench->generation->scratch, "confirmed", bench->name, NULL);
  g_autofree char *image = g_build_filename(bench->folder, "suite", NULL);
  bool is_built = build_suite(bench, folder, image, error) &&
                  (bench->generation->runner || !uses_addresses(bench->program) ||
                   drop_unsteady_tests(bench, folder, image, error));
  g_autofree char *log = is_built ? run_suite(bench, folder, image, error) : NULL;
  if (log)
    g_strdelimit(log, "\r", '\n');
  drop_failed_tests(bench, log);
  return log != NULL;
}

static char *key_of(const struct source_function *source) {
  const struct function *function = function_of(source);
  g_autofree char *fingerprint = g_base64_encode(function->fingerprint.bytes, FINGERPRINT_SIZE);
  return g_strdup_printf("%s %u %s %u %s", function->name, function->at.line, fingerprint,
                         source->variant, file_at(source, function->at)->path);
}

static bool propose(GPtrArray *proposals, const struct project *project, const struct goal *goal,
                    const struct observation *observation, unsigned index, GError **error) {
  const struct obligation *obligation = open_at(goal, index);
  bool has_sidetrip = obligation->kind == OBLIGATION_DU_PATH && obligation->detail != NONE &&
                      is_proved(toured_with_sidetrips(observation, obligation));
  g_autofree char *reason = g_strconcat(
      goal->proofs[index], has_sidetrip ? " A test toured it with a sidetrip." : "", NULL);
  struct justification *entry = justification_new(project, observation, RULE_SINGLE, obligation);
  g_ptr_array_add(proposals, entry);
  return justification_set(entry, "category", "infeasible", error) &&
         justification_set(entry, "reason", reason, error) &&
         justification_set(entry, "author", "structcov generate", error);
}

static bool judge(GPtrArray *proposals, const struct project *project, struct goal *goal,
                  const struct source_function *source, GError **error) {
  g_autoptr(Observation) observation = observe(source, project->hits);
  g_autofree bool *is_open = g_new(bool, goal->open->len);
  goal_find_open(goal, observation, is_open);
  for (unsigned o = 0; o < goal->open->len; o++) {
    goal->is_covered[o] = !is_open[o];
    if (goal->is_covered[o] && goal->proofs[o]) {
      goal_note(goal, (struct place){0},
                "a test covers what was proved infeasible, so that proof "
                "is dropped; a caller may break the preconditions: %s",
                goal->proofs[o]);
      g_clear_pointer(&goal->proofs[o], g_free);
    }
    if (goal->proofs[o] && !propose(proposals, project, goal, observation, o, error))
      return false;
  }
  return true;
}

GPtrArray *suite_judge(struct generation *generation, const GPtrArray *inputs, GError **error) {
  g_autofree char *confirmed = g_build_filename(generation->scratch, "confirmed", NULL);
  g_autofree char **paths = g_new0(char *, inputs->len + 2UL);
  memcpy(paths, inputs->pdata, inputs->len * sizeof *paths);
  paths[inputs->len] = g_file_test(confirmed, G_FILE_TEST_EXISTS) ? confirmed : NULL;
  g_autoptr(Project) project = project_load(paths, error);
  if (!project)
    return NULL;
  g_autoptr(GHashTable) functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned f = 0; f < project->functions->len; f++)
    g_hash_table_insert(functions, key_of(project_function(project, f)),
                        (void *)project_function(project, f));
  g_autoptr(GPtrArray) proposals = g_ptr_array_new_with_free_func(justification_free);
  for (unsigned g = 0; g < generation->goals->len; g++) {
    struct goal *goal = generation->goals->pdata[g];
    g_autofree char *key = key_of(goal->source);
    const struct source_function *source = g_hash_table_lookup(functions, key);
    if (!source)
      goal_note(goal, (struct place){0},
                "not supported: code that differs when a test includes it");
    if (!judge(proposals, source ? project : generation->project, goal,
               source ? source : goal->source, error))
      return NULL;
  }
  return g_steal_pointer(&proposals);
}
