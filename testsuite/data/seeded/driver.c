/* Runs cJSON's own tests by name. They are all in this unit, because they call static functions.

     suite --list       prints the names
     suite NAME         runs one test; status 0 is a pass
     suite --verdicts   runs each in a process of its own, and prints "pass NAME" or "fail NAME" */
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "all_tests.h"

static const struct {
  const char *name;
  void (*run)(void);
} tests[] = {
#include "test_table.h"
};

static int run_test(unsigned t) {
  /* A fault can make a loop endless. The slowest test needs a tenth of this processor time. */
  struct itimerval limit = {{0, 0}, {0, 300000}};
  setitimer(ITIMER_PROF, &limit, NULL);
  UnityBegin(tests[t].name);
  UnityDefaultTestRun(tests[t].run, tests[t].name, 0);
  return UnityEnd() != 0;
}

static void print_verdict(unsigned t) {
  int status = 1;
  fflush(stdout);
  if (fork() == 0) {
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    _exit(run_test(t));
  }
  wait(&status);
  printf("%s %s\n", status == 0 ? "pass" : "fail", tests[t].name);
}

int main(int argc, char **argv) {
  if (argc != 2 || chdir("tests") != 0)
    return 2;
  for (unsigned t = 0; t < sizeof tests / sizeof *tests; t++) {
    if (strcmp(argv[1], "--list") == 0)
      puts(tests[t].name);
    else if (strcmp(argv[1], "--verdicts") == 0)
      print_verdict(t);
    else if (strcmp(argv[1], tests[t].name) == 0)
      return run_test(t);
  }
  return argv[1][0] == '-' ? 0 : 2;
}
