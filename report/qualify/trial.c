/* Takes a case the way that a user's code goes: the compiler, the target, and then structcov as a
   command of its own, so that what is validated is what users run. */
#include "report/qualify/trial.h"

#include <jansson.h>
#include <string.h>

/* The firmware's driver calls the case's main by this name, and writes the text if it gives 0. */
#define RENAMED_MAIN "structcov_case"
#define PASSED_TEXT "structcov case returned 0"
#define LONGEST_REMARK 1000

struct trial {
  struct validation_case *tried;
  const struct suite *suite;
  const struct toolchain *toolchain;
  const char *folder;
  GStrvBuilder *command;
  struct process process;
};

static bool conclude(struct trial *trial, enum result result, const char *why, const char *detail) {
  trial->tried->result = result;
  g_free(trial->tried->remark);
  trial->tried->remark =
      g_strdup_printf("%s%s%.*s", why, *detail ? ": " : "", LONGEST_REMARK, detail);
  return false;
}

static char *path_of(const struct trial *trial, const char *name) {
  return g_build_filename(trial->folder, name, NULL);
}

/* Runs the command that has been put together. If that fails, so does the case. */
static bool step(struct trial *trial, const char *what) {
  int status = toolchain_run(trial->toolchain, trial->command, &trial->process);
  g_autofree char *why = g_strdup_printf("%s ended with status %d", what, status);
  return status == 0 || conclude(trial, RESULT_FAILED, why, trial->process.messages);
}

/* Without the plugin, the compiler is not given its arguments either. */
static void add_compiler(struct trial *trial, bool has_plugin) {
  const struct toolchain *toolchain = trial->toolchain;
  g_autofree char *plugin = g_strconcat("-fplugin=", toolchain->plugin, NULL);
  add_word_list(trial->command, toolchain->cc_words);
  if (has_plugin)
    g_strv_builder_add(trial->command, plugin);
  for (char **word = toolchain->cflags_words; word && *word; word++)
    if (has_plugin || !g_str_has_prefix(*word, "-fplugin-arg-structcov-"))
      g_strv_builder_add(trial->command, *word);
  /* The cases do on purpose much that warnings are about. Those on warnings have flags. */
  g_strv_builder_add(trial->command, trial->tried->flags ? "-Wno-error" : "-w");
}

static bool compile(struct trial *trial, bool has_plugin, const char *source, const char *object,
                    char *const *flags) {
  g_autofree char *headers = g_build_filename(trial->suite->folder, "..", "runtime", NULL);
  add_compiler(trial, has_plugin);
  add_word_list(trial->command, flags);
  g_strv_builder_add_many(trial->command, "-isystem", headers, "-c", source, "-o", object, NULL);
  return step(trial, "the compiler");
}

static bool compile_driver(struct trial *trial, bool has_plugin, const char *object) {
  g_autofree char *source = g_build_filename(trial->suite->folder, DRIVER_FILE, NULL);
  g_autofree char *output = g_strconcat("-DWRITE_BYTE=", trial->toolchain->write_byte, NULL);
  char *exclusion = has_plugin ? "-fplugin-arg-structcov-exclude=" DRIVER_FILE : NULL;
  return compile(trial, has_plugin, source, object, (char *[]){output, "-w", exclusion, NULL});
}

static bool build(struct trial *trial, bool has_plugin, char *const *more_flags) {
  bool is_firmware = trial->toolchain->is_firmware;
  g_autofree char *object = path_of(trial, "case.o"), *driver = path_of(trial, "driver.o");
  g_autofree char *program = path_of(trial, "case.elf");
  add_word_list(trial->command, trial->tried->flags);
  add_word_list(trial->command, more_flags);
  if (is_firmware)
    g_strv_builder_add(trial->command, "-Dmain=" RENAMED_MAIN);
  g_auto(GStrv) flags = g_strv_builder_end(trial->command);
  if (!compile(trial, has_plugin, trial->tried->path, object, flags) ||
      (is_firmware && !compile_driver(trial, has_plugin, driver)))
    return false;
  add_compiler(trial, false);
  add_word_list(trial->command, trial->tried->flags);
  g_strv_builder_add_many(trial->command, "-w", "-o", program, object, is_firmware ? driver : NULL,
                          NULL);
  add_word_list(trial->command, trial->toolchain->ldflags_words);
  return step(trial, "the linker");
}

static bool build_or_excuse(struct trial *trial) {
  if (build(trial, true, NULL))
    return true;
  if (!build(trial, false, NULL))
    conclude(trial, RESULT_NOT_APPLICABLE, "it does not build without the plugin either",
             trial->process.messages);
  return false;
}

