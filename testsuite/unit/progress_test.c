/* Progress appears only on a terminal, and is erased. A step within a step shows none. */
#include <pty.h>
#include <string.h>
#include <unistd.h>

#include "report/parallel.h"
#include "testsuite/unit/harness.h"

static bool print_one([[maybe_unused]] unsigned index, [[maybe_unused]] void *data,
                      [[maybe_unused]] GError **error) {
  print_message("a message");
  return true;
}

static bool take_inner_step([[maybe_unused]] unsigned index, void *data, GError **error) {
  return parallel_step("inner", 1, print_one, data, error);
}

/* Returns what a step wrote to stderr, which it had as ends[1]. */
static char *output_of_step(const int ends[2]) {
  int original = dup(STDERR_FILENO);
  g_assert(original >= 0);
  dup2(ends[1], STDERR_FILENO);
  parallel_step("waiting", 2, take_inner_step, NULL, NULL);
  dup2(original, STDERR_FILENO);
  close(original);
  close(ends[1]);
  GString *text = g_string_new(NULL);
  for (char byte; read(ends[0], &byte, 1) == 1;)
    g_string_append_c(text, byte);
  close(ends[0]);
  return g_string_free(text, false);
}

static void test_terminal(void) {
  int ends[2];
  CU_ASSERT_EQUAL_FATAL(openpty(&ends[0], &ends[1], NULL, NULL, NULL), 0);
  g_autofree char *text = output_of_step(ends);
  CU_ASSERT(g_str_has_prefix(text, "\r\033[Kwaiting: 0 of 2\r\033[K"));
  CU_ASSERT(g_str_has_suffix(text, "\r\033[Kwaiting: 2 of 2\r\033[K"));
  CU_ASSERT_PTR_NULL(strstr(text, "inner"));
  CU_ASSERT_PTR_NOT_NULL(strstr(text, "\033[Kstructcov: a message"));
}

static void test_pipe(void) {
  int ends[2];
  CU_ASSERT_EQUAL_FATAL(pipe(ends), 0);
  g_autofree char *text = output_of_step(ends);
  CU_ASSERT_STRING_EQUAL(text, "structcov: a message\nstructcov: a message\n");
}

const CU_TestInfo unit_tests[] = {UNIT_TEST(test_terminal), UNIT_TEST(test_pipe),
                                  CU_TEST_INFO_NULL};
