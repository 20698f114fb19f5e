/* Queues each way under keys that name it with ever more of what came before. The directed order
   takes first those whose shortest key is new. */
#include "assist/symbolic/turns.h"

#include "assist/symbolic/goals.h"

enum { MOST_REPAIRS = 24, MOST_TURNS_OF_STATEMENT = 40 };

struct turn {
  const struct path *path;
  uint32_t choice, way;
  uint64_t keys[LEVELS];
};

struct turns {
  struct searcher *searcher;
  const struct search_request *request;
  GPtrArray *paths;
  GQueue queues[LEVELS];
  GHashTable *tried, *queued; /* sets of keys */
};

struct turns *turns_new(struct searcher *searcher) {
  struct turns *turns = g_new(struct turns, 1);
  *turns =
      (struct turns){searcher, searcher->request, g_ptr_array_new_with_free_func(path_unref),
                     .tried = g_hash_table_new(NULL, NULL), .queued = g_hash_table_new(NULL, NULL)};
  return turns;
}

void turns_free(struct turns *turns) {
  for (int level = 0; level < LEVELS; level++)
    g_queue_clear_full(&turns->queues[level], g_free);
  g_ptr_array_unref(turns->paths);
  g_hash_table_unref(turns->tried);
  g_hash_table_unref(turns->queued);
  g_free(turns);
}

const GPtrArray *turns_paths(const struct turns *turns) { return turns->paths; }

/* What a run has done before a choice. */
struct context {
  uint64_t recent[12], whole;
  uint64_t *vectors; /* by decision: a hash of its conditions so far */
  GArray *tours;     /* uint64_t: hashes of the wanted paths' beginnings that it is on */
  uint32_t edges_done;
  GHashTable *times;  /* how often it has gone each way */
  GHashTable *counts; /* how often each statement's ways were queued */
};

static void follow_edge(const struct turns *turns, struct context *context, uint32_t index) {
  GArray *tours = context->tours;
  g_array_append_val(tours, (uint64_t){0});
  for (guint t = tours->len; t-- > 0;) {
    uint64_t *tour = &g_array_index(tours, uint64_t, t);
    *tour = mix(*tour, index);
    if (!g_hash_table_contains(turns->searcher->progress->prefixes, GSIZE_TO_POINTER(*tour)))
      g_array_remove_index_fast(tours, t);
  }
  const struct flow_edge *edge =
      index == NONE ? NULL : &turns->request->subject.listed->edges[index];
  if (edge && is_condition_edge(edge))
    context->vectors[edge->owner] = mix(edge->part ? context->vectors[edge->owner] : 0, index);
}

static void make_keys(const struct turns *turns, const struct context *context,
                      const struct choice *choice, uint32_t way, uint64_t keys[LEVELS]) {
  static const int lengths[LEVEL_ANY] = {0, 0, 0, 2, 5, 12};
  uint32_t index = edge_of_way(turns->request->subject.program, choice, way);
  const struct flow_edge *edge =
      index == NONE ? NULL : &turns->request->subject.listed->edges[index];
  uint64_t key = mix(mix(choice->statement, choice->kind), way);
  guint times = GPOINTER_TO_UINT(g_hash_table_lookup(context->times, GSIZE_TO_POINTER(key)));
  if (way == choice->way)
    g_hash_table_insert(context->times, GSIZE_TO_POINTER(key), GUINT_TO_POINTER(times + 1));
  keys[LEVEL_ANY] = mix(key, context->whole);
  if (edge && is_condition_edge(edge) && edge->part > 0)
    key = mix(key, context->vectors[edge->owner]);
  for (guint t = 0; edge && t < context->tours->len; t++) {
    uint64_t tour = mix(g_array_index(context->tours, uint64_t, t), index);
    key ^= g_hash_table_contains(turns->searcher->progress->prefixes, GSIZE_TO_POINTER(tour)) ? tour
                                                                                              : 0;
  }
  for (int level = 0, used = 0; level < LEVEL_ANY; level++) {
    while (used < lengths[level])
      key = mix(key, context->recent[used++]);
    keys[level] = level == LEVEL_COUNTING ? mix(key, times) : key;
  }
}

static void queue_turn(struct turns *turns, struct turn turn, enum choice_kind kind) {
  int level = kind == CHOICE_VALUE ? LEVEL_AFTER_2 : kind == CHOICE_OWN ? LEVEL_OWN : LEVEL_CALLEE;
  if (!g_hash_table_add(turns->queued, GSIZE_TO_POINTER(turn.keys[LEVEL_ANY])))
    return;
  if (turns->request->order != SEARCH_DIRECTED)
    level = LEVEL_ANY;
  g_queue_push_tail(&turns->queues[level], g_memdup2(&turn, sizeof turn));
}

