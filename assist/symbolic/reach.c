/* Formulas for reaching statements, edges and paths, and the queries about them. */
#include "assist/symbolic/assumption.h"
#include "assist/symbolic/prover.h"

/* In Z3's resource units, of which it spends a few million a second. */
enum { PROOF_EFFORT = 400000, SUGGESTION_EFFORT = 200000 };

/* Contradictions mostly lie near the goal, so a query holds only so much of what comes before it.
   It holds less while the prover has spent more than its allowance, in the pool's work. */
enum { FULL_SIZE = 500, FRUGAL_SIZE = 40, ALLOWANCE = 40000000, ALLOWANCE_PER_GOAL = 150000 };

struct entry_reader {
  struct inputs_table *inputs;
  const struct assumption *assumption;
  const struct sample *sample; /* or NULL */
};

static formula read_at_entry(const struct input_place *places, uint32_t count, void *data) {
  const struct entry_reader *reader = data;
  const struct sample *sample = reader->sample;
  if (sample && count == 1 && assumption_repeats_for(reader->assumption, places) &&
      place_width(reader->inputs->program, places) == sample->variable->width)
    return sample->variable;
  formula value = NULL;
  for (uint32_t p = 0; p < count; p++) {
    struct input_place place = places[p];
    place.index = value ? value->number : place.index;
    value = input_at(reader->inputs, &place, 0)->variable;
  }
  return value;
}

static formula fact_of(struct prover *prover, guint index, const struct sample *sample) {
  struct entry_reader reader = {prover->inputs, prover->subject.assumptions->pdata[index], sample};
  return f_or(prover->pool, f_not(prover->pool, prover->granted->pdata[index]),
              assumption_truth(reader.assumption, prover->pool, 0, read_at_entry, &reader));
}

static uint32_t *find_marks(const struct subject *subject, struct items code) {
  uint32_t *marks = g_new0(uint32_t, subject->listed->edge_count);
  g_autofree uint32_t *counts = g_new0(uint32_t, subject->listed->edge_count);
  for (uint32_t s = code.first; s < code.first + code.count; s++) {
    const struct program_statement *statement = &subject->program->statements[s];
    if (statement->kind == STATEMENT_EDGE && statement->edge < subject->listed->edge_count) {
      marks[statement->edge] = s;
      counts[statement->edge]++;
    }
  }
  for (uint32_t e = 0; e < subject->listed->edge_count; e++)
    marks[e] = counts[e] == 1 ? marks[e] : NONE;
  return marks;
}

static void free_answer(void *premises) {
  if (premises)
    g_ptr_array_unref(premises);
}

struct prover *prover_new_with(const struct subject *subject, struct inputs_table *inputs) {
  struct prover *prover = g_new(struct prover, 1);
  struct items code = subject->program->functions[subject->function].statements;
  *prover = (struct prover){
      *subject,
      inputs,
      false,
      inputs->pool,
      unfolding_new(inputs, subject->function),
      code,
      find_marks(subject, code),
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free),
      g_hash_table_new_full(NULL, NULL, NULL, free_answer),
      g_ptr_array_new(),
      g_ptr_array_new(),
      g_hash_table_new(NULL, NULL),
      g_hash_table_new(NULL, NULL),
      false};
  for (uint32_t s = 0; s < code.count; s++)
    if (prover->unfolding->heeded[s])
      g_hash_table_add(prover->premises, prover->unfolding->heeded[s]);
  for (guint a = 0; subject->assumptions && a < subject->assumptions->len; a++) {
    g_ptr_array_add(prover->granted, f_variable(prover->pool, 1));
    g_hash_table_add(prover->premises, prover->granted->pdata[a]);
    g_ptr_array_add(prover->facts, fact_of(prover, a, NULL));
  }
  prover->has_conflict = prover->facts->len > 0 && refute(prover, f_truth(prover->pool, true));
  return prover;
}

