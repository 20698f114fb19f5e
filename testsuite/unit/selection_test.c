/* Attempts held in memory: which are one, which count, and whose hits are kept. */
#include "report/hits.h"
#include "report/runs/hit_table.h"
#include "testsuite/unit/harness.h"

/* Unit N has the fingerprint N. Only unit 1 has a sidecar. */
enum { PROBES = 4, SET_SIZE = 3 };
static struct source source = {.path = "/one.c"};
static struct decision decision = {.condition_count = 2, .set = {.capacity = 1}};
static struct function function = {.decisions = &decision, .decision_count = 1};
static struct unit unit = {.fingerprint = {{1}},
                           .sources = &source,
                           .source_count = 1,
                           .functions = &function,
                           .function_count = 1,
                           .probe_count = PROBES,
                           .set_size = SET_SIZE};

static struct unit_key key_of(uint8_t number) {
  return (struct unit_key){{{number}}, PROBES, SET_SIZE};
}

/* A build of two units: `first` and `second`, which has this source. */
static const struct build *add_build(struct runs *runs, uint8_t first, uint8_t second,
                                     const char *path) {
  GArray *units = g_array_new(false, false, sizeof(struct build_unit));
  struct build_unit both[] = {{key_of(first), "/first.c"}, {key_of(second), path}};
  return runs_add_build(runs, g_array_append_vals(units, both, 2));
}

/* Without a build, the attempt ran nothing. Attempts start in the order of their ids. */
static struct attempt *add_attempt(struct runs *runs, const char *test, uint64_t id,
                                   const struct build *build, GHashTable *hits) {
  g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(struct piece));
  struct piece piece = {hits ? PIECE_IN_MEMORY : PIECE_ELSEWHERE, build, .hits = hits};
  g_array_append_vals(pieces, &piece, build ? 1 : 0);
  struct attempt record = {test, id, build ? VERDICT_PASSED : VERDICT_FAILED, .start = (int64_t)id};
  return runs_add_attempt(runs, &record, NULL, pieces);
}

static GPtrArray *sidecars(unsigned copies) {
  GPtrArray *units = g_ptr_array_new();
  while (units->len < copies)
    g_ptr_array_add(units, &unit);
  return units;
}

static void test_attempts_whose_hashes_collide_stay_apart(void) {
  g_autoptr(Runs) runs = runs_new();
  uint64_t high = UINT64_C(1) << 32;
  struct build one = {.id = 1};
  struct build other = {.id = 1 + high};
  CU_ASSERT_EQUAL(g_str_hash("Aa"), g_str_hash("B@"));
  for (int round = 0; round < 2; round++) {
    add_attempt(runs, "Aa", 1, &one, NULL);
    add_attempt(runs, "B@", 1, &one, NULL);
    add_attempt(runs, "Aa", 1 + high, &one, NULL);
    add_attempt(runs, "Aa", 0, &one, NULL);
    add_attempt(runs, "Aa", 0, &other, NULL);
    CU_ASSERT_EQUAL(runs_attempts(runs)->len, 5);
  }
}

static void test_a_build_from_several_folders_keeps_the_least_path(void) {
  g_autoptr(Runs) runs = runs_new();
  const struct build *build = add_build(runs, 1, 2, "/b/two.c");
  CU_ASSERT_PTR_EQUAL(add_build(runs, 1, 2, "/a/two.c"), build);
  CU_ASSERT_PTR_EQUAL(add_build(runs, 1, 2, "/c/two.c"), build);
  CU_ASSERT_STRING_EQUAL(g_array_index(build->units, struct build_unit, 1).source, "/a/two.c");
}

static void test_standings(void) {
  for (int count_failed = 0; count_failed < 2; count_failed++) {
    g_autoptr(GPtrArray) units = sidecars(1);
    g_autoptr(Runs) runs = runs_new();
    const struct build *build = add_build(runs, 1, 2, "/lost.c");
    const struct attempt *empty = add_attempt(runs, "again", 1, NULL, NULL);
    const struct attempt *passed = add_attempt(runs, "again", 2, build, NULL);
    const struct attempt *failed = add_attempt(runs, "failed", 3, NULL, NULL);
    const struct attempt *unrelated =
        add_attempt(runs, "foreign", 4, add_build(runs, 3, 4, "/foreign.c"), NULL);
    add_attempt(runs, "other", 5, add_build(runs, 1, 5, "/lost.c"), NULL);
    CU_ASSERT(runs_select(runs, units, count_failed, NULL));
    CU_ASSERT_EQUAL(empty->standing, ATTEMPT_SUPERSEDED);
    CU_ASSERT_EQUAL(passed->standing, ATTEMPT_COUNTS);
    CU_ASSERT_EQUAL(failed->standing, count_failed ? ATTEMPT_COUNTS : ATTEMPT_FAILED);
    CU_ASSERT_EQUAL(unrelated->standing, ATTEMPT_UNRELATED);
    const GPtrArray *lost = runs_sources_without_sidecar(runs);
    CU_ASSERT(lost->len == 1 && g_str_equal(lost->pdata[0], "/lost.c"));
  }
}

