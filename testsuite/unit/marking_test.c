/* What the parser marks in rare C, in C that only later compilers know, and in wrong C.

   Names are single letters, of which T is a type and m a bit-field. `$` begins and ends a system
   macro's text. A pragma begins with #pragma or #omp, and ends with #end. */
#include <string.h>

#include "model/syntax/marking.h"
#include "testsuite/unit/harness.h"

static enum token_kind kind_of(const char *text) {
  if (text[0] == '#')
    return text[1] == 'p' ? TOKEN_PRAGMA : text[1] == 'o' ? TOKEN_OPENMP_PRAGMA : TOKEN_PRAGMA_END;
  if (g_ascii_isdigit(text[0]) || text[0] == '"')
    return text[0] == '"' ? TOKEN_STRING : TOKEN_CONSTANT;
  if (g_ascii_isalpha(text[0]) || text[0] == '_')
    return token_kind_of_word(text, text[1] && !g_str_has_prefix(text, "__assert"));
  return token_kind_of_punctuator(text);
}

static GArray *tokens_of(const char *source) {
  GArray *tokens = g_array_new(false, false, sizeof(struct token));
  g_auto(GStrv) parts = g_regex_split_simple("(#?\\w+|&&|\\|\\||\\+[+=]|\"\"|\\S)", source, 0, 0);
  bool is_system = false;
  for (char **part = parts; part[0] && part[1]; part += 2) {
    const char *text = g_intern_string(part[1]);
    is_system ^= text[0] == '$';
    struct token token = {kind_of(text),
                          text,
                          .unexpanded = is_system ? "SYSTEM" : NULL,
                          .is_system = is_system,
                          .is_typedef = g_str_equal(text, "T"),
                          .is_bit_field = g_str_equal(text, "m")};
    if (text[0] != '$')
      g_array_append_val(tokens, token);
  }
  return g_array_append_val(tokens, ((struct token){.kind = TOKEN_END, .text = ""}));
}

/* A mark is a letter, in the order of enum mark_kind. A decision's has the value that is predicted.
 */
static void append_piece(GString *text, struct piece piece, const GArray *tokens,
                         const GArray *marks) {
  if (piece.kind == PIECE_TOKEN) {
    g_string_append(text, g_array_index(tokens, struct token, piece.token).text);
    return;
  }
  if (piece.kind != PIECE_MARKER) {
    g_string_append_c(text, "(){},;"[piece.kind - PIECE_OPEN_PAREN]);
    return;
  }
  const struct mark *mark = &g_array_index(marks, struct mark, piece.mark);
  char letter = "SRWCBDKLFAE"[mark->kind];
  g_string_append_c(text, mark->index == NONE ? g_ascii_tolower(letter) : letter);
  if (mark->kind == MARK_DECISION && mark->conditions->expected >= 0)
    g_string_append_printf(text, "%d", mark->conditions->expected);
  g_string_append_c(text, '(');
}

/* Returns the marked text without spaces or plain closing braces' marks, and then a ? for each
   statement that is unmeasured; or "opaque". */
static GString *marked(const char *source, struct fingerprint *fingerprint) {
  g_autoptr(GArray) tokens = tokens_of(source);
  g_autoptr(GArray) marks = g_array_new(false, false, sizeof(struct mark));
  g_autoptr(GPtrArray) bodies = g_ptr_array_new();
  g_autoptr(GPtrArray) parameters = g_ptr_array_new();
  struct unit *unit = unit_new();
  g_autoptr(GArray) pieces = mark_function(
      &(struct marking){unit->strings, marks, bodies, false, NULL},
      &(struct function_text){"f", "", {0}, (void *)tokens->data, tokens->len, parameters});
  GString *text = g_string_new(NULL);
  for (unsigned p = 0; p < pieces->len; p++)
    append_piece(text, g_array_index(pieces, struct piece, p), tokens, marks);
  g_string_replace(text, "(,", "(", 0);
  g_string_replace(text, "B();", "", 0);

  unit->functions = g_new0(struct function, bodies->len);
  for (; unit->function_count < bodies->len; unit->function_count++)
    unit->functions[unit->function_count] = body_finish(bodies->pdata[unit->function_count]);
  for (uint32_t s = 0; s < unit->functions->statement_count; s++)
    g_string_append(text, unit->functions->statements[s].began == FACT_UNMEASURED ? "?" : "");
  if (unit->functions->is_opaque)
    g_string_assign(text, "opaque");
  *fingerprint = unit->functions->fingerprint;
  for (unsigned m = 0; m < marks->len; m++)
    g_free(g_array_index(marks, struct mark, m).conditions);
  unit_free(unit);
  return text;
}