struct prover *prover_new(const struct subject *subject) {
  struct prover *prover = prover_new_with(subject, inputs_table_new(subject->program));
  prover->owns_inputs = true;
  return prover;
}

void prover_free(struct prover *prover) {
  unfolding_free(prover->unfolding);
  g_free(prover->marks);
  g_hash_table_unref(prover->prefixes);
  g_hash_table_unref(prover->answers);
  g_ptr_array_unref(prover->granted);
  g_ptr_array_unref(prover->facts);
  g_hash_table_unref(prover->premises);
  g_hash_table_unref(prover->needed);
  if (prover->owns_inputs)
    inputs_table_free(prover->inputs);
  g_free(prover);
}

formula reach_statement(struct prover *prover, uint32_t statement) {
  formula guard = prover->unfolding->states[statement - prover->code.first].guard;
  return guard ? guard : f_truth(prover->pool, false);
}

formula reach_edge(struct prover *prover, uint32_t edge) {
  return prover->marks[edge] == NONE ? f_truth(prover->pool, true)
                                     : reach_statement(prover, prover->marks[edge]);
}

formula reach_node(struct prover *prover, uint32_t node) {
  const struct function *function = prover->subject.listed;
  formula reached = f_truth(prover->pool, node == 0);
  bool has_way_in = false;
  for (uint32_t e = 0; e < function->edge_count; e++) {
    if (function->edges[e].to == node) {
      reached = f_or(prover->pool, reached, reach_edge(prover, e));
      has_way_in = true;
    }
  }
  return has_way_in ? reached : f_truth(prover->pool, true);
}

formula reach_path(struct prover *prover, const GArray *edges) {
  const uint32_t *edge = (uint32_t *)edges->data, *marks = prover->marks;
  if (marks[edge[0]] == NONE)
    return f_truth(prover->pool, true);
  struct state state = prover->unfolding->states[marks[edge[0]] - prover->code.first];
  for (guint e = 1; state.guard && e < edges->len && marks[edge[e]] != NONE; e++) {
    g_autoptr(GBytes) prefix = g_bytes_new(edge, (e + 1) * sizeof *edge);
    const struct state *known = g_hash_table_lookup(prover->prefixes, prefix);
    state =
        known ? *known : unfold_step(prover->unfolding, marks[edge[e - 1]], state, marks[edge[e]]);
    if (!known)
      g_hash_table_insert(prover->prefixes, g_steal_pointer(&prefix),
                          g_memdup2(&state, sizeof state));
  }
  return state.guard ? state.guard : f_truth(prover->pool, false);
}

/* Returns the goal with the assumptions' facts, and adds the premises that they mention. */
static formula with_facts(struct prover *prover, formula goal, GPtrArray *premises) {
  struct formulas *pool = prover->pool;
  g_autoptr(GPtrArray) leaves = g_ptr_array_new();
  for (guint f = 0; f < prover->facts->len; f++)
    goal = f_and(pool, goal, prover->facts->pdata[f]);
  f_leaves(pool, &goal, 1, leaves);
  for (guint l = 0; l < leaves->len; l++)
    if (g_hash_table_contains(prover->premises, leaves->pdata[l]))
      g_ptr_array_add(premises, leaves->pdata[l]);
  const GArray *samples = prover->unfolding->samples;
  for (guint a = 0; a < prover->granted->len; a++) {
    for (guint s = 0; s < samples->len; s++) {
      const struct sample *sample = &g_array_index(samples, struct sample, s);
      if (sample->variable->visit == pool->visit && sample->place.root != ROOT_OBJECT &&
          assumption_repeats_for(prover->subject.assumptions->pdata[a], &sample->place))
        goal = f_and(pool, goal, fact_of(prover, a, sample));
    }
  }
  return goal;
}

