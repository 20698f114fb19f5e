/* Proofs and the symbolic search, against what the real instrumented code does. */
#include <stdio.h>
#include <string.h>

#include "assist/program/compile.h"
#include "assist/symbolic/assumption.h"
#include "assist/symbolic/proof.h"
#include "assist/symbolic/search.h"
#include "report/project.h"
#include "testsuite/unit/harness.h"

struct build {
  struct project *project;
  struct program *program;
};

/* Compiles and runs the text in a new folder. */
static struct build build(const char *folder, const char *text) {
  const char *plugin = g_getenv("PLUGIN");
  g_autofree char *load = g_strconcat("-fplugin=", plugin ? plugin : g_getenv("BUILD"),
                                      plugin ? "" : "/structcov.so", NULL);
  g_autofree char *source = g_build_filename(folder, "code.c", NULL);
  g_mkdir_with_parents(folder, 0700);
  g_assert(g_file_set_contents(source, text, -1, NULL));
  const char *commands[][8] = {
      {"gcc", load, "-fplugin-arg-structcov-criteria=all", "-w", "code.c", "-o", "code"},
      {"./code"}};
  g_autoptr(GError) error = NULL;
  for (size_t c = 0; c < G_N_ELEMENTS(commands); c++) {
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (const char **word = commands[c]; *word; word++)
      g_ptr_array_add(words, (char *)*word);
    run_command(words, folder, &error);
    g_assert_no_error(error);
  }
  struct build built = {project_load((char *[]){(char *)folder, NULL}, &error), NULL};
  g_assert_no_error(error);
  built.program = program_of_unit(built.project->origins->pdata[0], &error);
  g_assert_no_error(error);
  return built;
}

static void build_free(struct build built) {
  program_free(built.program);
  project_free(built.project);
}

static const struct source_function *named(struct build built, const char *name) {
  guint f = 0;
  while (strcmp(function_of(project_function(built.project, f))->name, name) != 0)
    f++;
  return project_function(built.project, f);
}

static struct subject subject_of(struct build built, const char *name) {
  const struct function *listed = function_of(named(built, name));
  return (struct subject){built.program, program_find_function(built.program, listed), listed,
                          NULL};
}

static void collect(const struct obligation *obligation, void *list) {
  g_array_append_vals(list, obligation, 1);
}

/* CRITERION_COUNT stands for a wide choice. */
static GArray *obligations_of(struct build built, const char *name, enum criterion criterion) {
  static const enum criterion many[] = {
      CRITERION_EXIT,         CRITERION_STATEMENT,  CRITERION_BRANCH,    CRITERION_NODE,
      CRITERION_EDGE_PAIR,    CRITERION_PRIME_PATH, CRITERION_CONDITION, CRITERION_MCDC,
      CRITERION_MCDC_MASKING, CRITERION_ALL_DEFS,   CRITERION_ALL_USES,  CRITERION_ALL_DU_PATHS};
  g_autoptr(Observation) observation = observe(named(built, name), built.project->hits);
  GArray *list = g_array_new(false, false, sizeof(struct obligation));
  for (size_t c = 0; c < G_N_ELEMENTS(many); c++)
    if (criterion == many[c] || criterion == CRITERION_COUNT)
      obligations_visit(observation, many[c], collect, list);
  return list;
}

/* Expects this many proofs, the last of them with `reason` in its own. */
static void check_proofs(struct build built, const char *name, enum criterion criterion,
                         const char *assumed, unsigned wanted, const char *reason) {
  struct subject subject = subject_of(built, name);
  g_autoptr(GPtrArray) assumptions =
      g_ptr_array_new_with_free_func((GDestroyNotify)assumption_free);
  if (assumed)
    g_ptr_array_add(assumptions, assumption_parse(built.program, subject.function, assumed, NULL));
  subject.assumptions = assumptions;
  struct prover *prover = prover_new(&subject);
  g_autoptr(GArray) list = obligations_of(built, name, criterion);
  g_autoptr(GString) last = g_string_new(NULL);
  unsigned count = 0;
  for (guint o = 0; o < list->len; o++) {
    struct proof *proof = prove_infeasible(prover, &g_array_index(list, struct obligation, o));
    if (proof)
      g_string_assign(last, proof->reason);
    count += proof != NULL;
    proof_free(proof);
  }
  if (count != wanted || !strstr(last->str, reason))
    printf("%s: %u proofs; %s\n", name, count, last->str);
  CU_ASSERT(count == wanted && strstr(last->str, reason));
  prover_free(prover);
}

