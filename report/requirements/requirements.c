/* Reads tables of requirements, and finds the runs of the tests that they name. */
#include "report/requirements/requirements.h"

#include <string.h>

#include "report/requirements/table.h"

/* Earlier headings are preferred: a sheet may number its rows under "ID", and have the wording
   under "Requirement". */
static const char *const id_headings[] = {"requirement id", "req id",       "id",
                                          "identifier",     "key",          "req",
                                          "requirement",    "requirements", NULL};
static const char *const text_headings[] = {
    "description", "text", "requirement text", "requirement", "summary", "title", NULL};
static const char *const test_headings[] = {
    "test",    "tests",    "test case",    "test cases",  "test name", "test names",
    "test id", "test ids", "test case id", "verified by", NULL};

struct loading {
  struct requirements *requirements;
  GHashTable *by_id;          /* folded */
  GHashTable *verifications;  /* by the name of each test that has a run */
  GHashTable *tests_by_alias; /* folded name or last part -> GPtrArray of names */
  GHashTable *links;          /* "ID\nTEST" */
};

static int find_column(char *const *header, const char *const *headings, int except) {
  for (; *headings; headings++)
    for (int c = 0; header[c]; c++)
      if (c != except && table_headings_match(header[c], *headings))
        return c;
  return -1;
}

/* There may be several such columns, as "Test 1" and "Test 2". */
static bool is_test_heading(const char *heading) {
  g_autofree char *unnumbered = g_strdelimit(g_strdup(heading), G_CSET_DIGITS, ' ');
  return find_column((char *[]){unnumbered, NULL}, test_headings, -1) == 0;
}

static bool is_header(char *const *cells, [[maybe_unused]] const void *data) {
  for (unsigned c = 0; cells[c]; c++)
    if (is_test_heading(cells[c]))
      return find_column(cells, id_headings, -1) >= 0;
  return false;
}

static bool is_generated(const char *test) { return g_str_has_prefix(test, GENERATED_TEST_PREFIX); }

static GHashTable *list_table_new(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
}

static GPtrArray *list_under(GHashTable *table, const char *key) {
  GPtrArray *list = g_hash_table_lookup(table, key);
  if (!list)
    g_hash_table_insert(table, g_strdup(key), list = g_ptr_array_new());
  return list;
}

static void add_alias(struct loading *loading, const char *alias, const char *test) {
  g_autofree char *key = table_fold_name(alias);
  g_ptr_array_add(list_under(loading->tests_by_alias, key), (void *)test);
}

static enum verification verification_of(const struct attempt *attempt) {
  if (attempt->standing == ATTEMPT_FAILED)
    return attempt->verdict == VERDICT_NONE ? VERIFICATION_NOT_RUN : VERIFICATION_FAILED;
  if (is_generated(attempt->test))
    return VERIFICATION_GENERATED;
  return attempt->verdict == VERDICT_PASSED ? VERIFICATION_PASSED : VERIFICATION_NO_VERDICT;
}

static void index_tests(struct loading *loading, const GPtrArray *attempts) {
  for (unsigned a = 0; a < attempts->len; a++) {
    const struct attempt *attempt = attempts->pdata[a];
    if (attempt->standing != ATTEMPT_COUNTS && attempt->standing != ATTEMPT_FAILED)
      continue;
    void *known = g_hash_table_lookup(loading->verifications, attempt->test);
    unsigned worst = MAX(GPOINTER_TO_UINT(known), verification_of(attempt));
    if (!g_hash_table_insert(loading->verifications, (void *)attempt->test,
                             GUINT_TO_POINTER(worst)))
      continue;
    add_alias(loading, attempt->test, attempt->test);
    const char *slash = strrchr(attempt->test, '/');
    if (slash && !is_generated(attempt->test))
      add_alias(loading, slash + 1, attempt->test);
  }
}

static const GPtrArray *tests_like(const struct loading *loading, const char *written) {
  g_autofree char *key = table_fold_name(written);
  return g_hash_table_lookup(loading->tests_by_alias, key);
}

static bool link_test(struct loading *loading, struct requirement *requirement, const char *test,
                      GError **error) {
  const GPtrArray *alike =
      g_hash_table_contains(loading->verifications, test) ? NULL : tests_like(loading, test);
  if (alike && alike->len > 1)
    return fail(error, "\"%s\" could be the test \"%s\" or \"%s\"; write its whole name", test,
                (const char *)alike->pdata[0], (const char *)alike->pdata[1]);
  test = alike ? alike->pdata[0] : test;
  if (!g_hash_table_add(loading->links, g_strjoin("\n", requirement->id, test, NULL)))
    return true;
  g_ptr_array_add(list_under(loading->requirements->of_test, test), requirement);

  struct test_link link = {g_strdup(test), VERIFICATION_NOT_RUN};
  void *known;
  if (g_hash_table_lookup_extended(loading->verifications, test, NULL, &known))
    link.verification = GPOINTER_TO_UINT(known);
  if (requirement->tests->len == 0 || link.verification > requirement->verification)
    requirement->verification = link.verification;
  g_array_append_val(requirement->tests, link);
  return true;
}

/* A name may hold separators and spaces, so text is divided only if it is no test's name. */
static GStrv divide_names(const struct loading *loading, const char *text) {
  if (tests_like(loading, text))
    return NULL;
  g_auto(GStrv) items = table_split_cell(text);
  if (g_strv_length(items) != 1 || !g_str_equal(items[0], text))
    return g_steal_pointer(&items);
  g_auto(GStrv) words = g_strsplit(text, " ", -1);
  for (unsigned w = 0; words[w]; w++)
    if (words[w][0] != '\0' && !tests_like(loading, words[w]))
      return NULL;
  return g_steal_pointer(&words);
}