/* Returns the premises that make the goal impossible, or NULL if they do not. */
static GPtrArray *core_of(struct prover *prover, formula goal, GPtrArray *premises) {
  g_autoptr(GPtrArray) query = g_ptr_array_copy(premises, NULL, NULL), core = g_ptr_array_new();
  g_ptr_array_add(query, goal);
  if (!f_is(goal, 0) &&
      solver_check(prover->inputs->solver, query, PROOF_EFFORT, core) != SOLUTION_IMPOSSIBLE)
    return NULL;
  g_ptr_array_remove(core, goal);
  return g_steal_pointer(&core);
}

static GPtrArray *minimal_core(struct prover *prover, formula goal) {
  g_autoptr(GPtrArray) premises = g_ptr_array_new();
  goal = with_facts(prover, goal, premises);
  /* The last solution often serves again. */
  for (guint p = 0; p < premises->len; p++)
    f_assign(prover->pool, premises->pdata[p], true);
  GPtrArray *core = f_evaluate(prover->pool, goal) ? NULL : core_of(prover, goal, premises);
  for (guint kept = 0; core && prover->owns_inputs && kept < core->len;) {
    g_autoptr(GPtrArray) fewer = g_ptr_array_copy(core, NULL, NULL);
    g_ptr_array_remove_index(fewer, kept);
    GPtrArray *smaller = core_of(prover, goal, fewer);
    kept += !smaller;
    if (smaller) {
      g_ptr_array_unref(core);
      core = smaller;
    }
  }
  return core;
}

/* A contradiction far from the goal is mostly one between comparisons of the same values. */
static GPtrArray *core_of_abridged(struct prover *prover, formula goal) {
  uint64_t allowance =
      ALLOWANCE + (uint64_t)ALLOWANCE_PER_GOAL * g_hash_table_size(prover->answers);
  bool is_frugal = !prover->owns_inputs || prover->pool->work > allowance;
  formula near = f_abridge(prover->pool, goal, is_frugal ? FRUGAL_SIZE : FULL_SIZE, false);
  GPtrArray *core = minimal_core(prover, near);
  return core || near == goal || is_frugal
             ? core
             : minimal_core(prover, f_abridge(prover->pool, goal, 4 * FULL_SIZE, true));
}

bool refute(struct prover *prover, formula goal) {
  GPtrArray *core;
  if (!g_hash_table_lookup_extended(prover->answers, goal, NULL, (void **)&core)) {
    core = core_of_abridged(prover, goal);
    g_hash_table_insert(prover->answers, goal, core);
  }
  for (guint p = 0; core && p < core->len; p++)
    g_hash_table_add(prover->needed, core->pdata[p]);
  return core != NULL;
}

/* Numbers the samples that the solution takes, as a test does. */
static void assign_samples(struct prover *prover) {
  const GArray *samples = prover->unfolding->samples;
  g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
  for (guint s = 0; s < samples->len; s++) {
    struct sample sample = g_array_index(samples, struct sample, s);
    if (!f_evaluate(prover->pool, sample.guard))
      continue;
    struct input *first = input_at(prover->inputs, &sample.place, 0);
    sample.place.occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(counts, first));
    g_hash_table_insert(counts, first, GUINT_TO_POINTER(sample.place.occurrence + 1));
    f_assign(prover->pool, input_at(prover->inputs, &sample.place, 0)->variable,
             sample.variable->value);
  }
}

bool suggest_inputs(struct prover *prover, formula goal) {
  g_autoptr(GPtrArray) query = g_ptr_array_new();
  goal = with_facts(prover, f_abridge(prover->pool, goal, 2 * FULL_SIZE, false), query);
  g_ptr_array_add(query, goal);
  g_ptr_array_add(query, f_not(prover->pool, prover->unfolding->doubt));
  if (solver_check(prover->inputs->solver, query, SUGGESTION_EFFORT, NULL) != SOLUTION_POSSIBLE)
    return false;
  assign_samples(prover);
  return true;
}