static struct build build_case(const char *name) {
  g_autofree char *path = g_strdup_printf("%s/testsuite/cases/%s.c", g_getenv("ROOT"), name);
  g_autofree char *text = NULL;
  g_assert(g_file_get_contents(path, &text, NULL, NULL));
  return build(name, text);
}

static void test_textbook_cases(void) {
  struct build built = build_case("redundant_logic");
  check_proofs(built, "act", CRITERION_MCDC, NULL, 1,
               "`mode != 1` (line 4) and `mode == 1` (line 4) that");
  build_free(built);
  built = build_case("average");
  check_proofs(built, "average", CRITERION_ALL_DU_PATHS, NULL, 4, "`count != 0`");
  build_free(built);
}

static void test_what_is_not_modelled_can_happen(void) {
  struct build built =
      build("doubts",
            "#include <setjmp.h>\n"
            "volatile int port; int level; static const char table[] = {1, 2, 4}; jmp_buf back;\n"
            "struct limits { int low : 4, high; }; enum mode { OFF, ON }; enum mode mode;\n"
            "__attribute__((weak)) int hook(void) { return 0; }\n"
            "int twice(void) { return port == 1 && port == 2; }\n"
            "int alias(int *p, int *q) { *p = 1; *q = 2; return *p == 2 ? 1 : 7; }\n"
            "int called(void) { level = 0; return hook() && level; }\n"
            "int wraps(int x) { int y = x + 1; return x > 0 && y < 0; }\n"
            "int state(void) { static int n; return n++ > 5 ? 1 : 7; }\n"
            "int nan_(float x) { return !(x < 1) && !(x >= 1.0); }\n"
            "int again(void) { volatile int v = 0; int n = setjmp(back); return n && !n; }\n"
            "int narrow(float x, double y) { y = x; return x > 2 && y < 1.1; }\n"
            "int look(unsigned i) { return i < 3 && table[i] == 3; }\n"
            "int ranged(struct limits *l) { return l->low > 3 && mode; }\n"
            "int polled(void) { return port > 9 ? 1 : 7; }\n"
            "int dwarfs(double x) { return x < 1 && x > -1 && 1e300 + x > 0; }\n"
            "int cancels(double x) { return x < 0 && 1e300 + x > 0; }\n"
            "int main(void) { return 0; }\n");
  const char *const open[] = {"twice", "alias", "called", "wraps",  "state",
                              "nan_",  "again", "ranged", "cancels"};
  for (size_t f = 0; f < G_N_ELEMENTS(open); f++)
    check_proofs(built, open[f], CRITERION_CONDITION, NULL, 0, "");
  check_proofs(built, "narrow", CRITERION_CONDITION, NULL, 1, "`x > 2`");
  check_proofs(built, "dwarfs", CRITERION_CONDITION, NULL, 1, "`1e300 + x > 0`");
  check_proofs(built, "look", CRITERION_CONDITION, NULL, 1, "`i < 3`");
  check_proofs(built, "ranged", CRITERION_CONDITION, "l->low in -2..3", 3,
               "assuming `l->low in -2..3`");
  check_proofs(built, "ranged", CRITERION_CONDITION, "mode == ON", 1, "assuming");
  check_proofs(built, "ranged", CRITERION_CONDITION, "mode == ON && !mode", 0, "");
  check_proofs(built, "polled", CRITERION_CONDITION, "port < 5", 1, "assuming");
  const char *const wrong[] = {"",      "mode = 1", "l->",          "l->none", "0 < mode < 2",
                               "l > 0", "(mode",    "mode in 2..1", "table[3]"};
  for (size_t w = 0; w < G_N_ELEMENTS(wrong); w++)
    CU_ASSERT_PTR_NULL(
        assumption_parse(built.program, subject_of(built, "ranged").function, wrong[w], NULL));
  build_free(built);
}

/* Appends one of the forms. In it, E is an expression, C a condition, S a statement and V a
 * variable. */
