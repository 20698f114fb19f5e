/* Runs the function, then inverts one choice of a run at a time. The directed order first takes the
   choices that lead somewhere new, then those that are new after as many rounds or the last 2, 5
   and 12 choices. It also asks the prover's formulas, which join all paths, for inputs that reach
   what is still open.
 */
#include "assist/symbolic/goals.h"
#include "assist/symbolic/inversion.h"
#include "assist/symbolic/progress.h"
#include "assist/symbolic/prover.h"

enum { LEVELS = 7, MOST_REPAIRS = 24, MOST_TURNS_OF_STATEMENT = 40, MOST_FORMULAS = 3000000 };
/* Getting one step further in a loop counts as new here, as in matching a signature. */
enum { COUNTING_LEVEL = 2 };
#define WORK_PER_SECOND 35e6

struct value {
  formula variable;
  uint64_t bits;
};

struct path {
  GArray *choices, *values;
  struct sequence sequence;
};

/* A way not taken. Its keys name it with ever more of what came before; the last with all. */
struct turn {
  const struct path *path;
  uint32_t choice;
  uint64_t keys[LEVELS];
};

struct search {
  const struct search_request *request;
  struct inputs_table *inputs;
  struct progress *progress;
  struct inverter inverter;
  GPtrArray *paths;
  GQueue turns[LEVELS];
  GHashTable *tried, *queued; /* sets of keys */
  bool has_static_state;
  struct search_result result;
};

static void free_path(void *data) {
  struct path *path = data;
  g_array_unref(path->choices);
  g_array_unref(path->values);
  g_free(path);
}

static bool is_over(const struct search *search) {
  const struct search_request *request = search->request;
  const struct formulas *pool = search->inputs->pool;
  return search->progress->open_count == 0 ||
         (double)pool->work > request->seconds * WORK_PER_SECOND ||
         g_hash_table_size(pool->all) > MOST_FORMULAS;
}

/* Gives the inputs the values of a path, or for NULL their usual ones. */
static void restore(struct search *search, const struct path *path) {
  struct formulas *pool = search->inputs->pool;
  GHashTableIter all;
  g_hash_table_iter_init(&all, search->inputs->by_place);
  for (struct input *input; g_hash_table_iter_next(&all, (void **)&input, NULL); pool->work++) {
    f_assign(pool, input->variable, input->usual);
    if (input->tie)
      f_assign(pool, input->tie, 0);
  }
  for (guint v = 0; path && v < path->values->len; v++) {
    struct value value = g_array_index(path->values, struct value, v);
    f_assign(pool, value.variable, value.bits);
  }
}

/* What a run has done before a choice. */
struct context {
  uint64_t recent[12], whole;
  uint64_t *vectors; /* by decision: a hash of its conditions so far */
  GArray *tours;     /* uint64_t: hashes of the wanted paths' beginnings that it is on */
  uint32_t edges_done;
  GHashTable *times; /* how often it has gone each way */
};

static void follow_edge(const struct search *search, struct context *context, uint32_t index) {
  GArray *tours = context->tours;
  g_array_append_val(tours, (uint64_t){0});
  for (guint t = tours->len; t-- > 0;) {
    uint64_t *tour = &g_array_index(tours, uint64_t, t);
    *tour = mix(*tour, index);
    if (!g_hash_table_contains(search->progress->prefixes, GSIZE_TO_POINTER(*tour)))
      g_array_remove_index_fast(tours, t);
  }
  const struct flow_edge *edge =
      index == NONE ? NULL : &search->request->subject.listed->edges[index];
  if (edge && is_condition_edge(edge))
    context->vectors[edge->owner] = mix(edge->part ? context->vectors[edge->owner] : 0, index);
}

static void make_keys(const struct search *search, const struct context *context,
                      const struct choice *choice, bool is_other, uint64_t keys[LEVELS]) {
  static const int lengths[LEVELS - 1] = {0, 0, 0, 2, 5, 12};
  uint32_t index = is_other ? choice->other_edge : choice->own_edge;
  const struct flow_edge *edge =
      index == NONE ? NULL : &search->request->subject.listed->edges[index];
  uint64_t key =
      mix(mix(choice->statement, choice->kind), is_other ? choice->other_way : choice->way);
  guint times = GPOINTER_TO_UINT(g_hash_table_lookup(context->times, GSIZE_TO_POINTER(key)));
  if (!is_other)
    g_hash_table_insert(context->times, GSIZE_TO_POINTER(key), GUINT_TO_POINTER(times + 1));
  keys[LEVELS - 1] = mix(key, context->whole);
  if (edge && is_condition_edge(edge) && edge->part > 0)
    key = mix(key, context->vectors[edge->owner]);
  for (guint t = 0; edge && t < context->tours->len; t++) {
    uint64_t tour = mix(g_array_index(context->tours, uint64_t, t), index);
    key ^= g_hash_table_contains(search->progress->prefixes, GSIZE_TO_POINTER(tour)) ? tour : 0;
  }
  for (int level = 0, used = 0; level < LEVELS - 1; level++) {
    while (used < lengths[level])
      key = mix(key, context->recent[used++]);
    keys[level] = level == COUNTING_LEVEL ? mix(key, times) : key;
  }
}

