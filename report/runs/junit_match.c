/* Finds the JUnit cases of each run. Tools divide a test's name in their own ways:

             the run                          classname          name
     CTest   skids                            skids              skids
     Meson   skids                            demo               demo:unit / skids
     CUnit   brake/skids                      .brake             skids       (suite "brake")
     Unity   test/test_brake.c/skids          test_brake         skids
     pytest  tests/test_brake.py::skids       tests.test_brake   skids

   So names are compared with a dot for each divider, and without the suffix of a source file. */
#include "report/runs/junit.h"

#include <string.h>

#include "report/patterns.h"

/* Each table maps a name to a GPtrArray of struct junit_case *. */
struct case_index {
  GHashTable *by_name, *by_qualified_name;
};

static char *dotted(const char *name) {
  g_auto(GStrv) parts = pattern_split("\\.c/|\\.py::|::|/", name);
  return g_strjoinv(".", parts);
}

static void add_key(GHashTable *table, const char *key, struct junit_case *added) {
  GPtrArray *cases = g_hash_table_lookup(table, key);
  if (!cases)
    g_hash_table_insert(table, g_strdup(key), cases = g_ptr_array_new());
  g_ptr_array_add(cases, added);
}

/* A suite's name is copied for each case, so it is cut where no run's name could reach. */
static void add_qualified_key(GHashTable *table, const char *qualifier, struct junit_case *added) {
  g_autofree char *name = g_strdup_printf("%.4096s/%s", qualifier, added->name);
  g_autofree char *key = dotted(name);
  if (qualifier[0] != '\0')
    add_key(table, key, added);
}

/* Meson writes "PROJECT:SUITE / NAME", or in later versions "SUITE - PROJECT:NAME". */
static const char *name_in_meson(const struct junit_case *test) {
  const char *slash = strstr(test->name, " / ");
  if (slash)
    return slash + strlen(" / ");
  g_autofree char *project = g_strconcat(test->class_name, ":", NULL);
  const char *dash = strstr(test->name, " - ");
  const char *rest =
      dash && !g_str_has_prefix(test->name, project) ? dash + strlen(" - ") : test->name;
  return g_str_has_prefix(rest, project) ? rest + strlen(project) : NULL;
}

static void index_case(const struct case_index *index, struct junit_case *added) {
  add_key(index->by_name, added->name, added);
  const char *short_name = name_in_meson(added);
  if (short_name)
    add_key(index->by_name, short_name, added);
  add_qualified_key(index->by_qualified_name, added->class_name, added);
  add_qualified_key(index->by_qualified_name, added->suite, added);
}

/* A run's name may begin with folders that the case leaves out. */
static const GPtrArray *cases_named(const struct case_index *index, const char *test) {
  const GPtrArray *cases = g_hash_table_lookup(index->by_name, test);
  g_autofree char *key = dotted(test);
  for (const char *at = key; !cases && *at; at++)
    if (at == key || at[-1] == '.')
      cases = g_hash_table_lookup(index->by_qualified_name, at);
  return cases;
}

static const char *keep(struct junit *junit, char *text) {
  const char *kept = g_string_chunk_insert_const(junit->strings, text);
  g_free(text);
  return kept;
}

static void judge_attempt(struct junit *junit, struct attempt *attempt, const GPtrArray *cases) {
  const struct junit_case *worst = cases->pdata[0];
  for (unsigned c = 0; c < cases->len; c++) {
    struct junit_case *test = cases->pdata[c];
    test->has_run = true;
    worst = test->result > worst->result ? test : worst;
  }
  attempt->junit_file = worst->file;
  if (worst->result == CASE_FAILED)
    attempt->verdict = VERDICT_FAILED;
  else if (worst->result == CASE_SKIPPED && attempt->verdict == VERDICT_PASSED)
    attempt->verdict = VERDICT_NONE;
  else if (worst->result == CASE_PASSED && attempt->verdict == VERDICT_NONE)
    attempt->verdict = VERDICT_PASSED;
  if (worst->result != CASE_PASSED)
    attempt->objection =
        keep(junit, g_strdup_printf("%s says that the test %s", worst->file,
                                    worst->result == CASE_FAILED ? "failed" : "was skipped"));
}

static void suspect_unjudged(struct junit *junit, const GPtrArray *attempts,
                             const struct junit_case *failed) {
  const char *objection =
      keep(junit, g_strdup_printf("it has no verdict, and may hold the hits of \"%s\", which "
                                  "failed in %s and matches no run",
                                  failed->name, failed->file));
  for (unsigned a = 0; a < attempts->len; a++) {
    struct attempt *attempt = attempts->pdata[a];
    if (attempt->verdict == VERDICT_NONE && !attempt->objection)
      attempt->objection = objection;
  }
}

static GHashTable *case_table_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
}

void junit_judge(struct junit *junit, struct runs *runs) {
  g_autoptr(GHashTable) by_name = case_table_new();
  g_autoptr(GHashTable) by_qualified_name = case_table_new();
  struct case_index index = {by_name, by_qualified_name};
  for (unsigned c = 0; c < junit->cases->len; c++)
    index_case(&index, &g_array_index(junit->cases, struct junit_case, c));

  const GPtrArray *attempts = runs_attempts(runs);
  for (unsigned a = 0; a < attempts->len && junit->cases->len > 0; a++) {
    struct attempt *attempt = attempts->pdata[a];
    const GPtrArray *cases = attempt->test[0] != '\0' ? cases_named(&index, attempt->test) : NULL;
    if (cases)
      judge_attempt(junit, attempt, cases);
  }
  for (unsigned c = 0; c < junit->cases->len; c++) {
    const struct junit_case *test = &g_array_index(junit->cases, struct junit_case, c);
    if (test->result == CASE_FAILED && !test->has_run) {
      suspect_unjudged(junit, attempts, test);
      return;
    }
  }
}