static void grow(GString *text, GRand *random, char kind, int depth) {
  static const char *const variables[] = {"a",  "b",   "x",   "g",        "*p",
                                          "*q", "s.f", "s.h", "t[b & 1]", "t[1]"};
  static const char *const expressions[] = {"V",
                                            "V",
                                            "2",
                                            "0",
                                            "(E + E)",
                                            "(E - 1)",
                                            "(E & 3)",
                                            "(char)(E * 100)",
                                            "(E >> (b & 3))",
                                            "(E % 3)",
                                            "half(E)",
                                            "(E / 2u > 9)",
                                            "(C ? E : E)"};
  static const char *const conditions[] = {"V > 1",    "V == E",   "V < E", "(unsigned)E < 2",
                                           "(C && C)", "(C || C)", "!(C)"};
  static const char *const statements[] = {
      "V = E;",
      "V = E;",
      "bump(&x);",
      "if (C) { S S }",
      "if (C) { S } else { S }",
      "if (C) return E;",
      "for (int i = 0; i < (E & 3); i++) { if (i > 3) break; S }",
      "switch (E) { case 0: S case 2 ... 3: S break; default: S }",
      "do { S } while (++n < 3 && C);"};
  const char *const *forms = kind == 'V' ? variables : kind == 'E' ? expressions : conditions;
  int count = kind == 'V'   ? (int)G_N_ELEMENTS(variables)
              : kind == 'E' ? (int)G_N_ELEMENTS(expressions)
                            : (int)G_N_ELEMENTS(conditions);
  if (kind == 'S') {
    forms = statements;
    count = G_N_ELEMENTS(statements);
  }
  for (const char *c = forms[g_rand_int_range(random, 0, depth > 0 || kind == 'V' ? count : 3)]; *c;
       c++) {
    if (g_ascii_isupper(*c))
      grow(text, random, *c, depth - 1);
    else
      g_string_append_c(text, *c);
    if (*c == ';' || *c == '{')
      g_string_append_c(text, '\n');
  }
}

enum { FUNCTIONS = 12 };

static char *random_functions(guint32 seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  GString *text = g_string_new("int g; static int half(int v) { return v < 0 ? 0 : v / 2; }\n"
                               "static void bump(int *v) { *v ^= 1; g &= 7; }\n");
  for (int f = 0; f < FUNCTIONS; f++) {
    g_string_append_printf(text,
                           "int f%d(signed char a, unsigned char b, int *p, int *q) {\n"
                           "int x = 0, n = 0; short t[2] = {1, a}; struct { int f : 3; unsigned h "
                           ": 2; } s = {a, 1};\n",
                           f);
    for (int s = 0; s < 3; s++)
      grow(text, random, 'S', 2);
    g_string_append(text, "return x; }\n");
  }
  return g_string_free(text, false);
}

struct replay {
  GString *text;
  const char *name;
  guint count;
  bool *expected;
};

static bool add_call(const struct candidate *candidate, bool *covered, void *data) {
  struct replay *replay = data;
  const GArray *settings = g_array_index(candidate->test->calls, struct test_call, 0).settings;
  int64_t arguments[4] = {0};
  g_string_append(replay->text, "{ int o[2] = {0};");
  for (guint s = 0; s < settings->len; s++) {
    struct setting setting = g_array_index(settings, struct setting, s);
    if (setting.place.root == ROOT_PARAMETER)
      arguments[setting.place.index] =
          setting.kind == VALUE_OBJECT ? setting.object : (int64_t)setting.bits;
    else if (setting.place.root == ROOT_GLOBAL)
      g_string_append_printf(replay->text, "g = %d;", (int)setting.bits);
    else
      g_string_append_printf(replay->text, "o[%d] = %d;", (int)setting.place.index,
                             (int)setting.bits);
  }
  g_string_append_printf(replay->text, "%s(%d, %d, o + %d, o + %d); }\n", replay->name,
                         (int)arguments[0], (int)arguments[1], (int)arguments[2],
                         (int)arguments[3]);
  for (guint o = 0; o < replay->count; o++)
    covered[o] = replay->expected[o] |= candidate->expected[o];
  return true;
}

struct counts {
  unsigned proved, unsound, expected, missed, reachable, unfound;
};