static void queue_turn(struct search *search, struct turn turn, enum choice_kind kind) {
  int level = kind == CHOICE_VALUE ? COUNTING_LEVEL + 1 : kind == CHOICE_CALLEE;
  if (!g_hash_table_add(search->queued, GSIZE_TO_POINTER(turn.keys[LEVELS - 1])))
    return;
  if (search->request->order != SEARCH_DIRECTED)
    level = LEVELS - 1;
  g_queue_push_tail(&search->turns[level], g_memdup2(&turn, sizeof turn));
}

/* Notes the way that a run took. That of a failed run is still worth taking in another. */
static void follow_choice(struct search *search, struct context *context,
                          const struct choice *choice, bool has_failed) {
  uint64_t keys[LEVELS];
  make_keys(search, context, choice, false, keys);
  for (int r = G_N_ELEMENTS(context->recent) - 1; r > 0; r--)
    context->recent[r] = context->recent[r - 1];
  context->recent[0] = mix(choice->statement, choice->way);
  if (choice->kind == CHOICE_VALUE) {
    formula fixed = choice->held->operands[0] ? choice->held->operands[0] : choice->held;
    context->whole = mix(context->whole, f_evaluate(search->inputs->pool, fixed));
    return;
  }
  context->whole = mix(context->whole, context->recent[0]);
  g_hash_table_add(search->queued, GSIZE_TO_POINTER(keys[LEVELS - 1]));
  for (int level = 0; !has_failed && level < LEVELS - 1; level++)
    g_hash_table_add(search->tried, GSIZE_TO_POINTER(keys[level]));
}

static void queue_turns(struct search *search, const struct trace *trace, const struct path *path) {
  g_autofree uint64_t *vectors =
      g_new0(uint64_t, search->request->subject.listed->decision_count + 1UL);
  g_autoptr(GArray) tours = g_array_new(false, false, sizeof(uint64_t));
  g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL), times = g_hash_table_new(NULL, NULL);
  struct sequence sequence = path->sequence;
  struct context context = {.whole = mix(mix(sequence.calls, sequence.repeats), sequence.repeated),
                            vectors,
                            tours,
                            0,
                            times};
  for (uint32_t c = 0; c < trace->choices->len; c++) {
    const struct choice *choice = &g_array_index(trace->choices, struct choice, c);
    if (choice->kind == CHOICE_NEED)
      continue;
    while (context.edges_done < choice->edge_count)
      follow_edge(search, &context, g_array_index(trace->edges, uint32_t, context.edges_done++));
    search->inputs->pool->work += 30 + tours->len;
    void *name = GSIZE_TO_POINTER(mix(choice->statement, choice->other_way));
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name));
    struct turn turn = {path, c, {0}};
    if (choice->other->kind != F_CONSTANT &&
        count < (choice->kind == CHOICE_VALUE ? 1 : MOST_TURNS_OF_STATEMENT)) {
      g_hash_table_insert(counts, name, GUINT_TO_POINTER(count + 1));
      make_keys(search, &context, choice, true, turn.keys);
      queue_turn(search, turn, choice->kind);
    }
    if (f_is(choice->held, 1) && choice->other->kind != F_CONSTANT)
      continue;
    follow_choice(search, &context, choice, !trace->test);
  }
}

static void keep_path(struct search *search, const struct trace *trace, struct sequence sequence) {
  struct path *path = g_new(struct path, 1);
  *path = (struct path){g_array_ref(trace->choices),
                        g_array_new(false, false, sizeof(struct value)), sequence};
  for (guint i = 0; i < trace->inputs->len; i++) {
    const struct input *input = trace->inputs->pdata[i];
    g_array_append_val(path->values, ((struct value){input->variable, input->variable->value}));
    if (input->tie)
      g_array_append_val(path->values, ((struct value){input->tie, input->tie->value}));
  }
  g_ptr_array_add(search->paths, path);
  queue_turns(search, trace, path);
}

/* Runs on the present values, and changes them while that cures a fault. */
static void explore(struct search *search, struct sequence sequence) {
  for (int repairs = 0; repairs < MOST_REPAIRS && !is_over(search); repairs++) {
    struct trace *trace = machine_run(search->request, search->inputs, sequence);
    search->result.paths++;
    search->inputs->pool->work +=
        500 + (trace->edges->len + 20UL) * search->progress->open_count / 4;
    search->has_static_state |= trace->has_static_state;
    if (!search->result.unsupported.what)
      search->result.unsupported = trace->unsupported;
    if (trace->test)
      progress_offer(search->progress, trace);
    keep_path(search, trace, sequence);
    bool is_repaired = trace->unmet &&
                       invert(&search->inverter, trace->choices, trace->choices->len, trace->unmet);
    trace_free(trace);
    if (!is_repaired)
      return;
  }
}