static void add_program(struct trial *trial) {
  g_autofree char *program = path_of(trial, "case.elf");
  unsigned places = 0;
  for (char **word = trial->toolchain->runner_words; word && *word; word++) {
    g_autoptr(GString) filled = g_string_new(*word);
    places += g_string_replace(filled, "{}", program, 0);
    g_strv_builder_add(trial->command, filled->str);
  }
  if (places == 0)
    g_strv_builder_add(trial->command, program);
}

static bool import_log(struct trial *trial, const char *log) {
  g_autofree char *text = NULL;
  size_t size = 0;
  if (!g_file_get_contents(log, &text, &size, NULL) ||
      !memmem(text, size, PASSED_TEXT, strlen(PASSED_TEXT)))
    return conclude(trial, RESULT_FAILED, "the runner's output does not say that main returned 0",
                    text ? text : "");
  g_strv_builder_add_many(trial->command, trial->toolchain->structcov, "import", log, NULL);
  return step(trial, "structcov import");
}

static bool run(struct trial *trial) {
  g_autofree char *log = path_of(trial, "output.log");
  add_program(trial);
  trial->process.log = log;
  bool has_run = step(trial, "the program");
  trial->process.log = NULL;
  return has_run && (!trial->toolchain->is_firmware || import_log(trial, log));
}

static char *figure_in(const json_t *report, const char *name, const char *criterion) {
  const json_t *functions = json_object_get(report, "functions");
  for (size_t f = 0; f < json_array_size(functions); f++) {
    const json_t *function = json_array_get(functions, f);
    json_int_t covered, total;
    if (g_strcmp0(json_string_value(json_object_get(function, "name")), name) == 0 &&
        json_unpack(json_object_get(json_object_get(function, "criteria"), criterion), "{sI sI}",
                    "covered", &covered, "total", &total) == 0)
      return g_strdup_printf("%lld/%lld", covered, total);
  }
  return g_strdup("nothing");
}

static char *status_of(struct trial *trial, const char *arguments) {
  g_auto(GStrv) words = g_strsplit(arguments, " ", -1);
  g_strv_builder_add(trial->command, trial->toolchain->structcov);
  add_word_list(trial->command, words);
  return g_strdup_printf("%d", toolchain_run(trial->toolchain, trial->command, &trial->process));
}

static void judge(struct trial *trial, struct expectation *expectation, const json_t *report) {
  const char *subject = expectation->subject, *criterion = expectation->criterion;
  expectation->is_left_out =
      criterion && !json_object_get(json_object_get(report, "totals"), criterion);
  if (expectation->is_left_out)
    return;
  if (trial->toolchain->is_firmware && g_str_equal(subject, "main"))
    subject = RENAMED_MAIN;
  expectation->got = criterion ? figure_in(report, subject, criterion) : status_of(trial, subject);
  expectation->result =
      g_str_equal(expectation->got, expectation->wanted) ? RESULT_PASSED : RESULT_FAILED;
}

static void judge_all(struct trial *trial) {
  struct validation_case *tried = trial->tried;
  trial->process.folder = trial->folder;
  g_strv_builder_add_many(trial->command, trial->toolchain->structcov, "report", "--format=json",
                          "-o", "report.json", NULL);
  if (!step(trial, "structcov report"))
    return;
  g_autofree char *path = path_of(trial, "report.json");
  json_t *report = json_load_file(path, 0, NULL);
  if (json_array_size(json_object_get(report, "functions")) == 0) {
    conclude(trial, RESULT_FAILED, "the report has no function", "");
  } else {
    tried->result = tried->expectations->len > 0 ? RESULT_NOT_APPLICABLE : RESULT_PASSED;
    for (unsigned e = 0; e < tried->expectations->len; e++) {
      judge(trial, expectation_at(tried, e), report);
      tried->result = MAX(tried->result, expectation_at(tried, e)->result);
    }
    if (tried->result == RESULT_NOT_APPLICABLE)
      conclude(trial, RESULT_NOT_APPLICABLE, "the options measure none of its criteria", "");
  }
  json_decref(report);
}

void try_case(struct validation_case *tried, const struct suite *suite,
              const struct toolchain *toolchain, const char *folder) {
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  g_autofree char *runs = g_build_filename(folder, "runs", NULL);
  struct trial trial = {tried, suite, toolchain, folder, command, {.runs = runs}};
  if (tried->needs_operating_system && toolchain->is_firmware)
    conclude(&trial, RESULT_NOT_APPLICABLE, "it needs an operating system", "");
  else if (build_or_excuse(&trial) && run(&trial) &&
           (!tried->rebuild_flags || build(&trial, true, tried->rebuild_flags)))
    judge_all(&trial);
  g_free(trial.process.messages);
}
