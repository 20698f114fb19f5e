/* Spends a function's budget: random search while it pays, proofs, symbolic execution, and then
   random search again from all that was found. */
#include <string.h>

#include "assist/generate/explorer.h"
#include "assist/generate/mutation.h"
#include "assist/symbolic/assumption.h"

/* Budgets are counts, so that a seed gives the same tests. The fork server runs about 1,000
   candidates a second, and a simulator a tenth of that. */
enum { HOST_RATE = 1000, TARGET_RATE = 100, HOST_BATCH = 8, TARGET_BATCH = 32 };
enum { PATIENCE = 120, REPAIRS = 400 };

static unsigned count_undecided(const struct explorer *explorer) {
  unsigned count = 0;
  for (unsigned o = 0; o < explorer->goal->open->len; o++)
    count += explorer->is_open[o] && !explorer->goal->proofs[o];
  return count;
}

/* Changes the test, never for the worse, until it meets the preconditions. NULL if it does not. */
static struct test_case *repaired(struct explorer *explorer, struct test_case *test) {
  unsigned broken = count_broken_assumptions(explorer->goal, test);
  for (unsigned r = 0; r < REPAIRS && broken > 0; r++) {
    struct test_case *changed = mutated_test(explorer->goal, explorer->random, test, NULL);
    unsigned count = count_broken_assumptions(explorer->goal, changed);
    test_case_free(count <= broken ? test : changed);
    test = count <= broken ? changed : test;
    broken = MIN(broken, count);
  }
  if (broken > 0)
    g_clear_pointer(&test, test_case_free);
  return test;
}

/* Recent parents got furthest. */
static struct test_case *next_candidate(struct explorer *explorer) {
  int count = (int)explorer->parents->len;
  if (count == 0 || g_rand_int_range(explorer->random, 0, 8) == 0)
    return repaired(explorer, random_test(explorer->goal, explorer->random));
  int age = g_rand_int_range(explorer->random, 0, g_rand_int_range(explorer->random, 1, 2 * count));
  const struct parent *parent = explorer->parents->pdata[count - 1 - age % count];
  return repaired(
      explorer, mutated_test(explorer->goal, explorer->random, parent->test, parent->comparisons));
}

static void search_randomly(struct explorer *explorer, double seconds, uint64_t patience) {
  bool is_target = explorer->goal->bench->generation->runner;
  uint64_t end = explorer->effort + (uint64_t)(seconds * (is_target ? TARGET_RATE : HOST_RATE));
  uint64_t last_gain = explorer->effort;
  while (count_undecided(explorer) > 0 && !explorer->error && explorer->effort < end &&
         explorer->effort - last_gain < patience) {
    g_autoptr(GPtrArray) batch = g_ptr_array_new_with_free_func((GDestroyNotify)test_case_free);
    for (unsigned b = 0; b < (is_target ? TARGET_BATCH : HOST_BATCH); b++) {
      struct test_case *test = next_candidate(explorer);
      if (test)
        g_ptr_array_add(batch, test);
      else
        explorer->effort += REPAIRS / 40;
    }
    unsigned before = count_undecided(explorer);
    explorer_try(explorer, batch);
    if (count_undecided(explorer) < before)
      last_gain = explorer->effort;
  }
}

static void note_unsupported(struct goal *goal, struct unsupported unsupported) {
  if (unsupported.what)
    goal_note(goal, unsupported.at, "not supported: %s", unsupported.what);
}

static struct subject subject_of(const struct goal *goal) {
  return (struct subject){goal->bench->program, goal->function, function_of(goal->source),
                          goal->assumptions};
}

/* Returns false if the preconditions contradict each other. */
static bool prove_open(struct explorer *explorer) {
  struct goal *goal = explorer->goal;
  struct subject subject = subject_of(goal);
  struct prover *prover = prover_new(&subject);
  bool has_inputs = !prover_assumptions_conflict(prover);
  note_unsupported(goal, prover_obstacle(prover));
  for (unsigned o = 0; has_inputs && o < goal->open->len; o++) {
    struct proof *proof = explorer->is_open[o] ? prove_infeasible(prover, open_at(goal, o)) : NULL;
    if (proof) {
      goal->proofs[o] = g_strdup(proof->reason);
      proof_free(proof);
    }
  }
  prover_free(prover);
  return has_inputs;
}

struct symbolic_run {
  struct explorer *explorer;
  GArray *indexes; /* unsigned: the goal's number for each of the request's obligations */
};

