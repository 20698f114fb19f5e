/* Parses each rule's condition for each function of a unit. */
#include "testsuite/fuzz/conditions.h"

#include "model/assumption.h"
#include "model/integrity.h"
#include "report/status.h"

static bool suits_a_function(const struct program *program, const char *text, GError **error) {
  for (uint32_t f = 0; f < program->functions_count; f++) {
    g_clear_error(error);
    struct assumption *assumption = assumption_parse(program, f, text, error);
    assumption_free(assumption);
    if (!*error)
      return true;
  }
  return false;
}

int command_conditions([[maybe_unused]] int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  struct program *program = program_read(argv[2], &error);
  g_assert_no_error(error);
  g_autoptr(GArray) rules = integrity_rules_read(argv[1], &error);
  for (unsigned r = 0; !error && r < rules->len; r++)
    suits_a_function(program, g_array_index(rules, struct integrity_rule, r).condition, &error);
  program_free(program);
  return error ? print_error(error) : STATUS_SUCCESS;
}
