/* Spends a function's budget: random search while it pays, symbolic execution and proofs, and
   then random search again from all that was found. */
#include <string.h>

#include "assist/generate/explorer.h"
#include "assist/generate/mutation.h"
#include "assist/symbolic/assumption.h"

enum { BATCH = 32, REPAIRS = 400 };

/* Of the budget. The rest is for shortening the tests, and for a reckoning that is too low. */
#define LAST_SHARE 0.82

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
    explorer->seconds += 2e-5;
  }
  if (broken > 0)
    g_clear_pointer(&test, test_case_free);
  return test;
}

static void try_batch(struct explorer *explorer) {
  enum { FAMILY = 4 };
  g_autoptr(GPtrArray) batch = g_ptr_array_new_with_free_func((GDestroyNotify)test_case_free);
  struct parent *parents[BATCH], *parent = NULL;
  for (unsigned b = 0; b < BATCH; b++) {
    if (b % FAMILY == 0)
      parent = b == 0 ? NULL : corpus_pick(explorer->corpus, explorer->random);
    parents[batch->len] = parent;
    struct test_case *test =
        repaired(explorer, parent ? mutated_test(explorer->goal, explorer->random, parent->test,
                                                 parent->comparisons)
                                  : random_test(explorer->goal, explorer->random));
    if (test)
      g_ptr_array_add(batch, test);
  }
  g_autoptr(GPtrArray) outcomes = explorer_try(explorer, batch);
  for (unsigned b = 0; outcomes && b < outcomes->len; b++)
    if (parents[b])
      parents[b]->spent += ((struct outcome *)outcomes->pdata[b])->cost;
}

/* Goes on until explorer->seconds is `end`, or `patience` more than at the last gain. */
static void search_randomly(struct explorer *explorer, double end, double patience) {
  double last_gain = explorer->seconds;
  for (unsigned before; (before = count_undecided(explorer)) > 0 && !explorer->error &&
                        explorer->seconds < MIN(end, last_gain + patience);) {
    try_batch(explorer);
    if (count_undecided(explorer) < before)
      last_gain = explorer->seconds;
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

/* Tries each open obligation once, going on where it stopped, until it is `end`. */
static void prove_open(struct explorer *explorer, double end) {
  struct goal *goal = explorer->goal;
  if (count_undecided(explorer) == 0 || explorer->next_proof == goal->open->len)
    return;
  struct subject subject = subject_of(goal);
  struct prover *prover = prover_new(&subject);
  note_unsupported(goal, prover_obstacle(prover));
  end += prover_seconds(prover);
  while (explorer->next_proof < goal->open->len &&
         explorer->seconds + prover_seconds(prover) < end) {
    unsigned o = explorer->next_proof++;
    struct proof *proof = explorer->is_open[o] ? prove_infeasible(prover, open_at(goal, o)) : NULL;
    goal->proofs[o] = proof ? g_strdup(proof->reason) : NULL;
    proof_free(proof);
  }
  explorer->seconds += prover_seconds(prover);
  prover_free(prover);
}

static bool has_inputs(const struct goal *goal) {
  if (goal->assumptions->len == 0)
    return true;
  struct subject subject = subject_of(goal);
  struct prover *prover = prover_new(&subject);
  bool conflicts = prover_assumptions_conflict(prover);
  prover_free(prover);
  return !conflicts;
}

struct symbolic_run {
  struct explorer *explorer;
  GArray *indexes; /* unsigned: the goal's number for each of the request's obligations */
};

static void tell_decided(const struct symbolic_run *run, bool *is_decided) {
  for (unsigned i = 0; i < run->indexes->len; i++) {
    unsigned o = g_array_index(run->indexes, unsigned, i);
    is_decided[i] = !run->explorer->is_open[o] || run->explorer->goal->proofs[o];
  }
}

static void prove_meanwhile(bool *is_decided, void *data) {
  const struct symbolic_run *run = data;
  prove_open(run->explorer,
             run->explorer->seconds + run->explorer->goal->bench->generation->seconds * 0.4);
  tell_decided(run, is_decided);
}

static bool run_candidate(const struct candidate *candidate, bool *covered, void *data) {
  const struct symbolic_run *run = data;
  g_autoptr(GPtrArray) tests = g_ptr_array_new();
  g_ptr_array_add(tests, (void *)candidate->test);
  g_autoptr(GPtrArray) outcomes = count_broken_assumptions(run->explorer->goal, candidate->test)
                                      ? NULL
                                      : explorer_try(run->explorer, tests);
  bool has_ended = outcomes && ((struct outcome *)outcomes->pdata[0])->ending != GEN_FAULTED;
  tell_decided(run, covered);
  return has_ended;
}

static void search_symbolically(struct explorer *explorer, double end) {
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
    stubs[s] = is_stubbed(program, &program->symbols[s]) ||
               is_missing_global(program, &program->symbols[s]);
  g_autoptr(Observation) known = tally_observe(explorer->tally);
  struct unsupported unsupported = search_tests(
      &(struct search_request){.subject = subject_of(goal),
                               .obligations = (const struct obligation *)(void *)wanted->data,
                               .obligation_count = wanted->len,
                               .is_stubbed = stubs,
                               .is_host = !generation->runner,
                               .known = known,
                               .order = generation->order,
                               .seed = generation->seed,
                               .seconds = end,
                               .spent = &explorer->seconds,
                               .run = run_candidate,
                               .prove = prove_meanwhile,
                               .data = &(struct symbolic_run){explorer, indexes}});
  if (count_undecided(explorer) > 0)
    note_unsupported(goal, unsupported);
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
    search_randomly(explorer, seconds * LAST_SHARE, seconds);
    return;
  }
  search_randomly(explorer, seconds * 0.05, seconds * 0.005);
  if (count_undecided(explorer) > 0 && !has_inputs(goal)) {
    goal_note(goal, (struct place){0}, "no input meets the preconditions");
    return;
  }
  if (count_undecided(explorer) > 0)
    search_symbolically(explorer, seconds * LAST_SHARE);
  prove_open(explorer, seconds * LAST_SHARE);
  search_randomly(explorer, seconds * LAST_SHARE, seconds);
}

bool goal_explore(struct goal *goal, GError **error) {
  if (!goal->in_harness) {
    goal_note(goal, (struct place){0}, "not supported: code that differs under sanitizers");
    return true;
  }
  struct tally *tally = tally_new(goal);
  const char *name = goal->copy->function->name;
  struct explorer explorer = {
      .goal = goal,
      .executor = executor_new(goal),
      .tally = tally,
      .random = g_rand_new_with_seed(goal->bench->generation->seed ^ g_str_hash(name)),
      .corpus = corpus_new(goal),
      .sets =
          g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
      .is_kept_probe = g_new0(bool, goal->bench->harness->probe_count + 1UL),
      .is_open = g_new(bool, goal->open->len)};
  tally_find_open(tally, explorer.is_open);
  search(&explorer);
  if (count_undecided(&explorer) > 0)
    note_registers(goal);
  explorer_minimise(&explorer, goal->bench->generation->seconds * 0.88);
  executor_free(explorer.executor);
  tally_free(tally);
  g_rand_free(explorer.random);
  corpus_free(explorer.corpus);
  g_hash_table_unref(explorer.sets);
  g_free(explorer.is_kept_probe);
  g_free(explorer.is_open);
  if (explorer.error)
    g_propagate_error(error, explorer.error);
  return !explorer.error;
}