static bool link_tests(struct loading *loading, struct requirement *requirement, const char *text,
                       GError **error) {
  if (text[0] == '\0')
    return true;
  g_auto(GStrv) parts = divide_names(loading, text);
  if (!parts)
    return link_test(loading, requirement, text, error);
  for (unsigned p = 0; parts[p]; p++)
    if (!link_tests(loading, requirement, parts[p], error))
      return false;
  return true;
}

static void clear_link(void *link) { g_free(((struct test_link *)link)->test); }

static struct requirement *requirement_with_id(struct loading *loading, const char *id) {
  g_autofree char *key = table_fold_name(id);
  struct requirement *requirement = g_hash_table_lookup(loading->by_id, key);
  if (requirement)
    return requirement;
  requirement = g_new(struct requirement, 1);
  *requirement =
      (struct requirement){g_strdup(id), NULL, g_array_new(false, false, sizeof(struct test_link)),
                           VERIFICATION_NO_TEST};
  g_array_set_clear_func(requirement->tests, clear_link);
  g_hash_table_insert(loading->by_id, g_steal_pointer(&key), requirement);
  g_ptr_array_add(loading->requirements->list, requirement);
  return requirement;
}

struct columns {
  int id, text;
  GArray *tests; /* unsigned */
};

static bool add_row(struct loading *loading, const struct columns *columns, char *const *cells,
                    GError **error) {
  const char *id = cells[columns->id];
  struct requirement *requirement = id[0] != '\0' ? requirement_with_id(loading, id) : NULL;
  const char *text = columns->text >= 0 ? cells[columns->text] : "";
  if (requirement && text[0] != '\0') {
    if (requirement->text && !g_str_equal(requirement->text, text))
      return fail(error, "%s has another text in an earlier row; give each requirement its own ID",
                  id);
    if (!requirement->text)
      requirement->text = g_strdup(text);
  }
  for (unsigned t = 0; t < columns->tests->len; t++) {
    const char *tests = cells[g_array_index(columns->tests, unsigned, t)];
    if (!requirement && tests[0] != '\0')
      return fail(error, "\"%s\" has no requirement; fill in the ID, also under a merged cell",
                  tests);
    if (requirement && !link_tests(loading, requirement, tests, error))
      return false;
  }
  return true;
}

static bool add_table(struct loading *loading, const char *path, GError **error) {
  static const struct table_layout layout = {
      .is_header = is_header,
      .header_description = "the headings \"Requirement\" (or \"ID\") and \"Tests\"; add them"};
  g_autoptr(Table) table = table_read(path, &layout, error);
  if (!table)
    return false;
  if (table->rows->len == 0)
    return fail(error, "%s has no requirement below its header", path);
  g_autoptr(GArray) tests = g_array_new(false, false, sizeof(unsigned));
  for (unsigned c = 0; table->header[c]; c++)
    if (is_test_heading(table->header[c]))
      g_array_append_val(tests, c);
  int id = find_column(table->header, id_headings, -1);
  struct columns columns = {id, find_column(table->header, text_headings, id), tests};
  for (unsigned r = 0; r < table->rows->len; r++) {
    const struct table_row *row = &g_array_index(table->rows, struct table_row, r);
    if (!add_row(loading, &columns, row->cells, error)) {
      g_prefix_error(error, "%s:%u: ", path, row->line);
      return false;
    }
  }
  return true;
}

static void free_requirement(void *data) {
  struct requirement *requirement = data;
  g_free(requirement->id);
  g_free(requirement->text);
  g_array_unref(requirement->tests);
  g_free(requirement);
}

struct requirements *requirements_load(char *const *paths, const struct runs *runs,
                                       GError **error) {
  struct requirements *requirements = g_new(struct requirements, 1);
  *requirements = (struct requirements){
      g_strdupv((GStrv)paths), g_ptr_array_new_with_free_func(free_requirement), list_table_new()};
  g_autoptr(GHashTable) by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) verifications = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) tests_by_alias = list_table_new();
  g_autoptr(GHashTable) links = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  struct loading loading = {requirements, by_id, verifications, tests_by_alias, links};
  if (paths)
    index_tests(&loading, runs_attempts(runs));
  for (; paths && *paths; paths++) {
    if (!add_table(&loading, *paths, error)) {
      requirements_free(requirements);
      return NULL;
    }
  }
  return requirements;
}

void requirements_free(struct requirements *requirements) {
  g_hash_table_unref(requirements->of_test);
  g_ptr_array_unref(requirements->list);
  g_strfreev(requirements->paths);
  g_free(requirements);
}

enum test_basis basis_of_test(const struct requirements *requirements, const char *test) {
  if (is_generated(test))
    return BASIS_GENERATED;
  return g_hash_table_contains(requirements->of_test, test) ? BASIS_REQUIREMENT : BASIS_NONE;
}

const char *basis_name(enum test_basis basis) {
  static const char *const names[] = {"requirement", "none", "generated"};
  return names[basis];
}

const char *verification_name(enum verification verification) {
  static const char *const names[] = {"passed",  "no-verdict", "generated",
                                      "not-run", "failed",     "no-test"};
  return names[verification];
}