/* Tries to prove every obligation, and searches for those that the exhaustive run covered. */
static void examine(struct build built, struct replay *replay, struct counts *counts) {
  struct subject subject = subject_of(built, replay->name);
  g_autoptr(GArray) list = obligations_of(built, replay->name, CRITERION_COUNT);
  const struct obligation *obligations = (struct obligation *)list->data;
  struct prover *prover = prover_new(&subject);
  for (guint o = 0; o < list->len; o += 1 + o / 300) {
    struct proof *proof = prove_infeasible(prover, &obligations[o]);
    counts->proved += proof != NULL;
    if (proof && obligations[o].status == OBLIGATION_COVERED) {
      g_autofree char *identity = obligation_identity(&obligations[o]);
      printf("%s %s is covered, yet: %s\n", replay->name, identity, proof->reason);
      counts->unsound++;
    }
    proof_free(proof);
  }
  prover_free(prover);
  replay->count = list->len;
  replay->expected = g_new0(bool, list->len);
  search_tests(&(struct search_request){subject, obligations, list->len, .seconds = 0.1,
                                        .spent = &(double){0}, .run = add_call, .data = replay});
  for (guint o = 0; o < list->len; o++) {
    bool is_reachable = obligations[o].kind == OBLIGATION_UNIQUE_CAUSE &&
                        obligations[o].status == OBLIGATION_COVERED;
    counts->reachable += is_reachable;
    counts->unfound += is_reachable && !replay->expected[o];
  }
}

static void check_seed(guint32 seed, struct counts *counts) {
  g_autofree char *functions = random_functions(seed);
  g_autoptr(GString) all = g_string_new(functions), found = g_string_new(functions);
  g_string_append(all, "int main(void) { int v[] = {-2, -1, 0, 1, 2, 3, 100};\n"
                       "for (int i = 0; i < 7 * 7 * 7 * 7 * 7 * 3; i++) { int o[2], *q = i % 3 ? o "
                       "+ i % 3 - 1 : &g;\n");
  g_string_append(found, "int main(void) {\n");
  for (int f = 0; f < FUNCTIONS; f++)
    g_string_append_printf(all,
                           "g = v[i / 3 %% 7]; o[0] = v[i / 21 %% 7]; o[1] = v[i / 147 %% 7];"
                           "f%d(v[i / 1029 %% 7], v[i / 7203], o, q);\n",
                           f);
  g_autofree char *folder = g_strdup_printf("all%u", seed),
                  *other = g_strdup_printf("found%u", seed);
  struct build built = build(folder, g_string_append(all, "} return 0; }\n")->str);
  struct replay replays[FUNCTIONS];
  for (int f = 0; f < FUNCTIONS; f++) {
    replays[f] = (struct replay){found, .name = g_strdup_printf("f%d", f)};
    examine(built, &replays[f], counts);
  }
  build_free(built);
  built = build(other, g_string_append(found, "return 0; }\n")->str);
  for (int f = 0; f < FUNCTIONS; f++) {
    g_autoptr(GArray) list = obligations_of(built, replays[f].name, CRITERION_COUNT);
    for (guint o = 0; o < list->len; o++) {
      const struct obligation *obligation = &g_array_index(list, struct obligation, o);
      /* Edges do not show the order of a read and a write in one node. */
      bool is_exact =
          obligation->kind != OBLIGATION_PAIR && obligation->kind != OBLIGATION_DEFINITION;
      counts->expected += is_exact && replays[f].expected[o];
      if (is_exact && replays[f].expected[o] && obligation->status == OBLIGATION_OPEN) {
        g_autofree char *identity = obligation_identity(obligation);
        printf("%s %s was expected in %s\n", replays[f].name, identity, other);
        counts->missed++;
      }
    }
    g_free(replays[f].expected);
    g_free((char *)replays[f].name);
  }
  build_free(built);
}

static void test_random_functions(void) {
  g_auto(GStrv) seeds = g_strsplit_set(g_getenv("SEEDS") ? g_getenv("SEEDS") : "1", " \n", -1);
  struct counts counts = {0};
  for (char **seed = seeds; *seed; seed++)
    check_seed((guint32)g_ascii_strtoull(*seed, NULL, 10), &counts);
  printf("%u proved, %u wrongly; %u predicted, %u wrongly; %u of %u MC/DC not found\n",
         counts.proved, counts.unsound, counts.expected, counts.missed, counts.unfound,
         counts.reachable);
  CU_ASSERT(counts.proved > 0 && counts.unsound == 0);
  CU_ASSERT(counts.expected > 0 && counts.missed == 0);
  CU_ASSERT(counts.unfound * 10 <= counts.reachable);
}

const CU_TestInfo unit_tests[] = {UNIT_TEST(test_textbook_cases),
                                  UNIT_TEST(test_what_is_not_modelled_can_happen),
                                  UNIT_TEST(test_random_functions), CU_TEST_INFO_NULL};
