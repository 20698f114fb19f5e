/* Judges candidates by running them. One counts if it ends cleanly, and does the same again when
   uninitialised memory holds something else. */
#include "assist/generate/explorer.h"

#include <string.h>

#include "assist/generate/mutation.h"
#include "assist/symbolic/assumption.h"

enum { BLOCKS_PER_EFFORT = 40000, MAX_FINDINGS = 8, OTHER_FILL = 0xa5, SHRINK_RUNS = 40 };
enum { SHRINK_RATE = 8 }; /* tries for each test and second of the budget */

unsigned count_broken_assumptions(const struct goal *goal, const struct test_case *test) {
  unsigned count = 0;
  for (unsigned a = 0; a < goal->assumptions->len; a++)
    count += !assumption_holds(goal->assumptions->pdata[a], test);
  return count;
}

static GPtrArray *run(struct explorer *explorer, const GPtrArray *tests, uint8_t fill) {
  GPtrArray *outcomes =
      explorer->error ? NULL : execute(explorer->executor, tests, fill, &explorer->error);
  for (unsigned t = 0; outcomes && t < outcomes->len; t++)
    explorer->effort += 1 + ((struct outcome *)outcomes->pdata[t])->blocks / BLOCKS_PER_EFFORT;
  return outcomes;
}

static void note_finding(struct explorer *explorer, const struct test_case *test, const char *fault,
                         unsigned line) {
  GPtrArray *findings = explorer->goal->findings;
  g_auto(GStrv) parts = g_strsplit(fault, "\n", 2);
  if (!parts[0] || !*parts[0] || findings->len == MAX_FINDINGS)
    return;
  for (unsigned f = 0; f < findings->len; f++) {
    const struct finding *known = findings->pdata[f];
    if (known->line == line && strcmp(known->what, parts[0]) == 0)
      return;
  }
  struct finding finding = {g_strdup(parts[0]), line ? g_strdup(parts[1]) : NULL, line,
                            test_case_copy(test)};
  g_ptr_array_add(findings, g_memdup2(&finding, sizeof finding));
}

/* A comparison is new if its operands are in another order. */
static bool has_new_feature(struct explorer *explorer, const struct outcome *outcome) {
  bool is_new = false;
  for (unsigned p = 0; p < outcome->probes->len; p++)
    is_new |= g_hash_table_add(
        explorer->features,
        GSIZE_TO_POINTER((size_t)g_array_index(outcome->probes, uint32_t, p) << 1));
  for (unsigned c = 0; c < outcome->comparisons->len; c++) {
    struct gen_record met = g_array_index(outcome->comparisons, struct gen_record, c);
    size_t feature = (size_t)met.site << 2 | (met.a < met.b ? 0U : met.a == met.b ? 1U : 2U);
    is_new |= g_hash_table_add(explorer->features, GSIZE_TO_POINTER(feature << 1 | 1));
  }
  return is_new;
}

static bool has_new_hit(const struct explorer *explorer, const struct outcome *outcome) {
  for (unsigned p = 0; p < outcome->probes->len; p++) {
    uint32_t probe = g_array_index(outcome->probes, uint32_t, p);
    if (tally_needs_probe(explorer->tally, probe) && !explorer->is_kept_probe[probe])
      return true;
  }
  if (!outcome->sets)
    return false;
  g_autoptr(GBytes) sets =
      g_bytes_new_static(outcome->sets, explorer->goal->bench->harness->set_size);
  return !g_hash_table_contains(explorer->sets, sets);
}

static bool have_same_probes(const GArray *a, const GArray *b) {
  return a->len == b->len &&
         (a->len == 0 || memcmp(a->data, b->data, a->len * sizeof(uint32_t)) == 0);
}

/* Returns NULL if the two runs took different ways. Outputs that differ are not checked. */
static struct kept_test *kept_test_new(const struct explorer *explorer,
                                       const struct test_case *test, const struct outcome *first,
                                       const struct outcome *second) {
  if (first->ending == GEN_FAULTED || first->ending != second->ending ||
      !have_same_probes(first->probes, second->probes))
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
}

static void confirm(struct explorer *explorer, const GPtrArray *tests, const GPtrArray *firsts) {
  g_autoptr(GPtrArray) seconds = run(explorer, tests, OTHER_FILL);
  for (unsigned t = 0; seconds && t < tests->len; t++) {
    if (!has_new_hit(explorer, firsts->pdata[t]))
      continue;
    struct kept_test *kept =
        kept_test_new(explorer, tests->pdata[t], firsts->pdata[t], seconds->pdata[t]);
    if (kept)
      keep(explorer, kept);
    else
      note_finding(explorer, tests->pdata[t], "a way that depends on uninitialised memory", 0);
  }
  tally_find_open(explorer->tally, explorer->is_open);
}

