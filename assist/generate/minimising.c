/* Makes a function's tests as few and as short as they can be. */
#include <string.h>

#include "assist/generate/explorer.h"

/* `counts` says for each probe how many tests hit it. */
static void count_hits(int *counts, const struct kept_test *test, int change) {
  for (unsigned p = 0; p < test->probes->len; p++)
    counts[g_array_index(test->probes, uint32_t, p)] += change;
}

static unsigned count_open_without(struct explorer *explorer, const int *counts,
                                   unsigned left_out) {
  const GPtrArray *tests = explorer->goal->tests;
  g_autoptr(GArray) probes = g_array_new(false, false, sizeof(uint32_t));
  for (uint32_t p = 0; p < explorer->goal->bench->harness->probe_count; p++)
    if (counts[p] > 0)
      g_array_append_val(probes, p);
  tally_clear(explorer->tally);
  tally_add(explorer->tally, &(struct kept_test){.probes = probes});
  for (unsigned t = 0; t < tests->len; t++)
    if (t != left_out && ((struct kept_test *)tests->pdata[t])->sets)
      tally_add(explorer->tally, tests->pdata[t]);
  return tally_find_open(explorer->tally, explorer->is_open);
}

static void drop_needless(struct explorer *explorer) {
  GPtrArray *tests = explorer->goal->tests;
  g_autofree int *counts = g_new0(int, explorer->goal->bench->harness->probe_count + 1UL);
  for (unsigned t = 0; t < tests->len; t++)
    count_hits(counts, tests->pdata[t], 1);
  unsigned open = count_open_without(explorer, counts, NONE);
  for (unsigned t = tests->len; t-- > 0;) {
    count_hits(counts, tests->pdata[t], -1);
    if (count_open_without(explorer, counts, t) == open)
      g_ptr_array_remove_index(tests, t);
    else
      count_hits(counts, tests->pdata[t], 1);
  }
}

/* A test that is being shortened, and what it has to keep: its hits, or else a finding's fault.
   Each try leaves out `length` settings of one call, up to `end`. */
struct shrinking {
  struct test_case *test;
  const struct kept_test *kept;
  const struct finding *finding;
  unsigned calls_left, length, end;
};

static bool has_hits_of(const struct explorer *explorer, const struct kept_test *kept,
                        const GArray *probes, const uint8_t *sets) {
  for (unsigned w = 0, p = 0; w < kept->probes->len; w++) {
    uint32_t probe = g_array_index(kept->probes, uint32_t, w);
    while (p < probes->len && g_array_index(probes, uint32_t, p) < probe)
      p++;
    if (tally_needs_probe(explorer->tally, probe) &&
        (p == probes->len || g_array_index(probes, uint32_t, p) != probe))
      return false;
  }
  return !kept->sets ||
         (sets && memcmp(sets, sets_of_test(kept), g_bytes_get_size(kept->sets)) == 0);
}

static bool has_essence(const struct explorer *explorer, const struct shrinking *shrinking,
                        const struct outcome *outcome) {
  const struct finding *finding = shrinking->finding;
  if ((outcome->ending == GEN_FAULTED) != (finding != NULL))
    return false;
  return finding ? outcome->line == finding->line &&
                       g_str_has_prefix(outcome->fault->str, finding->what)
                 : has_hits_of(explorer, shrinking->kept, outcome->probes, outcome->sets);
}

/* Returns the next shorter test to try, or NULL. Each pass leaves out runs a third as long. */
static struct test_case *next_try(const struct goal *goal, struct shrinking *s) {
  while (s->calls_left > 0) {
    unsigned count = call_at(s->test, s->calls_left - 1)->settings->len;
    if (s->end == 0 && s->length == 1) {
      s->calls_left--;
      s->length = 0;
    } else if (s->end == 0) {
      s->length = MAX((s->length ? s->length : count) / 3, 1);
      s->end = count;
    } else {
      unsigned length = MIN(s->length, s->end);
      s->end -= length;
      g_autoptr(TestCase) shorter = test_case_copy(s->test);
      g_array_remove_range(call_at(shorter, s->calls_left - 1)->settings, s->end, length);
      if (count_broken_assumptions(goal, shorter) == 0)
        return g_steal_pointer(&shorter);
    }
  }
  return NULL;
}