/* A `wanted` of NULL is the source without a mark. */
static void check(const char *source, const char *wanted) {
  g_autoptr(GString) found = marked(source, &(struct fingerprint){0});
  g_autoptr(GString) bare = g_string_new(wanted ? wanted : source);
  g_string_replace(bare, " ", "", 0);
  g_string_replace(bare, "$", "", 0);
  if (!g_string_equal(found, bare))
    g_printerr("%s gave %s\n", source, found->str);
  CU_ASSERT(g_string_equal(found, bare));
}

static void test_statements(void) {
  check("{ if (a); }", "{ S(); if (D((a))); }");
  check("{ if (int a = b; a); }", "{ S(); if (int a = b; D((a))); }");
  check("{ if (a) x: #pragma #end b; }", "{ S(); if (D((a))) { x: #pragma #end S(); b; } }");
  check("{ x: __attribute__((a)); T: a; }", "{ x: __attribute__((a)); T: S(); a; }");
  check("{ asm volatile(: \"\"(a), \"\"(a && b)); }",
        "{ S(); asm volatile(: \"\"(a), \"\"(D((a), (b)))); }");
  check("{ sizeof({ #omp atomic #end a++; switch (a) { case 1: return; } }); }",
        "{ S(); sizeof({ #omp atomic #end a++; switch (a) { case 1: return; } }); }");
}

static void test_no_mark_parts_a_loop_from_its_name(void) {
  check("{ x: for (;;) break; }", "{ x: S(); for (;;) { S(); break; } }");
  check("{ x: for (;;) break x; }", "{ S(); x: for (;;) { S(); break x; } }");
  check("{ x: while (a) continue x; }", "{ S(); x: while (D((a))) { S(); continue x; } }");
  check("{ x: do break x; while (a); }", "{ S(); x: do { S(); break x; } while (D((a))); }");
  check("{ if (a) x: switch (a) break x; }",
        "{ S(); if (D((a))) { W(); x: switch (a) { S(); break x; } } }");
  check("{ x: for (;;) { break x; goto x; } }", "opaque");
}

static void test_pragmas(void) {
  check("{ #pragma #end #pragma #end #omp #end int a; #omp #end x: ; #omp #end }", NULL);
  check("{ #omp #end #omp #end a; }", "{ #omp #end #omp #end { S(); a; } }");
  check("{ #omp #end #omp atomic #end a++; }", "{ #omp #end { S(); #omp atomic #end a++; } }");
  check("{ #omp atomic #end { a; } }", "{ #omp atomic #end { a; } } ?");
  check("{ #omp inclusive #end a; }", "{ #omp inclusive #end { S(); a; } }");
  check("{ #omp sections #end { #omp #end a; } }",
        "{ #omp sections #end { #omp #end { S(); a; } } }");
  check("{ #omp for collapse #end for (; a;) { for (;;) $for (;;);$ } }",
        "{ S(); #omp for collapse #end for (; a;) { for (;;) for (;;); } } ?");
}

static void test_system_macros(void) {
  check("{ a $&&$ b; a $?:$ b; }", "{ S(); a && b; S(); a ?: b; }");
  check("{ a $&&$ (b || c); }", "{ S(); D((a), (b), (c)); }");
  check("{ $if ($a && b$) return;$ }", "{ if (D((a), (b))) { r(); return; } }");
}

static void test_asserts(void) {
  check("{ $(($a && b$) ? 0 : __assert_func())$; }",
        "{ S(); (A(), (a && b) ? 0 : __assert_func(), E()); }");
  check("{ $(($a && b$) || (__assert_fail(), 0))$; }",
        "{ S(); (A(), (a && b) || (__assert_fail(), 0), E()); }");
  check("{ $__assert_fail()$; $__assert_fail()$; }",
        "{ S(); __assert_fail(); S(); __assert_fail(); }");
  check("${ __assert_fail(); }$", "{ __assert_fail(); b(); }");
}