static bool run_candidate(const struct candidate *candidate, bool *covered, void *data) {
  const struct symbolic_run *run = data;
  g_autoptr(GPtrArray) tests = g_ptr_array_new();
  g_ptr_array_add(tests, (void *)candidate->test);
  bool has_ended = count_broken_assumptions(run->explorer->goal, candidate->test) == 0 &&
                   explorer_try(run->explorer, tests) > 0;
  for (unsigned i = 0; i < run->indexes->len; i++)
    covered[i] = !run->explorer->is_open[g_array_index(run->indexes, unsigned, i)];
  return has_ended;
}

static void search_symbolically(struct explorer *explorer, double seconds) {
  struct goal *goal = explorer->goal;
  const struct generation *generation = goal->bench->generation;
  const struct program *program = goal->bench->program;
  g_autoptr(GArray) indexes = g_array_new(false, false, sizeof(unsigned));
  g_autoptr(GArray) wanted = g_array_new(false, false, sizeof(struct obligation));
  for (unsigned o = 0; o < goal->open->len; o++)
    if (explorer->is_open[o] && !goal->proofs[o]) {
      g_array_append_val(indexes, o);
      g_array_append_vals(wanted, open_at(goal, o), 1);
    }
  g_autofree bool *stubs = g_new(bool, program->symbols_count);
  for (size_t s = 0; s < program->symbols_count; s++)
    stubs[s] = is_stubbed(program, &program->symbols[s]);
  struct search_result result = search_tests(
      &(struct search_request){.subject = subject_of(goal),
                               .obligations = (const struct obligation *)(void *)wanted->data,
                               .obligation_count = wanted->len,
                               .is_stubbed = stubs,
                               .has_registers = !generation->runner,
                               .order = generation->order,
                               .seed = generation->seed,
                               .seconds = seconds,
                               .run = run_candidate,
                               .data = &(struct symbolic_run){explorer, indexes}});
  if (count_undecided(explorer) > 0)
    note_unsupported(goal, result.unsupported);
}

static void note_registers(struct goal *goal) {
  note_unsupported(goal, goal->reach->low_register);
  for (unsigned r = 0; goal->bench->generation->runner && r < goal->reach->roots->len; r++) {
    const struct input_root *root = &g_array_index(goal->reach->roots, struct input_root, r);
    if (root->place.root == ROOT_REGISTER)
      goal_note(goal, root->at,
                "not supported: setting the register at 0x%" G_GINT64_MODIFIER
                "x, which the simulator owns",
                root->place.index);
  }
}

static void search(struct explorer *explorer) {
  struct goal *goal = explorer->goal;
  double seconds = goal->bench->generation->seconds;
  if (goal->bench->generation->is_random_only) {
    search_randomly(explorer, seconds, UINT64_MAX);
    return;
  }
  search_randomly(explorer, seconds * 0.2, PATIENCE);
  if (count_undecided(explorer) > 0 && !prove_open(explorer)) {
    goal_note(goal, (struct place){0}, "no input meets the preconditions");
    return;
  }
  if (count_undecided(explorer) > 0)
    search_symbolically(explorer, seconds * 0.4);
  search_randomly(explorer, seconds * 0.3, UINT64_MAX);
}

static void parent_free(void *data) {
  struct parent *parent = data;
  test_case_free(parent->test);
  g_array_unref(parent->comparisons);
  g_free(parent);
}

bool goal_explore(struct goal *goal, GError **error) {
  struct tally *tally = tally_new(goal);
  if (!tally) {
    goal_note(goal, (struct place){0}, "not supported: code that differs under sanitizers");
    return true;
  }
  const char *name = goal->copy->function->name;
  struct explorer explorer = {
      .goal = goal,
      .executor = executor_new(goal),
      .tally = tally,
      .random = g_rand_new_with_seed(goal->bench->generation->seed ^ g_str_hash(name)),
      .parents = g_ptr_array_new_with_free_func(parent_free),
      .features = g_hash_table_new(NULL, NULL),
      .sets =
          g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
      .is_kept_probe = g_new0(bool, goal->bench->harness->probe_count + 1UL),
      .is_open = g_new(bool, goal->open->len)};
  tally_find_open(tally, explorer.is_open);
  search(&explorer);
  if (count_undecided(&explorer) > 0)
    note_registers(goal);
  explorer_minimise(&explorer);
  executor_free(explorer.executor);
  tally_free(tally);
  g_rand_free(explorer.random);
  g_ptr_array_unref(explorer.parents);
  g_hash_table_unref(explorer.features);
  g_hash_table_unref(explorer.sets);
  g_free(explorer.is_kept_probe);
  g_free(explorer.is_open);
  if (explorer.error)
    g_propagate_error(error, explorer.error);
  return !explorer.error;
}
