/* Times commands against each other. Each round runs every command once, and starts with another
   one, so that a change in the machine's speed touches all alike.

     usage: race ROUNDS -- OUTPUT COMMAND... [-- OUTPUT COMMAND...]...

   A command's standard output goes to its OUTPUT. For each, one line gives OUTPUT, the medians of
   the elapsed and the processor time in milliseconds, and the peak memory in MB. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_RUNNERS = 16, MAX_ROUNDS = 10000 };

struct runner {
  const char *output;
  char **command;
  double elapsed[MAX_ROUNDS], processor[MAX_ROUNDS];
  long peak_kb;
};

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static double milliseconds(struct timeval time) {
  return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

static void run_once(struct runner *runner, size_t round) {
  int output = open(runner->output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (output < 0)
    err(2, "%s", runner->output);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  pid_t child;
  int status;
  struct rusage usage;
  double start = now();
  errno = posix_spawnp(&child, runner->command[0], &actions, NULL, runner->command, environ);
  if (errno != 0)
    err(2, "cannot start %s", runner->command[0]);
  if (wait4(child, &status, 0, &usage) < 0 || status != 0)
    errx(2, "%s failed; its output is in %s", runner->command[0], runner->output);
  runner->elapsed[round] = now() - start;
  runner->processor[round] = milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime);
  if (usage.ru_maxrss > runner->peak_kb)
    runner->peak_kb = usage.ru_maxrss;
  posix_spawn_file_actions_destroy(&actions);
  close(output);
}

static int compare_times(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double median(double *times, size_t count) {
  qsort(times, count, sizeof *times, compare_times);
  return (times[count / 2] + times[(count - 1) / 2]) / 2;
}

/* Returns how many runners there are, or 0 for bad usage. */
static size_t read_runners(int argc, char **argv, struct runner *runners) {
  size_t count = 0;
  for (int i = 2; i < argc; i++) {
    if (strcmp(argv[i], "--") != 0)
      continue;
    if (count == MAX_RUNNERS || i + 2 >= argc)
      return 0;
    argv[i] = NULL;
    runners[count].output = argv[++i];
    runners[count++].command = &argv[++i];
  }
  return count;
}

int main(int argc, char **argv) {
  static struct runner runners[MAX_RUNNERS];
  size_t count = read_runners(argc, argv, runners);
  size_t rounds = count ? strtoul(argv[1], NULL, 10) : 0;
  if (rounds == 0 || rounds > MAX_ROUNDS)
    errx(2, "usage: race ROUNDS -- OUTPUT COMMAND... [-- OUTPUT COMMAND...]...");
  for (size_t round = 0; round < rounds; round++)
    for (size_t r = 0; r < count; r++)
      run_once(&runners[(round + r) % count], round);
  for (struct runner *runner = runners; runner < runners + count; runner++)
    printf("%s %.4f %.4f %.2f\n", runner->output, median(runner->elapsed, rounds),
           median(runner->processor, rounds), (double)runner->peak_kb / 1000);
  return 0;
}
