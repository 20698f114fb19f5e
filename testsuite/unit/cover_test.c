/* Checks the cover's solver against trying every choice, on seeded random cases. */
#include "assist/suite/cover.h"
#include "testsuite/unit/harness.h"

enum {
  CASES = 400,
  MOST_TESTS = 11,
  MOST_NEEDS = 25,
  MOST_WAYS = 3,
  MOST_COST = 100000,
  AMPLE_TIME = 600000
};

struct example {
  uint32_t test_count, need_count;
  int64_t costs[MOST_TESTS];
  unsigned sides[MOST_NEEDS][MOST_WAYS][2]; /* a bit for each test; 0 for no way */
};

static unsigned random_side(GRand *random, uint32_t test_count) {
  unsigned side = 0;
  for (int n = g_rand_int_range(random, 1, 4); n > 0; n--)
    side |= 1U << g_rand_int(random) % test_count;
  return side;
}

static struct example random_example(uint32_t seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  struct example example = {.test_count = 1 + g_rand_int(random) % MOST_TESTS};
  example.need_count = g_rand_int(random) % MOST_NEEDS;
  for (uint32_t t = 0; t < example.test_count; t++)
    example.costs[t] = seed % 2 ? 1 : g_rand_int_range(random, 1, MOST_COST);
  for (uint32_t n = 0; n < example.need_count; n++)
    for (int w = g_rand_int_range(random, 0, MOST_WAYS); w >= 0; w--) {
      unsigned *sides = example.sides[n][w];
      sides[0] = random_side(random, example.test_count);
      sides[1] = g_rand_boolean(random) ? sides[0] : random_side(random, example.test_count);
    }
  return example;
}

/* Returns INT64_MAX for a choice that misses a need. */
static int64_t cost_of(const struct example *example, unsigned chosen) {
  for (uint32_t n = 0; n < example->need_count; n++) {
    bool is_met = false;
    for (unsigned w = 0; w < MOST_WAYS; w++)
      is_met |= example->sides[n][w][0] & chosen && example->sides[n][w][1] & chosen;
    if (!is_met)
      return INT64_MAX;
  }
  int64_t cost = 0;
  for (uint32_t t = 0; t < example->test_count; t++)
    cost += chosen >> t & 1 ? example->costs[t] : 0;
  return cost;
}

static int64_t least_cost(const struct example *example) {
  int64_t least = INT64_MAX;
  for (unsigned chosen = 0; chosen < 1U << example->test_count; chosen++)
    least = MIN(least, cost_of(example, chosen));
  return least;
}

static GArray *tests_in(unsigned side, GPtrArray *owner) {
  GArray *tests = g_array_new(false, false, sizeof(uint32_t));
  for (uint32_t t = 0; t < MOST_TESTS; t++)
    if (side >> t & 1)
      g_array_append_val(tests, t);
  g_ptr_array_add(owner, tests);
  return tests;
}

/* Also checks that the choice meets the needs at the cost that it states. */
static struct choice solve(const struct example *example, int milliseconds) {
  g_autoptr(GPtrArray) owner = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  struct cover *cover = cover_new(example->costs, example->test_count);
  for (uint32_t n = 0; n < example->need_count; n++) {
    struct way ways[MOST_WAYS];
    unsigned w = 0;
    for (; w < MOST_WAYS && example->sides[n][w][0]; w++)
      ways[w] = (struct way){
          {tests_in(example->sides[n][w][0], owner), tests_in(example->sides[n][w][1], owner)}};
    cover_add_need(cover, ways, w);
  }
  struct choice choice = cover_solve(cover, milliseconds);
  cover_free(cover);
  unsigned chosen = 0;
  for (uint32_t t = 0; t < example->test_count; t++)
    chosen |= (unsigned)choice.is_chosen[t] << t;
  CU_ASSERT_EQUAL(cost_of(example, chosen), choice.cost);
  g_clear_pointer(&choice.is_chosen, g_free);
  return choice;
}

static void test_finds_the_least_cost(void) {
  for (uint32_t seed = 0; seed < CASES; seed++) {
    struct example example = random_example(seed);
    struct choice choice = solve(&example, AMPLE_TIME);
    CU_ASSERT_EQUAL(choice.cost, least_cost(&example));
    CU_ASSERT_EQUAL(choice.bound, choice.cost);
  }
}

static void test_bound_holds_without_time(void) {
  for (uint32_t seed = 0; seed < CASES; seed++) {
    struct example example = random_example(seed);
    for (int milliseconds = 0; milliseconds <= 1; milliseconds++)
      CU_ASSERT(solve(&example, milliseconds).bound <= least_cost(&example));
  }
}

const CU_TestInfo unit_tests[] = {UNIT_TEST(test_finds_the_least_cost),
                                  UNIT_TEST(test_bound_holds_without_time), CU_TEST_INFO_NULL};