static void add_probe(GHashTable *table, struct unit_key key, uint32_t probe) {
  hit_table_add_probes(table, &key, g_memdup2(&probe, sizeof probe), 1);
}

static void check_visit([[maybe_unused]] const struct attempt *attempt,
                        const struct unit_hits *hits, void *visits) {
  ++*(unsigned *)visits;
  CU_ASSERT_EQUAL(hits->unit_index, 0);
  CU_ASSERT(hits->probe_count == 1 && hits->probes[0] == 2);
  CU_ASSERT(hits->set_count == 2 && hits->sets[0][2] == 3 && hits->sets[1][0] == 1);
}

/* The sidecar is given twice. An empty set is dropped, but one that only overflowed is not. */
static void test_visits_only_hits_that_have_a_sidecar(void) {
  g_autoptr(GHashTable) table = hit_table_new();
  struct unit_key key = key_of(1);
  add_probe(table, key, 2);
  add_probe(table, key_of(2), 3);
  static const uint8_t images[][SET_SIZE] = {{1, 0, 0}, {0, 0, 0}, {0, 2, 3}};
  for (size_t i = 0; i < G_N_ELEMENTS(images); i++)
    hit_table_add_sets(table, &key, images[i]);
  hit_table_add_sets(table, &(struct unit_key){.set_size = 0}, images[0]);
  CU_ASSERT_EQUAL(g_hash_table_size(table), 2);

  g_autoptr(GPtrArray) units = sidecars(2);
  g_autoptr(Runs) runs = runs_new();
  const struct attempt *attempt = add_attempt(runs, "a", 1, add_build(runs, 1, 2, "/two.c"), table);
  unsigned visits = 0;
  CU_ASSERT(runs_select(runs, units, false, NULL));
  CU_ASSERT(runs_visit(runs, attempt, check_visit, &visits, NULL));
  CU_ASSERT_EQUAL(visits, 1);
}

/* Threads add attempts in any order. Probe 2 is a joint for probe 0, and probe 3 for probe 1. */
static void test_the_least_witness_is_kept_in_any_order(void) {
  struct joint joints[] = {{2, 0}, {3, 1}};
  struct unit joined = unit;
  joined.joints = joints;
  joined.joint_count = G_N_ELEMENTS(joints);
  g_autoptr(GPtrArray) units = g_ptr_array_new();
  g_ptr_array_add(units, &joined);
  static const uint8_t image[SET_SIZE] = {0, 2, 3};
  const uint8_t *images[] = {image};
  static const uint32_t probe_of[] = {0, 2, 3, 3};
  static const witness orders[][4] = {{0, 1, 2, 3}, {3, 2, 1, 0}};
  for (size_t o = 0; o < G_N_ELEMENTS(orders); o++) {
    struct hits *hits = hits_new(units);
    for (const witness *by = orders[o]; by < orders[o] + 4; by++)
      hits_add(hits, &(struct unit_hits){&joined, 0, &probe_of[*by], 1, images, 1}, *by);
    static const witness wanted[PROBES] = {0, 2, 1, 2};
    CU_ASSERT(memcmp(hits_of_probes(hits, 0), wanted, sizeof wanted) == 0);
    g_autoptr(GList) keys =
        g_hash_table_get_values(hits_of_set(hits, &decision.set)->witness_of_key);
    CU_ASSERT(keys && !keys->next && GPOINTER_TO_UINT(keys->data) == 0);
    hits_free(hits);
  }
}

const CU_TestInfo unit_tests[] = {UNIT_TEST(test_attempts_whose_hashes_collide_stay_apart),
                                  UNIT_TEST(test_a_build_from_several_folders_keeps_the_least_path),
                                  UNIT_TEST(test_standings),
                                  UNIT_TEST(test_visits_only_hits_that_have_a_sidecar),
                                  UNIT_TEST(test_the_least_witness_is_kept_in_any_order),
                                  CU_TEST_INFO_NULL};
