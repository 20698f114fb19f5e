/* Counts the names that matched nothing, and shows the first few of each kind. */
#include "report/requirements/warnings.h"

#include "model/printable.h"
#include "report/requirements/requirements.h"
#include "report/runs/junit.h"

#define NAMES_SHOWN 10

/* Empties the list. */
static void append_names(GString *text, const char *prefix, const char *kind, GPtrArray *names) {
  if (names->len == 0)
    return;
  g_string_append_printf(text, "%s%s (%u):", prefix, kind, names->len);
  for (unsigned n = 0; n < MIN(names->len, NAMES_SHOWN); n++) {
    g_autofree char *name = printable(names->pdata[n]);
    g_string_append_printf(text, "%s \"%s\"", n > 0 ? "," : "", name);
  }
  g_string_append(text, names->len > NAMES_SHOWN ? " and more; the evidence lists all\n" : "\n");
  g_ptr_array_set_size(names, 0);
}

void append_unmatched_names(GString *text, const struct project *project, const char *prefix) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  const GArray *cases = project->junit->cases;
  for (unsigned c = 0; c < cases->len; c++) {
    const struct junit_case *test = &g_array_index(cases, struct junit_case, c);
    if (!test->has_run && test->result != CASE_SKIPPED)
      g_ptr_array_add(names, (void *)test->name);
  }
  append_names(text, prefix, "JUnit cases that match no run", names);

  for (unsigned w = 0; cases->len > 0 && w < project->witnesses->len; w++) {
    const struct attempt *attempt = project->witnesses->pdata[w];
    if (attempt->verdict == VERDICT_NONE)
      g_ptr_array_add(names, (void *)(attempt->test[0] != '\0' ? attempt->test : "(unnamed)"));
  }
  append_names(text, prefix, "runs that match no JUnit case, and count without a verdict", names);

  const GPtrArray *requirements = project->requirements->list;
  for (unsigned r = 0; r < requirements->len; r++) {
    const GArray *tests = ((const struct requirement *)requirements->pdata[r])->tests;
    for (unsigned t = 0; t < tests->len; t++)
      if (g_array_index(tests, struct test_link, t).verification == VERIFICATION_NOT_RUN)
        g_ptr_array_add(names, g_array_index(tests, struct test_link, t).test);
  }
  append_names(text, prefix, "tests that a requirement names, but that did not run", names);
}