static struct turn *next_turn(struct search *search, int last_level) {
  for (int level = 0; level < LEVELS - 1 && level <= last_level; level++) {
    for (struct turn *turn; (turn = g_queue_pop_head(&search->turns[level]));) {
      if (g_hash_table_add(search->tried, GSIZE_TO_POINTER(turn->keys[level])))
        return turn;
      g_queue_push_tail(&search->turns[level + 1], turn);
    }
  }
  GQueue *rest = &search->turns[LEVELS - 1];
  enum search_order order = search->request->order;
  if (last_level < LEVELS - 1 || rest->length == 0)
    return NULL;
  if (order == SEARCH_DEPTH_FIRST)
    return g_queue_pop_tail(rest);
  /* Rotating the queue picks among many at little cost. */
  for (int skips =
           order == SEARCH_BREADTH_FIRST ? 0 : g_rand_int_range(search->inverter.random, 0, 256);
       skips > 0; skips--)
    g_queue_push_tail_link(rest, g_queue_pop_head_link(rest));
  return g_queue_pop_head(rest);
}

static void take_turns(struct search *search, int last_level, uint32_t most) {
  for (; most > 0 && !is_over(search); most--) {
    g_autofree struct turn *turn = next_turn(search, last_level);
    if (!turn)
      return;
    const GArray *choices = turn->path->choices;
    restore(search, turn->path);
    if (invert(&search->inverter, choices, turn->choice,
               g_array_index(choices, struct choice, turn->choice).other))
      explore(search, turn->path->sequence);
  }
}

/* Spends at most a third of the budget. */
static void follow_suggestions(struct search *search) {
  const struct search_request *request = search->request;
  struct formulas *pool = search->inputs->pool;
  double limit = (double)pool->work + request->seconds * WORK_PER_SECOND / 3;
  struct prover *prover = prover_new_with(&request->subject, search->inputs);
  for (uint32_t o = 0;
       o < request->obligation_count && !is_over(search) && (double)pool->work < limit; o++) {
    formula goals[2];
    unsigned count =
        search->progress->covered[o] ? 0 : goals_for(prover, &request->obligations[o], goals);
    for (unsigned g = 0; g < count && !search->progress->covered[o]; g++) {
      restore(search, NULL);
      if (!f_is(goals[g], 1) && suggest_inputs(prover, goals[g]))
        explore(search, (struct sequence){1, 0, 1});
    }
    take_turns(search, 0, UINT32_MAX);
  }
  prover_free(prover);
}

/* Static locals need more calls, and counters in them need one call many times. */
static void lengthen_sequences(struct search *search) {
  static const struct sequence sequences[] = {{2, 0, 1},   {3, 0, 1},   {2, 0, 12},
                                              {4, 0, 1},   {3, 1, 12},  {6, 0, 1},
                                              {2, 0, 110}, {3, 1, 110}, {2, 0, 300}};
  enum { STARTS = 24, TURNS = 300 };
  guint known = search->paths->len;
  for (size_t s = 0; s < G_N_ELEMENTS(sequences) && known > 0; s++) {
    for (guint start = 0; start < MIN(known, STARTS) && !is_over(search); start++) {
      restore(search, search->paths->pdata[known <= STARTS ? start : start * known / STARTS]);
      explore(search, sequences[s]);
    }
    take_turns(search, LEVELS - 2, TURNS);
  }
}

struct search_result search_tests(const struct search_request *request) {
  enum { EARLY_TURNS = 400 };
  struct inputs_table *inputs = inputs_table_new(request->subject.program);
  g_autoptr(GRand) random = g_rand_new_with_seed(request->seed);
  g_autoptr(GHashTable) leaves =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                        tried = g_hash_table_new(NULL, NULL), queued = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(free_path);
  struct search search = {
      request,        inputs,         progress_new(request), {inputs, random, leaves, 0},
      .paths = paths, .tried = tried, .queued = queued};
  explore(&search, (struct sequence){1, 0, 1});
  take_turns(&search, request->order == SEARCH_DIRECTED ? COUNTING_LEVEL + 1 : LEVELS - 1,
             EARLY_TURNS);
  if (request->order == SEARCH_DIRECTED && !is_over(&search))
    follow_suggestions(&search);
  if (search.has_static_state)
    lengthen_sequences(&search);
  take_turns(&search, LEVELS - 1, UINT32_MAX);
  search.result.queries = search.inverter.queries;
  search.result.candidates = search.progress->candidates;
  for (int level = 0; level < LEVELS; level++)
    g_queue_clear_full(&search.turns[level], g_free);
  progress_free(search.progress);
  inputs_table_free(inputs);
  return search.result;
}
