/* Joint probes, against storing each probe as it runs: on random graphs, a walk that is stopped at
   any trap or call has stored exactly the probes that it passed. */
#include "model/probes/joining.h"
#include "testsuite/unit/harness.h"

#include <string.h>

enum { BLOCKS = 12, MAX_ITEMS = 70, MAX_ARCS = 3, PROBES = 200, GRAPHS = 400, WALKS = 20 };

struct sample {
  struct optimised_block blocks[BLOCKS];
  uint32_t items[BLOCKS * (MAX_ITEMS + 1)], arcs[BLOCKS * MAX_ARCS];
  struct unit *unit;
  GArray *stores;
};

static uint32_t below(GRand *random, uint32_t limit) {
  return (uint32_t)g_rand_int_range(random, 0, (gint32)limit);
}

static void make_graph(struct sample *sample, GRand *random) {
  uint32_t items = 0, arcs = 0;
  for (uint32_t b = 0; b < BLOCKS; b++) {
    struct optimised_block block = {items, 0, arcs, below(random, MAX_ARCS + 1), b == 0};
    bool is_long_run = below(random, 10) == 0;
    for (uint32_t left = below(random, is_long_run ? MAX_ITEMS : 5); left > 0; left--)
      sample->items[items++] =
          is_long_run || below(random, 3) ? below(random, PROBES) : ITEM_TRAP + below(random, 2);
    if (block.arc_count == 0)
      sample->items[items++] = ITEM_CALL;
    block.item_count = items - block.first_item;
    for (uint32_t a = 0; a < block.arc_count; a++)
      sample->arcs[arcs++] = below(random, BLOCKS);
    sample->blocks[b] = block;
  }
}

static void run_stores(const struct sample *sample, uint32_t item, uint32_t arc, bool *stored) {
  for (uint32_t s = 0; s < sample->stores->len; s++) {
    struct store store = g_array_index(sample->stores, struct store, s);
    if (store.item != item || (item == NONE && store.arc != arc))
      continue;
    if (store.probe < PROBES)
      stored[store.probe] = true;
    for (uint32_t j = 0; j < sample->unit->joint_count; j++)
      if (sample->unit->joints[j].joint == store.probe)
        stored[sample->unit->joints[j].member] = true;
  }
}

/* Returns how many places the walk could have been stopped at. */
static unsigned check_walk(const struct sample *sample, GRand *random) {
  bool passed[PROBES] = {0}, stored[PROBES] = {0};
  unsigned stops = 0;
  const struct optimised_block *block = sample->blocks;
  for (unsigned step = 0; step < 30; step++) {
    for (uint32_t i = block->first_item; i < block->first_item + block->item_count; i++) {
      run_stores(sample, i, NONE, stored);
      if (sample->items[i] < ITEM_TRAP) {
        passed[sample->items[i]] = true;
        continue;
      }
      stops++;
      CU_ASSERT_FATAL(memcmp(passed, stored, sizeof passed) == 0);
      if (sample->items[i] == ITEM_CALL) { /* it began the next test */
        memset(passed, 0, sizeof passed);
        memset(stored, 0, sizeof stored);
      }
    }
    if (block->arc_count == 0)
      break;
    uint32_t arc = block->first_arc + below(random, block->arc_count);
    run_stores(sample, NONE, arc, stored);
    block = &sample->blocks[sample->arcs[arc]];
  }
  return stops;
}

static void test_stores_exactly_what_ran(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  unsigned stops = 0, joints = 0;
  for (unsigned g = 0; g < GRAPHS; g++) {
    struct sample sample = {.unit = unit_new()};
    sample.unit->probe_count = PROBES;
    make_graph(&sample, random);
    struct joiner *joiner = joiner_new(sample.unit);
    sample.stores = join_probes(
        joiner, &(struct optimised_function){sample.blocks, BLOCKS, sample.items, sample.arcs});
    joiner_finish(joiner);
    joints += sample.unit->probe_count - PROBES;
    for (unsigned w = 0; w < WALKS; w++)
      stops += check_walk(&sample, random);
    g_array_unref(sample.stores);
    unit_free(sample.unit);
  }
  CU_ASSERT(stops > GRAPHS * WALKS);
  CU_ASSERT(joints > GRAPHS);
}

const CU_TestInfo unit_tests[] = {UNIT_TEST(test_stores_exactly_what_ran), CU_TEST_INFO_NULL};
