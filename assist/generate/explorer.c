/* Judges candidates by running them. One counts if it ends cleanly, and does the same again when
   uninitialised memory holds something else and its objects lie in another order. */
#include "assist/generate/explorer.h"

#include <string.h>

#include "assist/symbolic/assumption.h"

enum { MAX_FINDINGS = 8, MAX_DOUBTS = 20, OTHER_FILL = 0xa5 };

unsigned count_broken_assumptions(const struct goal *goal, const struct test_case *test) {
  unsigned count = 0;
  for (unsigned a = 0; a < goal->assumptions->len; a++)
    count += !assumption_holds(goal->assumptions->pdata[a], test);
  return count;
}

GPtrArray *explorer_run(struct explorer *explorer, const GPtrArray *tests, struct manner manner) {
  GPtrArray *outcomes =
      explorer->error ? NULL : execute(explorer->executor, tests, manner, &explorer->error);
  for (unsigned t = 0; outcomes && t < outcomes->len; t++)
    explorer->seconds += 1e-9 * (double)((struct outcome *)outcomes->pdata[t])->cost;
  return outcomes;
}

static double seconds_to_find_open(const struct goal *goal) {
  return 1e-5 + 2e-7 * (goal->in_harness->probe_count + goal->open->len);
}

static unsigned find_open(struct explorer *explorer) {
  explorer->seconds += seconds_to_find_open(explorer->goal);
  return tally_find_open(explorer->tally, explorer->is_open);
}

static bool is_new_finding(const struct explorer *explorer, const char *fault, unsigned line) {
  const GPtrArray *findings = explorer->goal->findings;
  for (unsigned f = 0; f < findings->len; f++) {
    const struct finding *known = findings->pdata[f];
    if (known->line == line && g_str_has_prefix(fault, known->what))
      return false;
  }
  return *fault && *fault != '\n' && findings->len < MAX_FINDINGS;
}

static void note_finding(struct explorer *explorer, const struct test_case *test, const char *fault,
                         unsigned line) {
  if (!is_new_finding(explorer, fault, line))
    return;
  g_auto(GStrv) parts = g_strsplit(fault, "\n", 2);
  struct finding finding = {g_strdup(parts[0]), line ? g_strdup(parts[1]) : NULL, line,
                            test_case_copy(test)};
  g_ptr_array_add(explorer->goal->findings, g_memdup2(&finding, sizeof finding));
}

static bool has_new_hit(const struct explorer *explorer, const GArray *probes, const void *sets) {
  for (unsigned p = 0; p < probes->len; p++) {
    uint32_t probe = g_array_index(probes, uint32_t, p);
    if (tally_needs_probe(explorer->tally, probe) && !explorer->is_kept_probe[probe])
      return true;
  }
  if (!sets)
    return false;
  g_autoptr(GBytes) bytes = g_bytes_new_static(sets, explorer->goal->bench->harness->set_size);
  return !g_hash_table_contains(explorer->sets, bytes);
}

static bool are_alike(const struct outcome *first, const struct outcome *second) {
  const GArray *a = first->probes, *b = second->probes;
  return first->ending == second->ending && a->len == b->len &&
         (a->len == 0 || memcmp(a->data, b->data, a->len * sizeof(uint32_t)) == 0);
}

/* Returns NULL if the two runs took different ways. Outputs that differ are not checked. */
static struct kept_test *kept_test_new(const struct explorer *explorer,
                                       const struct test_case *test, const struct outcome *first,
                                       const struct outcome *second) {
  if (first->ending == GEN_FAULTED || !are_alike(first, second))
    return NULL;
  struct kept_test *kept = g_new(struct kept_test, 1);
  *kept = (struct kept_test){
      .test = test_case_copy(test),
      .probes = g_array_ref(first->probes),
      .sets =
          first->sets ? g_bytes_new(first->sets, explorer->goal->bench->harness->set_size) : NULL,
      .outputs = g_array_new(false, false, sizeof(struct output)),
      .leaves = first->ending == GEN_LEFT};
  for (unsigned o = 0; o < first->outputs->len && !kept->leaves; o++) {
    struct output output = g_array_index(first->outputs, struct output, o);
    if (output.after == g_array_index(second->outputs, struct output, o).after &&
        (output.is_result || output.after != output.before))
      g_array_append_val(kept->outputs, output);
  }
  return kept;
}

