/* Writes mutants of a sample to a file, and runs commands on each in this process.

   A command may refuse a mutant, if it says why. It may not crash, hang, leak, or write XML or JSON
   that is not well-formed. When one does, the mutant stays in place, and the log ends with the
   round, the command and its messages. */
#include <jansson.h>
#include <libxml/parser.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "assist/commands.h"
#include "report/commands.h"
#include "report/evidence/evidence.h"
#include "report/html/html.h"
#include "report/runs/runs.h"
#include "report/status.h"
#include "testsuite/fuzz/conditions.h"
#include "testsuite/fuzz/mutators.h"

#define USAGE                                                                                      \
  "usage: fuzzer MUTATOR SAMPLE MUTANT FIRST_ROUND ROUNDS COMMAND...\n"                            \
  "example: fuzzer text sample.ini structcov.ini 0 1000 'check .' 'report -o out.json'\n"
#define LOG "fuzzer.log"
#define HANG_SECONDS 60
/* Besides the first, a mutant goes through about this many of the commands. */
#define OTHER_COMMANDS 2

static uint32_t round_number;

static void cut(GString *file) { g_string_truncate(file, round_number % file->len); }

static const struct {
  const char *name;
  mutator *mutate;
} mutators[] = {{"bytes", mutate_bytes},
                {"text", mutate_text},
                {"sidecar", mutate_sidecar},
                {"object", mutate_object},
                {"run", mutate_run},
                {"merged", mutate_merged},
                {"uart-log", mutate_uart_log},
                {"debugger-dump", mutate_debugger_dump},
                {"cut", cut}};

#define ROW(name, summary) {#name, command_##name},
static const struct {
  const char *name;
  int (*run)(int argc, char **argv);
} commands[] = {
    {"report", command_report},   {"explain", command_explain},       {"check", command_check},
    {"justify", command_justify}, {"verify", command_verify},         {"import", command_import},
    {"merge", command_merge},     {"conditions", command_conditions}, ASSIST_COMMANDS(ROW)};

static void require(bool holds, const char *complaint) {
  if (holds)
    return;
  (void)fprintf(stderr, "fuzzer: %s\n", complaint);
  _exit(EXIT_FAILURE);
}

static mutator *find_mutator(const char *name) {
  size_t m = 0;
  while (!g_str_equal(name, mutators[m].name))
    require(++m < G_N_ELEMENTS(mutators), "there is no such mutator");
  return mutators[m].mutate;
}

/* Returns the status of a command in a copy of this process. */
static int run_apart(int (*run)(int, char **), GStrv words) {
  pid_t child = fork();
  if (child == 0) {
    alarm(HANG_SECONDS);
    exit(run((int)g_strv_length(words), words));
  }
  int status = 0;
  require(child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status), "it crashed");
  return WEXITSTATUS(status);
}

static int run_words(GStrv words) {
  size_t c = 0;
  while (!g_str_equal(words[0], commands[c].name))
    require(++c < G_N_ELEMENTS(commands), "there is no such command");
  if (commands[c].run == command_slice) /* it keeps its options */
    return run_apart(command_slice, words);
  return commands[c].run((int)g_strv_length(words), words);
}

static void check_output(const char *path) {
  if (g_str_equal(path, "out.xml")) {
    xmlDoc *document = xmlReadFile(path, NULL, XML_PARSE_NONET);
    require(document, "out.xml is not well-formed");
    xmlFreeDoc(document);
  } else if (g_str_equal(path, "out.json")) {
    json_t *value = json_load_file(path, 0, NULL);
    require(value, "out.json is not well-formed");
    json_decref(value);
  }
}

/* Returns what the command said if it refused, or else NULL. */
static char *refusal_of(const char *command) {
  require(ftruncate(STDERR_FILENO, 0) == 0, "cannot empty the log");
  int heading = fprintf(stderr, "round %u: structcov %s\n", round_number, command);
  g_auto(GStrv) words = g_strsplit(command, " ", -1);
  alarm(HANG_SECONDS);
  int status = run_words(words);
  g_clear_pointer(&html_options.graphs, g_strfreev); /* a global, which the next would see */
  if (status == STATUS_SUCCESS || status == 1) {
    check_output(words[g_strv_length(words) - 1]);
    return NULL;
  }
  g_autofree char *log = NULL;
  require(status == STATUS_BAD_INPUT, "the status is not 0, 1 or 2");
  require(g_file_get_contents(LOG, &log, NULL, NULL) && log[heading], "it refused in silence");
  return g_strdup(log + heading);
}

int main(int argc, char **argv) {
  require(argc > 6, USAGE);
  mutator *mutate = find_mutator(argv[1]);
  g_autofree char *sample = NULL;
  size_t size;
  require(g_file_get_contents(argv[2], &sample, &size, NULL), "cannot read the sample");
  const char *mutant = argv[3];
  round_number = (uint32_t)g_ascii_strtoull(argv[4], NULL, 10);
  uint64_t rounds = g_ascii_strtoull(argv[5], NULL, 10);
  int output = dup(STDOUT_FILENO);
  FILE *summary = output >= 0 ? fdopen(output, "w") : NULL;
  require(summary && freopen("/dev/null", "w", stdout) && freopen(LOG, "a", stderr) &&
              setvbuf(stderr, NULL, _IONBF, 0) == 0,
          "cannot open the log");
  xmlInitParser();

  unsigned accepted = 0;
  for (; rounds > 0; rounds--, round_number++) {
    g_random_set_seed(round_number);
    g_autoptr(GString) file = g_string_new_len(sample, (gssize)size);
    mutate(file);
    require(g_file_set_contents_full(mutant, file->str, (gssize)file->len, G_FILE_SET_CONTENTS_NONE,
                                     0666, NULL) &&
                truncate(mutant, (off_t)file->len) == 0,
            "cannot write the mutant");
    /* What the first command refuses, the others would refuse in the same way. */
    g_autofree char *refusal = refusal_of(argv[6]);
    require(mutate != cut || (refusal && strstr(refusal, mutant)), "a cut is not refused by name");
    accepted += !refusal;
    for (int c = 7; !refusal && c < argc; c++)
      if (below((size_t)argc - 7) < OTHER_COMMANDS)
        g_free(refusal_of(argv[c]));
  }
  (void)fprintf(summary, "%u\n", accepted);
  return fclose(summary) != 0;
}