/* All the tests take one step in each round, so that they share the time. */
static bool shrink_once(struct explorer *explorer, GArray *all) {
  g_autoptr(GPtrArray) tries = g_ptr_array_new_with_free_func((GDestroyNotify)test_case_free);
  g_autoptr(GPtrArray) owners = g_ptr_array_new();
  for (unsigned s = 0; s < all->len; s++) {
    struct test_case *shorter = next_try(explorer->goal, &g_array_index(all, struct shrinking, s));
    if (shorter) {
      g_ptr_array_add(tries, shorter);
      g_ptr_array_add(owners, &g_array_index(all, struct shrinking, s));
    }
  }
  g_autoptr(GPtrArray) outcomes = explorer_run(explorer, tries, (struct manner){0});
  for (unsigned t = 0; outcomes && t < tries->len; t++) {
    struct shrinking *owner = owners->pdata[t];
    if (has_essence(explorer, owner, outcomes->pdata[t])) {
      test_case_free(owner->test);
      owner->test = g_steal_pointer(&tries->pdata[t]);
    }
  }
  return outcomes && tries->len > 0;
}

static void add_shrinking(GArray *all, const struct test_case *test, const struct kept_test *kept,
                          const struct finding *finding) {
  struct shrinking shrinking = {test_case_copy(test), kept, finding, test->calls->len, 0, 0};
  g_array_append_val(all, shrinking);
}

static void shrink_all(struct explorer *explorer, double end) {
  const struct goal *goal = explorer->goal;
  g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct shrinking));
  for (unsigned t = 0; t < goal->tests->len; t++) {
    const struct kept_test *kept = goal->tests->pdata[t];
    add_shrinking(all, kept->test, kept, NULL);
  }
  for (unsigned f = 0; f < goal->findings->len; f++) {
    const struct finding *finding = goal->findings->pdata[f];
    if (finding->line)
      add_shrinking(all, finding->test, NULL, finding);
  }
  while (shrink_once(explorer, all) && explorer->seconds < end)
    continue;
  g_autoptr(GPtrArray) tests = g_ptr_array_new_with_free_func((GDestroyNotify)test_case_free);
  for (unsigned s = 0; s < all->len; s++) {
    struct shrinking shrinking = g_array_index(all, struct shrinking, s);
    drop_unused_objects(shrinking.test);
    if (shrinking.kept) {
      g_ptr_array_add(tests, shrinking.test);
    } else {
      test_case_free(shrinking.finding->test);
      ((struct finding *)shrinking.finding)->test = shrinking.test;
    }
  }
  g_autoptr(GPtrArray) shorter = explorer_confirm(explorer, tests);
  for (unsigned t = 0; shorter && t < shorter->len; t++) {
    const struct kept_test *kept = shorter->pdata[t];
    if (kept && has_hits_of(explorer, goal->tests->pdata[t], kept->probes, sets_of_test(kept))) {
      kept_test_free(goal->tests->pdata[t]);
      goal->tests->pdata[t] = g_steal_pointer(&shorter->pdata[t]);
    }
  }
}

/* Earlier candidates may have left something behind in the process that a test first ran in. */
static void drop_dependent(struct explorer *explorer) {
  GPtrArray *kept = explorer->goal->tests;
  g_autoptr(GPtrArray) tests = g_ptr_array_new();
  for (unsigned t = 0; t < kept->len; t++)
    g_ptr_array_add(tests, ((struct kept_test *)kept->pdata[t])->test);
  g_autoptr(GPtrArray) outcomes = explorer_run(explorer, tests, (struct manner){.is_alone = true});
  for (unsigned t = outcomes ? kept->len : 0; t-- > 0;)
    if (((struct outcome *)outcomes->pdata[t])->ending == GEN_FAULTED)
      g_ptr_array_remove_index(kept, t);
}

void explorer_minimise(struct explorer *explorer, double end) {
  drop_needless(explorer);
  if (explorer->goal->bench->generation->runner) /* each try would link and start a simulator */
    return;
  shrink_all(explorer, end);
  drop_dependent(explorer);
}
