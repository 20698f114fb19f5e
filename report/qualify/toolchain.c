/* Finds out what the user's toolchain is, and runs its commands. */
#include "report/qualify/toolchain.h"

#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/sources.h"
#include "runtime/posix/environment.h"

#define STATUS_TIMED_OUT 124 /* of timeout(1) */
#define STATUS_NOT_STARTED 127
#define STATUS_OF_SIGNAL 128

void add_word_list(GStrvBuilder *command, char *const *words) {
  if (words)
    g_strv_builder_addv(command, (const char **)words);
}

static void redirect_output(void *log) {
  int file = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  if (file < 0 || dup2(file, STDOUT_FILENO) < 0)
    _exit(STATUS_NOT_STARTED);
}

int toolchain_run(const struct toolchain *toolchain, GStrvBuilder *command,
                  struct process *process) {
  g_autofree char *seconds = g_strdup_printf("%d", toolchain->timeout);
  g_auto(GStrv) words = g_strv_builder_end(command);
  g_strv_builder_add_many(command, "timeout", "--kill-after=5", "--", seconds, NULL);
  add_word_list(command, words);
  g_auto(GStrv) argv = g_strv_builder_end(command);
  g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), TEST_VARIABLE);
  environment = g_environ_unsetenv(environment, ATTEMPT_VARIABLE);
  if (process->runs)
    environment = g_environ_setenv(environment, FOLDER_VARIABLE, process->runs, true);

  g_autofree char *output = NULL, *errors = NULL;
  g_autoptr(GError) error = NULL;
  int status;
  g_free(process->messages);
  if (!g_spawn_sync(process->folder, argv, environment, G_SPAWN_SEARCH_PATH,
                    process->log ? redirect_output : NULL, (void *)process->log, &output, &errors,
                    &status, &error)) {
    process->messages = g_strdup(error->message);
    return STATUS_NOT_STARTED;
  }
  status = WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_OF_SIGNAL + WTERMSIG(status);
  process->messages = g_strchomp(
      g_strconcat(output, errors, status == STATUS_TIMED_OUT ? "it passed --timeout" : "", NULL));
  return status;
}

static char *ask_compiler(const struct toolchain *toolchain, const char *option, GError **error) {
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  add_word_list(command, toolchain->cc_words);
  g_strv_builder_add(command, option);
  struct process process = {0};
  if (toolchain_run(toolchain, command, &process) != 0) {
    fail(error, "%s %s failed; name the compiler with --cc: %s", toolchain->cc, option,
         process.messages);
    g_free(process.messages);
    return NULL;
  }
  process.messages[strcspn(process.messages, "\n")] = '\0';
  return process.messages;
}

char *toolchain_own_file(const struct toolchain *toolchain, const char *built,
                         const char *installed) {
  g_autofree char *folder = g_path_get_dirname(toolchain->structcov);
  g_autofree char *first = g_build_filename(folder, built, NULL);
  return g_canonicalize_filename(g_file_test(first, G_FILE_TEST_EXISTS) ? built : installed,
                                 folder);
}

static bool find_plugin(struct toolchain *toolchain, GError **error) {
  g_autofree char *given = g_steal_pointer(&toolchain->plugin);
  g_autofree char *release = ask_compiler(toolchain, "-dumpfullversion", error);
  if (!release)
    return false;
  g_autofree char *installed =
      g_strdup_printf("../lib/structcov/%s-%s/structcov.so", toolchain->target, release);
  toolchain->plugin =
      given ? resolved_path(given) : toolchain_own_file(toolchain, "structcov.so", installed);
  g_autofree char *option = g_strconcat("-fplugin=", toolchain->plugin, NULL);
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  add_word_list(command, toolchain->cc_words);
  g_strv_builder_add(command, option);
  add_word_list(command, toolchain->cflags_words);
  g_strv_builder_add_many(command, "-w", "-fsyntax-only", "-xc", "/dev/null", NULL);
  struct process process = {0};
  int status = toolchain_run(toolchain, command, &process);
  g_autofree char *messages = process.messages;
  return status == 0 || fail(error,
                             "%s does not take the plugin and options; check --plugin and "
                             "--cflags: %s",
                             toolchain->cc, messages);
}

static bool split(const char *option, const char *text, GStrv *words, GError **error) {
  if (!text || text[strspn(text, " \t")] == '\0' || g_shell_parse_argv(text, NULL, words, error))
    return true;
  g_prefix_error(error, "%s: ", option);
  return false;
}

bool toolchain_complete(struct toolchain *toolchain, GError **error) {
  if (!toolchain->cc)
    toolchain->cc = g_strdup("gcc");
  if (toolchain->timeout <= 0)
    return fail(error, "--timeout has to be 1 second or more");
  if (!split("--cc", toolchain->cc, &toolchain->cc_words, error) ||
      !split("--cflags", toolchain->cflags, &toolchain->cflags_words, error) ||
      !split("--ldflags", toolchain->ldflags, &toolchain->ldflags_words, error) ||
      !split("--runner", toolchain->runner, &toolchain->runner_words, error))
    return false;
  toolchain->structcov = resolved_path("/proc/self/exe");
  toolchain->version = ask_compiler(toolchain, "--version", error);
  toolchain->target = toolchain->version ? ask_compiler(toolchain, "-dumpmachine", error) : NULL;
  toolchain->cc1 =
      toolchain->target ? ask_compiler(toolchain, "-print-prog-name=cc1", error) : NULL;
  if (!toolchain->cc1)
    return false;
  toolchain->is_firmware = !strstr(toolchain->target, "linux");
  if (toolchain->is_firmware && !(toolchain->runner_words && toolchain->write_byte))
    return fail(error, "firmware for %s needs --runner and --write-byte", toolchain->target);
  return find_plugin(toolchain, error);
}

void toolchain_clear(struct toolchain *toolchain) {
  char *texts[] = {toolchain->cc,        toolchain->cflags,  toolchain->ldflags,
                   toolchain->runner,    toolchain->plugin,  toolchain->write_byte,
                   toolchain->structcov, toolchain->version, toolchain->target,
                   toolchain->cc1};
  for (size_t t = 0; t < G_N_ELEMENTS(texts); t++)
    g_free(texts[t]);
  g_strfreev(toolchain->cc_words);
  g_strfreev(toolchain->cflags_words);
  g_strfreev(toolchain->ldflags_words);
  g_strfreev(toolchain->runner_words);
}
