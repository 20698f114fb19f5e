/* How `check --diff` splits C that it cannot preprocess, and which names each item gives and uses.
 */
#include "report/gate/items.h"
#include "testsuite/unit/harness.h"

static void append_names(GString *text, const GPtrArray *names) {
  for (unsigned n = 0; n < names->len; n++)
    g_string_append_printf(text, " %s", (const char *)names->pdata[n]);
}

/* Each item as the letter of its kind, then the names that it declares and those that it pastes. */
static void check_items(const char *source, const char *wanted) {
  g_autoptr(GPtrArray) items = items_of(source);
  g_autoptr(GString) found = g_string_new(NULL);
  for (unsigned i = 0; i < items->len; i++) {
    const struct item *item = items->pdata[i];
    g_string_append_printf(found, "%s%c", i ? ", " : "", "DFM#"[item->kind]);
    append_names(found, item->declared);
    append_names(found, item->pasted);
  }
  g_assert_cmpstr(found->str, ==, wanted);
  CU_PASS();
}

static void check_tokens(const char *source, const char *wanted) {
  g_autoptr(GPtrArray) items = items_of(source);
  CU_ASSERT_EQUAL_FATAL(items->len, 1);
  g_assert_cmpstr(g_strchomp(((struct item *)items->pdata[0])->tokens->str), ==, wanted);
}

static void test_tokens(void) {
  check_tokens("\xEF\xBB\xBF"
               "a$é/b->c-d>e",
               "a$é / b -> c - d > e");
  check_tokens("a \\\n b \\ c // d \\\n e", "a b \\ c");
  check_tokens("a /* * b */ c /* d", "a c");
  check_tokens("\"a\\\" b\" 'c\nd \"e\\", "\"a\\\" b\" 'c d \"e\\");
  check_tokens("1'000 * LIMIT + u'a'", "1'000 * LIMIT + u 'a'");
  check_tokens("case 1' ': x", "case 1 ' ' : x");
}

static void test_declared_names(void) {
  check_items("int a __attribute__((weak)), b PLACED = 1;", "D a b PLACED");
  check_items("T __far c; typedef T U V; extern T W x;", "D c, D V, D x");
  check_items("T (*const p)(int *q, int r, int (*s)(void));", "D p");
  check_items("enum e { A = (1, B), C = D };", "D e A C");
  check_items("int last", "D");
}

static void test_c23(void) {
  check_items("enum e : unsigned char { A }; enum f : typeof(A) { B } v;", "D e A, D f B v");
  check_items("struct [[gnu::aligned(8)]] s { int m : 1; } v;", "D s v");
  check_items("alignas(8) static _BitInt(7) n; static_assert(n);", "D n, D");
  check_items("int *restrict p; [[nodiscard(\"\")]] typeof_unqual(p) f(void) {}", "D p, F");
}

static void test_braces(void) {
  check_items("struct __attribute__((packed)) s { int m; } v;", "D s v");
  check_items("int a[] = (int[]){1}, b; int f(void) { if (a) {} }", "D a b, F");
  check_items("extern \"C\" {\nint f(void) {}\n}\nint g;", "D, F, D, D g");
}

static void test_directives(void) {
  check_items("#endif\n#undef A", "M A");
  check_items("#define A B ## C", "M A BC");
  check_items("#define A(x, ...) x ## _ ## __VA_ARGS__ y ## z", "M A *_* yz");
  check_items("#define A (b ## c", "M A **");
  check_items("#define A ( ## c", "M A (*");
}

const CU_TestInfo unit_tests[] = {UNIT_TEST(test_tokens),     UNIT_TEST(test_declared_names),
                                  UNIT_TEST(test_c23),        UNIT_TEST(test_braces),
                                  UNIT_TEST(test_directives), CU_TEST_INFO_NULL};