static void keep(struct explorer *explorer, struct kept_test *kept) {
  for (unsigned p = 0; p < kept->probes->len; p++)
    explorer->is_kept_probe[g_array_index(kept->probes, uint32_t, p)] = true;
  if (kept->sets)
    g_hash_table_add(explorer->sets, g_bytes_ref(kept->sets));
  g_ptr_array_add(explorer->goal->tests, kept);
  tally_add(explorer->tally, kept);
  /* What it will take to tell whether it is needed, and to run it alone. */
  explorer->seconds += seconds_to_find_open(explorer->goal) + 2.5e-3;
}

static void kept_test_free_if_any(void *kept) {
  if (kept)
    kept_test_free(kept);
}

GPtrArray *explorer_confirm(struct explorer *explorer, const GPtrArray *tests) {
  g_autoptr(GPtrArray) firsts =
      explorer_run(explorer, tests, (struct manner){0, GEN_ASCENDING, .is_watched = true});
  g_autoptr(GPtrArray) seconds = explorer_run(
      explorer, tests, (struct manner){OTHER_FILL, GEN_DESCENDING, .is_watched = true});
  if (!seconds)
    return NULL;
  GPtrArray *kept = g_ptr_array_new_with_free_func(kept_test_free_if_any);
  for (unsigned t = 0; t < tests->len; t++)
    g_ptr_array_add(kept,
                    kept_test_new(explorer, tests->pdata[t], firsts->pdata[t], seconds->pdata[t]));
  return kept;
}

/* A way that depends on where the objects lie is the inputs' fault, and no finding. */
static void note_if_uninitialised(struct explorer *explorer, struct test_case *test) {
  static const char what[] = "a way that depends on uninitialised memory";
  if (!is_new_finding(explorer, what, 0) || explorer->doubts++ >= MAX_DOUBTS)
    return;
  g_autoptr(GPtrArray) tests = g_ptr_array_new();
  g_ptr_array_add(tests, test);
  g_autoptr(GPtrArray) firsts =
      explorer_run(explorer, tests, (struct manner){0, .layout = GEN_ASCENDING});
  g_autoptr(GPtrArray) seconds =
      explorer_run(explorer, tests, (struct manner){OTHER_FILL, .layout = GEN_ASCENDING});
  if (seconds && !are_alike(firsts->pdata[0], seconds->pdata[0]))
    note_finding(explorer, test, what, 0);
}

static void keep_confirmed(struct explorer *explorer, const GPtrArray *tests) {
  g_autoptr(GPtrArray) kept = explorer_confirm(explorer, tests);
  unsigned before = explorer->goal->tests->len;
  for (unsigned t = 0; kept && t < tests->len; t++) {
    const struct kept_test *test = kept->pdata[t];
    if (!test)
      note_if_uninitialised(explorer, tests->pdata[t]);
    else if (has_new_hit(explorer, test->probes, sets_of_test(test)))
      keep(explorer, g_steal_pointer(&kept->pdata[t]));
  }
  if (explorer->goal->tests->len > before)
    find_open(explorer);
}

GPtrArray *explorer_try(struct explorer *explorer, const GPtrArray *tests) {
  GPtrArray *outcomes = explorer_run(explorer, tests, (struct manner){0});
  g_autoptr(GPtrArray) promising = g_ptr_array_new();
  for (unsigned t = 0; outcomes && t < tests->len; t++) {
    struct outcome *outcome = outcomes->pdata[t];
    corpus_offer(explorer->corpus, tests->pdata[t], outcome);
    if (outcome->ending == GEN_FAULTED) {
      note_finding(explorer, tests->pdata[t], outcome->fault->str, outcome->line);
    } else if (has_new_hit(explorer, outcome->probes, outcome->sets)) {
      g_ptr_array_add(promising, tests->pdata[t]);
    }
  }
  if (promising->len > 0)
    keep_confirmed(explorer, promising);
  return outcomes;
}
