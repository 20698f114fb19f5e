/* Runs one unit's generated tests, each from the program's initial state, and records them as
   generated/NAME. On the host CUnit runs them, unless GEN_WITHOUT_CUNIT is defined. */
#include "platform.h"

extern const struct gen_test gen_tests[];

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): others chose the names */
void __structcov_begin_test(const char *group, const char *name);
void __structcov_end_test(int passed);
void __structcov_set_output(void (*write_byte)(char));
int __wrap_main(void); /* the code under test may have a main of its own */
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void *way_out[5];
static int has_failed, expects_no_return;

void gen_expect_no_return(void) { expects_no_return = 1; }

void gen_leave(const char *stub, int is_failure) {
  gen_check(expects_no_return && !is_failure, stub, "unexpected call", 0);
  __builtin_longjmp(way_out, 1);
}

static int passes(const struct gen_test *test) {
  has_failed = expects_no_return = 0;
  gen_reset_stubs();
  if (__builtin_setjmp(way_out) == 0) {
    test->run();
    gen_check(!expects_no_return, "the call does not return", test->name, 0);
  }
  return !has_failed;
}

#ifdef GEN_OUTPUT

void gen_check(int holds, const char *text, const char *file, unsigned line) {
  (void)file, (void)line;
  if (holds)
    return;
  has_failed = 1;
  gen_print(text);
  gen_print(" does not hold\n");
}

int __wrap_main(void) {
  char state[gen_state_size()];
  int failures = 0;
  gen_save_state(state);
  __structcov_set_output(gen_write_byte);
  for (const struct gen_test *test = gen_tests; test->name; test++) {
    gen_restore_state(state);
    __structcov_begin_test("generated", test->name);
    int passed = passes(test);
    __structcov_end_test(passed);
    failures += !passed;
    gen_print(passed ? "passed: " : "FAILED: ");
    gen_print(test->name);
    gen_print("\n");
  }
  gen_print(failures ? "tests: some failed\n" : "tests: all passed\n");
  return failures > 0;
}

#else

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SECONDS_FOR_A_TEST = 10 };

#ifdef GEN_WITHOUT_CUNIT
#define COMPLAINTS STDOUT_FILENO /* structcov reads them, not the user */
#else
#define COMPLAINTS STDERR_FILENO
#endif

void gen_check(int holds, const char *text, const char *file, unsigned line) {
  if (!holds)
    (void)dprintf(COMPLAINTS, "%s:%u: %s does not hold\n", file, line, text);
  has_failed |= !holds;
}

static int passes_alone(const struct gen_test *test) {
  __structcov_begin_test("generated", test->name);
  pid_t child = fork();
  if (child == 0) {
    alarm(SECONDS_FOR_A_TEST);
    _exit(!passes(test));
  }
  int status = -1;
  int passed = child > 0 && waitpid(child, &status, 0) == child && status == 0;
  __structcov_end_test(passed);
  return passed;
}

#ifdef GEN_WITHOUT_CUNIT

int __wrap_main(void) {
  for (const struct gen_test *test = gen_tests; test->name; test++)
    dprintf(STDOUT_FILENO, "%s: %s\n", passes_alone(test) ? "passed" : "FAILED", test->name);
  return 0;
}

#else

#include <CUnit/Basic.h>

static void run_next_test(void) {
  static const struct gen_test *next = gen_tests;
  int passed = passes_alone(next++);
  CU_ASSERT(passed);
}

int __wrap_main(void) {
  if (CU_initialize_registry() != CUE_SUCCESS)
    return 2;
  CU_pSuite suite = CU_add_suite("generated", NULL, NULL);
  for (const struct gen_test *test = gen_tests; test->name; test++)
    if (!CU_add_test(suite, test->name, run_next_test))
      return 2;
  int has_passed = CU_basic_run_tests() == CUE_SUCCESS && CU_get_number_of_failures() == 0;
  CU_cleanup_registry();
  return !has_passed;
}

#endif
#endif
