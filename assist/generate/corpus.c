/* A run is new if it runs a block more often than any before, orders a comparison's operands in
   another way or brings them closer, or is the first to end cleanly after one of the function's own
   probes. The parents that reach the function's rarest probes are picked most. */
#include "assist/generate/corpus.h"

#include "assist/symbolic/formula.h"

enum { FEATURE_BITS = 1 << 20, SITES = 1 << 16, RIVALS = 3 };

struct corpus {
  GPtrArray *parents;
  uint64_t *spent_on; /* by probe: nanoseconds of the runs that hit it */
  uint8_t features[FEATURE_BITS / 8];
  uint8_t closeness[SITES];
};

static void parent_free(void *data) {
  struct parent *parent = data;
  test_case_free(parent->test);
  g_array_unref(parent->comparisons);
  g_array_unref(parent->probes);
  g_free(parent);
}

struct corpus *corpus_new(const struct goal *goal) {
  struct corpus *corpus = g_new0(struct corpus, 1);
  corpus->parents = g_ptr_array_new_with_free_func(parent_free);
  corpus->spent_on = g_new0(uint64_t, goal->bench->harness->probe_count + 1UL);
  return corpus;
}

void corpus_free(struct corpus *corpus) {
  g_ptr_array_unref(corpus->parents);
  g_free(corpus->spent_on);
  g_free(corpus);
}

static bool add_feature(struct corpus *corpus, uint64_t kind, uint64_t where, uint64_t what) {
  uint64_t feature = mix(mix(where, kind), what) % FEATURE_BITS;
  uint8_t *byte = &corpus->features[feature / 8], before = *byte;
  *byte |= (uint8_t)(1U << feature % 8);
  return *byte != before;
}

static bool comes_closer(struct corpus *corpus, struct gen_record met) {
  uint64_t distance = MAX(met.a, met.b) - MIN(met.a, met.b);
  uint8_t closeness = (uint8_t)((64 - g_bit_storage(distance)) / 4);
  uint8_t *best = &corpus->closeness[met.site % SITES];
  bool is_closer = closeness > *best;
  *best = MAX(*best, closeness);
  return is_closer;
}

void corpus_offer(struct corpus *corpus, const struct test_case *test,
                  const struct outcome *outcome) {
  bool is_new = false, has_ended = outcome->ending != GEN_FAULTED;
  for (unsigned p = 0; p < outcome->probes->len; p++) {
    uint32_t probe = g_array_index(outcome->probes, uint32_t, p);
    corpus->spent_on[probe] += outcome->cost;
    is_new |= add_feature(corpus, GEN_RECORD_HIT, probe, has_ended);
  }
  if (outcome->blocks > GEN_MAX_BLOCKS && !is_new)
    return;
  for (unsigned v = 0; v < outcome->visits->len; v++) {
    struct gen_record visit = g_array_index(outcome->visits, struct gen_record, v);
    is_new |= add_feature(corpus, visit.tag, visit.site, visit.a);
  }
  for (unsigned c = 0; c < outcome->comparisons->len; c++) {
    struct gen_record met = g_array_index(outcome->comparisons, struct gen_record, c);
    is_new |= add_feature(corpus, met.tag, met.site, met.a < met.b ? 0 : met.a == met.b ? 1 : 2);
    is_new |= comes_closer(corpus, met);
  }
  if (!is_new)
    return;
  struct parent parent = {test_case_copy(test), g_array_ref(outcome->comparisons),
                          g_array_ref(outcome->probes), outcome->cost, has_ended};
  g_ptr_array_add(corpus->parents, g_memdup2(&parent, sizeof parent));
}

/* How much has been tried already where the parent leads. */
static double wear_of(const struct corpus *corpus, const struct parent *parent) {
  uint64_t least = UINT64_MAX;
  for (unsigned p = 0; p < parent->probes->len; p++)
    least = MIN(least, corpus->spent_on[g_array_index(parent->probes, uint32_t, p)]);
  return (double)least * (double)parent->spent;
}

struct parent *corpus_pick(const struct corpus *corpus, GRand *random) {
  struct parent *best = NULL;
  int count = (int)corpus->parents->len;
  for (int r = count > 0 ? g_rand_int_range(random, 1, 2 * RIVALS) : 0; r > 0; r--) {
    struct parent *rival = corpus->parents->pdata[g_rand_int_range(random, 0, count)];
    best = !best || wear_of(corpus, rival) < wear_of(corpus, best) ? rival : best;
  }
  return best;
}