unsigned explorer_try(struct explorer *explorer, const GPtrArray *tests) {
  g_autoptr(GPtrArray) outcomes = run(explorer, tests, 0);
  g_autoptr(GPtrArray) promising = g_ptr_array_new();
  g_autoptr(GPtrArray) firsts = g_ptr_array_new();
  unsigned ended = 0;
  for (unsigned t = 0; outcomes && t < tests->len; t++) {
    struct outcome *outcome = outcomes->pdata[t];
    if (has_new_feature(explorer, outcome)) {
      struct parent parent = {test_case_copy(tests->pdata[t]), g_array_ref(outcome->comparisons)};
      g_ptr_array_add(explorer->parents, g_memdup2(&parent, sizeof parent));
    }
    if (outcome->ending == GEN_FAULTED) {
      note_finding(explorer, tests->pdata[t], outcome->fault->str, outcome->line);
      continue;
    }
    ended++;
    if (has_new_hit(explorer, outcome)) {
      g_ptr_array_add(promising, tests->pdata[t]);
      g_ptr_array_add(firsts, outcome);
    }
  }
  if (promising->len > 0)
    confirm(explorer, promising, firsts);
  return ended;
}

static unsigned count_open_without(struct explorer *explorer, unsigned left_out) {
  const GPtrArray *tests = explorer->goal->tests;
  tally_clear(explorer->tally);
  for (unsigned t = 0; t < tests->len; t++)
    if (t != left_out)
      tally_add(explorer->tally, tests->pdata[t]);
  return tally_find_open(explorer->tally, explorer->is_open);
}

static struct outcome *run_one(struct explorer *explorer, struct test_case *test, uint8_t fill,
                               GPtrArray **owner) {
  g_autoptr(GPtrArray) tests = g_ptr_array_new();
  g_ptr_array_add(tests, test);
  *owner = run(explorer, tests, fill);
  return *owner ? (*owner)->pdata[0] : NULL;
}

/* What a smaller test has to keep: a kept test's hits, or a finding's fault. */
struct essence {
  const struct kept_test *kept;
  const struct finding *finding;
};

static bool has_essence(struct explorer *explorer, struct test_case *test, struct essence essence) {
  g_autoptr(GPtrArray) owner = NULL;
  const struct outcome *outcome =
      count_broken_assumptions(explorer->goal, test) ? NULL : run_one(explorer, test, 0, &owner);
  if (!outcome || (outcome->ending == GEN_FAULTED) != (essence.finding != NULL))
    return false;
  if (essence.finding)
    return outcome->line == essence.finding->line &&
           g_str_has_prefix(outcome->fault->str, essence.finding->what);
  const GArray *wanted = essence.kept->probes;
  for (unsigned w = 0, p = 0; w < wanted->len; w++) {
    uint32_t probe = g_array_index(wanted, uint32_t, w);
    while (p < outcome->probes->len && g_array_index(outcome->probes, uint32_t, p) < probe)
      p++;
    if (tally_needs_probe(explorer->tally, probe) &&
        (p == outcome->probes->len || g_array_index(outcome->probes, uint32_t, p) != probe))
      return false;
  }
  return !essence.kept->sets ||
         (outcome->sets && memcmp(outcome->sets, g_bytes_get_data(essence.kept->sets, NULL),
                                  g_bytes_get_size(essence.kept->sets)) == 0);
}

/* Tries to leave out runs of settings, each half as long as the last. */
static struct test_case *shrunk(struct explorer *explorer, const struct test_case *original,
                                struct essence essence, unsigned runs) {
  struct test_case *test = test_case_copy(original);
  for (unsigned c = test->calls->len; c-- > 0;)
    for (unsigned length = MAX(call_at(test, c)->settings->len / 2, 1); length > 0; length /= 2)
      for (unsigned end = call_at(test, c)->settings->len; end > 0 && runs > 0; runs--) {
        unsigned count = MIN(length, end);
        end -= count;
        struct test_case *smaller = test_case_copy(test);
        g_array_remove_range(call_at(smaller, c)->settings, end, count);
        bool is_enough = has_essence(explorer, smaller, essence);
        test_case_free(is_enough ? test : smaller);
        test = is_enough ? smaller : test;
      }
  drop_unused_objects(test);
  return test;
}

static void shrink_all(struct explorer *explorer) {
  const struct goal *goal = explorer->goal;
  unsigned runs = (unsigned)MIN(goal->bench->generation->seconds * SHRINK_RATE, SHRINK_RUNS);
  for (unsigned t = 0; t < goal->tests->len; t++) {
    struct kept_test *kept = goal->tests->pdata[t];
    g_autoptr(TestCase) test = shrunk(explorer, kept->test, (struct essence){.kept = kept}, runs);
    g_autoptr(GPtrArray) first = NULL;
    g_autoptr(GPtrArray) second = NULL;
    struct kept_test *smaller =
        run_one(explorer, test, 0, &first) && run_one(explorer, test, OTHER_FILL, &second)
            ? kept_test_new(explorer, test, first->pdata[0], second->pdata[0])
            : NULL;
    if (smaller) {
      kept_test_free(kept);
      goal->tests->pdata[t] = smaller;
    }
  }
  for (unsigned f = 0; f < goal->findings->len; f++) {
    struct finding *finding = goal->findings->pdata[f];
    g_autoptr(TestCase) old = finding->test;
    finding->test =
        shrunk(explorer, old, (struct essence){.finding = finding}, finding->line ? runs / 2 : 0);
  }
}

void explorer_minimise(struct explorer *explorer) {
  GPtrArray *tests = explorer->goal->tests;
  unsigned open = count_open_without(explorer, NONE);
  for (unsigned t = tests->len; t-- > 0;)
    if (count_open_without(explorer, t) == open)
      g_ptr_array_remove_index(tests, t);
  if (!explorer->goal->bench->generation->runner) /* each try would link and start a simulator */
    shrink_all(explorer);
}
