/* structcov run: runs a command as one attempt at a test. */
#include "report/options.h"
#include "report/runs/verdict.h"
#include "runtime/core/format.h"
#include "runtime/posix/environment.h"

#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct usage usage = {
    .command = "run",
    .operands = "--test NAME -- COMMAND [ARGUMENT...]",
    .summary = "Run COMMAND as an attempt at a test, and exit with its status.\n"
               "Status 0 is a pass. Only a test's latest attempt counts, and only if it passed.",
    .example = "structcov run --test coasting -- ./brake_test coasting",
    .stops_at_operand = true};

static GStrv environment_for(const struct attempt *attempt, const char *journal) {
  g_autofree char *description =
      g_strdup_printf("%" G_GINT64_MODIFIER "x:%" G_GINT64_MODIFIER "x:%s", attempt->id,
                      (uint64_t)attempt->start, journal);
  GStrv environment = g_environ_setenv(g_get_environ(), TEST_VARIABLE, attempt->test, true);
  environment = g_environ_setenv(environment, ATTEMPT_VARIABLE, description, true);
  /* The command may change its folder before it starts a program. */
  const char *folder = g_getenv(FOLDER_VARIABLE);
  if (folder && *folder && !g_path_is_absolute(folder)) {
    g_autofree char *current = g_get_current_dir();
    g_autofree char *absolute = g_build_filename(current, folder, NULL);
    environment = g_environ_setenv(environment, FOLDER_VARIABLE, absolute, true);
  }
  return environment;
}

/* Passes on the signals that a process sends; those from the terminal reach the child directly. */
static int wait_for(pid_t child, const sigset_t *awaited) {
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t signal = {.si_signo = SIGCHLD}; /* if the wait is interrupted, just look again */
    sigwaitinfo(awaited, &signal);
    if (signal.si_signo != SIGCHLD && signal.si_code <= 0)
      kill(child, signal.si_signo);
  }
  return status;
}

/* Signals that ask us to end stay blocked from here on, so that the verdict is recorded. */
static bool run_to_end(char **command, char **environment, int *status, GError **error) {
  static const int signals[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  sigset_t awaited;
  sigset_t original;
  sigemptyset(&awaited);
  for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
    sigaddset(&awaited, signals[i]);
  signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited, &original);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &original);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t child;
  int failure = posix_spawnp(&child, command[0], NULL, &attributes, command, environment);
  posix_spawnattr_destroy(&attributes);
  if (failure)
    return fail(error, "cannot run %s: %s", command[0], g_strerror(failure));
  *status = wait_for(child, &awaited);
  return true;
}

static int attempt_test(const char *test, char **command, const char *journal) {
  /* First, so that start and duration enclose every test that runs inside this one. */
  int64_t began = g_get_monotonic_time();
  struct attempt attempt = {.test = test,
                            .id = (uint64_t)g_random_int() << 32 | g_random_int() | 1,
                            .start = g_get_real_time()};
  g_auto(GStrv) environment = environment_for(&attempt, journal);
  g_autoptr(GError) error = NULL;
  int status = 0;
  if (!run_to_end(command, environment, &status, &error))
    return print_error(error);
  attempt.duration = g_get_monotonic_time() - began;
  attempt.finished = WIFEXITED(status);
  int exit_status = attempt.finished ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  attempt.verdict = exit_status == 0 ? VERDICT_PASSED : VERDICT_FAILED;
  if (record_verdict(&attempt, journal, &error))
    return exit_status;
  print_message("the verdict of test '%s' is not recorded: %s", test, error->message);
  return exit_status ? exit_status : STATUS_BAD_INPUT;
}

int command_run(int argc, char **argv) {
  g_autofree char *option = NULL;
  const GOptionEntry entries[] = {{"test", 't', 0, G_OPTION_ARG_FILENAME, &option,
                                   "The test's name (default: $" TEST_VARIABLE ")", "NAME"},
                                  {0}};
  g_auto(GStrv) command = options_parse(&usage, entries, argc, argv);
  if (!command)
    return STATUS_BAD_INPUT;
  const char *test = option ? option : g_getenv(TEST_VARIABLE);
  if (!test || !*test)
    return usage_error(&usage, "name the test with --test NAME");
  if (strlen(test) >= RUN_TEST_NAME_SIZE)
    return usage_error(&usage, "a test's name has at most %d bytes", RUN_TEST_NAME_SIZE - 1);
  if (!command[0])
    return usage_error(&usage, "give the command to run after --");

  g_autoptr(GError) error = NULL;
  g_autofree char *created = NULL;
  int file = g_file_open_tmp("structcov-XXXXXX", &created, &error);
  if (file < 0)
    return print_error(error);
  close(file);
  g_autofree char *journal = g_canonicalize_filename(created, NULL);
  int status = attempt_test(test, command, journal);
  unlink(journal);
  return status;
}