static void test_expressions(void) {
  check("{ _Generic(a); (static int){a && b}; }",
        "{ S(); _Generic(a); S(); (static int){a && b}; }");
  check("{ a.m || __builtin_offsetof(a, b); }", "{ S(); D((a.m), (__builtin_offsetof(a, b))); }");
  check("{ (a && b) ?: c; }", "{ S(); (D((a), (b))) ? K() : L((c)); }");
}

static void test_an_expectation_is_dropped_only_if_its_hint_has_no_effect(void) {
  check("{ if (__builtin_expect(a, (0))); }", "{ S(); if (D0((a))); }");
  check("{ if (__builtin_expect(a, -(b))); }", "{ S(); if (D((a))); }");
  check("{ if (__builtin_expect(a)); }", "{ S(); if (D((__builtin_expect(a)))); }");
  check("{ __builtin_expect(a && b, 1); }", "{ S(); __builtin_expect(D((a), (b)), 1); }");
  check("{ __builtin_expect(a, 1) ?: c; }", "{ S(); D((__builtin_expect(a, 1))) ? K() : L((c)); }");
  static const char *const hints[] = {"b++",      "b = 1",    "b += 1", "({})", "b $&&$ c",
                                      "b $||$ c", "b $?:$ c", "f()",    "(f)()"};
  for (size_t h = 0; h < G_N_ELEMENTS(hints); h++) {
    g_autofree char *source = g_strdup_printf("{ if (__builtin_expect(a, %s)); }", hints[h]);
    g_autofree char *wanted =
        g_strdup_printf("{ S(); if (D((__builtin_expect(a, %s)))); }", hints[h]);
    check(source, wanted);
  }
}

static void test_declarations(void) {
  check("{ enum : int { a }; __attribute__ int (*b)(), c asm(\"\"), d[static 1]; }", NULL);
  check("{ [[a]] int b = 1; __extension__ int c = 1; }",
        "{ S(); [[a]] int b = 1; S(); __extension__ int c = 1; }");
  check("{ int a[] = {x: 1, .y = b, c,}; }", "{ S(); int a[] = {x: 1, .y = b, c,}; }");
  check("{ int f(); int g(a) int a; { a; } }", "{ int f(); int g(a) int a; { S(); a; } }");
  /* Only where T is declared anew is T * a a product. */
  check("{ _Atomic T *_Atomic b; T * a; }", NULL);
  check("{ _Atomic(int) T; T * a; }", "{ _Atomic(int) T; S(); T * a; }");
  check("{ typeof(b) T; T * a; }", "{ typeof(b) T; S(); T * a; }");
}

static void test_wrong_text_is_opaque(void) {
  static const char *const sources[] = {"{ } }",
                                        "{ #end }",
                                        "{ #pragma a }",
                                        "{ #omp sections #end a; }",
                                        "{ if (a) int b; }",
                                        "{ x: for (;;) break y; }",
                                        "{ asm(()); }",
                                        "{ _Generic a; }",
                                        "{ __builtin_expect(, 1); }",
                                        "{ a.1; }",
                                        "{ __builtin_offsetof; }",
                                        "{ int 1; }",
                                        "{ _Static_assert(1) }",
                                        "{ int f() int 1; }"};
  for (size_t s = 0; s < G_N_ELEMENTS(sources); s++)
    check(sources[s], "opaque");
}

static bool have_one_fingerprint(const char *first, const char *second) {
  struct fingerprint a, b;
  g_string_free(marked(first, &a), true);
  g_string_free(marked(second, &b), true);
  return memcmp(&a, &b, sizeof a) == 0;
}

static void test_a_fingerprint_leaves_system_macros_unexpanded(void) {
  CU_ASSERT(have_one_fingerprint("{ $a$; }", "{ $b + c$; }"));
  CU_ASSERT_FALSE(have_one_fingerprint("{ a; }", "{ b; }"));
}

const CU_TestInfo unit_tests[] = {
    UNIT_TEST(test_statements),
    UNIT_TEST(test_no_mark_parts_a_loop_from_its_name),
    UNIT_TEST(test_pragmas),
    UNIT_TEST(test_system_macros),
    UNIT_TEST(test_asserts),
    UNIT_TEST(test_expressions),
    UNIT_TEST(test_an_expectation_is_dropped_only_if_its_hint_has_no_effect),
    UNIT_TEST(test_declarations),
    UNIT_TEST(test_wrong_text_is_opaque),
    UNIT_TEST(test_a_fingerprint_leaves_system_macros_unexpanded),
    CU_TEST_INFO_NULL};