/* Notes the way that a run took. That of a failed run is still worth taking in another. */
static void follow_choice(struct turns *turns, struct context *context, const struct choice *choice,
                          bool has_failed) {
  uint64_t keys[LEVELS];
  make_keys(turns, context, choice, choice->way, keys);
  for (int r = G_N_ELEMENTS(context->recent) - 1; r > 0; r--)
    context->recent[r] = context->recent[r - 1];
  context->recent[0] = mix(choice->statement, choice->way);
  if (choice->kind == CHOICE_VALUE) {
    formula fixed = choice->held->operands[0] ? choice->held->operands[0] : choice->held;
    context->whole = mix(context->whole, f_evaluate(turns->searcher->inputs->pool, fixed));
    return;
  }
  context->whole = mix(context->whole, context->recent[0]);
  g_hash_table_add(turns->queued, GSIZE_TO_POINTER(keys[LEVEL_ANY]));
  for (int level = 0; !has_failed && level < LEVEL_ANY; level++)
    g_hash_table_add(turns->tried, GSIZE_TO_POINTER(keys[level]));
}

static void queue_ways(struct turns *turns, const struct context *context, struct turn turn) {
  const struct choice *choice = choice_at(turn.path, turn.choice);
  void *name = GSIZE_TO_POINTER(mix(choice->statement, choice->kind));
  guint count = GPOINTER_TO_UINT(g_hash_table_lookup(context->counts, name));
  if (count >= (choice->kind == CHOICE_VALUE ? 1 : MOST_TURNS_OF_STATEMENT))
    return;
  g_hash_table_insert(context->counts, name, GUINT_TO_POINTER(count + 1));
  for (; turn.way < way_count(turns->request->subject.program, choice); turn.way++)
    if (turn.way != choice->way) {
      turns->searcher->inputs->pool->work += 20 + context->tours->len;
      make_keys(turns, context, choice, turn.way, turn.keys);
      queue_turn(turns, turn, choice->kind);
    }
}

static void queue_turns(struct turns *turns, const struct path *path) {
  g_autofree uint64_t *vectors =
      g_new0(uint64_t, turns->request->subject.listed->decision_count + 1UL);
  g_autoptr(GArray) tours = g_array_new(false, false, sizeof(uint64_t));
  g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL), times = g_hash_table_new(NULL, NULL);
  struct sequence sequence = path->sequence;
  struct context context = {.whole = mix(mix(sequence.calls, sequence.repeats), sequence.repeated),
                            vectors,
                            tours,
                            0,
                            times,
                            counts};
  for (uint32_t c = 0; c < path->choices->len; c++) {
    const struct choice *choice = choice_at(path, c);
    if (choice->kind == CHOICE_NEED)
      continue;
    while (context.edges_done < choice->edge_count)
      follow_edge(turns, &context, g_array_index(path->edges, uint32_t, context.edges_done++));
    turns->searcher->inputs->pool->work += 20 + tours->len;
    if (is_open_choice(choice))
      queue_ways(turns, &context, (struct turn){path, c, 0, {0}});
    follow_choice(turns, &context, choice, !path->has_ended);
  }
}

void turns_explore(struct turns *turns, struct sequence sequence) {
  for (int repairs = 0; repairs < MOST_REPAIRS; repairs++) {
    struct path *path = searcher_run(turns->searcher, sequence, NULL);
    g_ptr_array_add(turns->paths, path);
    queue_turns(turns, path);
    if (!path->unmet || searcher_is_over(turns->searcher, DBL_MAX) ||
        !invert(&turns->searcher->inverter, path, path->choices->len, path->unmet, true))
      return;
  }
}

static struct turn *next_turn(struct turns *turns, enum turn_level last_level) {
  for (enum turn_level level = 0; level < LEVEL_ANY && level <= last_level; level++) {
    for (struct turn *turn; (turn = g_queue_pop_head(&turns->queues[level]));) {
      if (g_hash_table_add(turns->tried, GSIZE_TO_POINTER(turn->keys[level])))
        return turn;
      g_queue_push_tail(&turns->queues[level + 1], turn);
    }
  }
  GQueue *rest = &turns->queues[LEVEL_ANY];
  enum search_order order = turns->request->order;
  if (last_level < LEVEL_ANY || rest->length == 0)
    return NULL;
  if (order == SEARCH_DEPTH_FIRST)
    return g_queue_pop_tail(rest);
  /* Rotating the queue picks among many at little cost. */
  for (int skips = order == SEARCH_BREADTH_FIRST
                       ? 0
                       : g_rand_int_range(turns->searcher->inverter.random, 0, 256);
       skips > 0; skips--)
    g_queue_push_tail_link(rest, g_queue_pop_head_link(rest));
  return g_queue_pop_head(rest);
}

void turns_take(struct turns *turns, enum turn_level last_level, uint32_t most, double end) {
  for (; most > 0 && !searcher_is_over(turns->searcher, end); most--) {
    g_autofree struct turn *turn = next_turn(turns, last_level);
    if (!turn)
      return;
    path_restore(turns->searcher->inputs, turn->path);
    formula wanted =
        truth_of_way(turns->searcher->inputs, choice_at(turn->path, turn->choice), turn->way);
    if (invert(&turns->searcher->inverter, turn->path, turn->choice, wanted, true))
      turns_explore(turns, turn->path->sequence);
  }
}
