/* The file of justifications: what is refused, and that a failed edit leaves it as it was. */
#include <errno.h>
#include <string.h>
#include <sys/file.h>

#include "report/justify/entries.h"
#include "testsuite/unit/harness.h"

#define FIELDS "category = analysis # why\nreason = two  words\nauthor = a\nfingerprint = 0\n"
#define GOOD "[a.c:f@function]\n" FIELDS

/* Takes the place of the C library's, as a file system without locks. */
static bool has_locks = true;
int flock([[maybe_unused]] int fd, [[maybe_unused]] int operation) {
  errno = ENOLCK;
  return has_locks ? 0 : -1;
}

static GPtrArray *entries_of(const char *text, GError **error) {
  CU_ASSERT(g_file_set_contents("file", text, -1, NULL));
  GPtrArray *entries = g_ptr_array_new_with_free_func(justification_free);
  entries_read("file", entries, error);
  return entries;
}

static void test_mistakes_are_named(void) {
  static const char *const mistakes[][2] = {
      {"edition = 1\n", "file:1: this structcov reads only"},
      {"[a.c:f]\n" FIELDS, "file:1: [a.c:f] is not"},
      {"[a.c:f@all]\n" FIELDS, "file:1: unknown rule 'all'"},
      {"[a.c:f@mcdc.0]\ncriterion = mcdc\n", "file:2: a criterion limits a rule"}};
  for (size_t m = 0; m < G_N_ELEMENTS(mistakes); m++) {
    g_autoptr(GError) error = NULL;
    g_ptr_array_unref(entries_of(mistakes[m][0], &error));
    CU_ASSERT(error && g_str_has_prefix(error->message, mistakes[m][1]));
  }
}

static void test_values_are_tidied_and_comments_kept(void) {
  g_autoptr(GPtrArray) entries = entries_of(GOOD, NULL);
  CU_ASSERT(entries_edit("copy", entries, NULL, NULL));
  g_autofree char *text = NULL;
  CU_ASSERT_FATAL(g_file_get_contents("copy", &text, NULL, NULL));
  CU_ASSERT(g_str_has_suffix(text, "# why\n[a.c:f@function]\ncategory = analysis\n"
                                   "reason = two words\nauthor = a\nfingerprint = 0\n"));
}

static void check_refused(const char *path, const GPtrArray *added, const char *text,
                          const char *message) {
  CU_ASSERT(g_file_set_contents("file", text, -1, NULL));
  g_autoptr(GError) error = NULL;
  CU_ASSERT(!entries_edit(path, added, NULL, &error) && strstr(error->message, message));
  g_autofree char *after = NULL;
  CU_ASSERT(g_file_get_contents("file", &after, NULL, NULL) && g_str_equal(after, text));
}

static void test_a_failed_edit_changes_nothing(void) {
  g_autoptr(GPtrArray) entries = entries_of(GOOD, NULL);
  check_refused("file", entries, "<<<<<<< ours\n", "merge conflict");
  check_refused("missing/file", entries, GOOD, "cannot lock missing");
  has_locks = false;
  check_refused("file", entries, GOOD, "cannot lock .");
  has_locks = true;
  g_clear_pointer(&((struct justification *)entries->pdata[0])->author, g_free);
  check_refused("file", entries, GOOD, "has no author");
}

const CU_TestInfo unit_tests[] = {UNIT_TEST(test_mistakes_are_named),
                                  UNIT_TEST(test_values_are_tidied_and_comments_kept),
                                  UNIT_TEST(test_a_failed_edit_changes_nothing), CU_TEST_INFO_NULL};
