/* Hill climbing over paths. It starts from the known path that came closest to the aim, changes one
   choice at or before the place where that path went astray, and lets the guide steer the rest. A
   run that gets no further away replaces the path.

       ----o----o----o----X- - - -> aim        X  the pivot: where it went astray, or failed
                 \         \                   o  the nearer to X and the less tried, the
                  +--> guided                     likelier it is changed                       */
#include "assist/symbolic/pursuit.h"

#include "assist/symbolic/goals.h"

enum { FIRST_TRIES = 6, MOST_TRIES = 200, FEWEST_STEPS = 3000 };

struct pursuit {
  struct searcher *searcher;
  struct guide guide;
  GRand *random;
  uint32_t next, tries;  /* an obligation, and how many runs each gets in this round */
  struct path **closest; /* by obligation: where its last climb ended, or NULL */
  GHashTable *changes;   /* a branch and a way -> how often that was tried for the aim in hand */
};

/* How close a path came. */
struct approach {
  struct path *path;
  uint32_t distance; /* 0 if it arrived */
  uint32_t first;    /* its first choice after the closest point */
  uint32_t pivot;    /* its first own branch there; the count of its choices if it has none */
  uint32_t matched;
};

struct pursuit *pursuit_new(struct searcher *searcher) {
  const struct program *program = searcher->request->subject.program;
  struct pursuit *pursuit = g_new(struct pursuit, 1);
  *pursuit =
      (struct pursuit){searcher,
                       {program, exits_new(program), searcher->inverter.random,
                        searcher->progress->was_offered, .sights = g_hash_table_new(NULL, NULL),
                        .detours = detours_new(searcher->inputs, searcher->inverter.random)},
                       searcher->inverter.random,
                       0,
                       FIRST_TRIES,
                       g_new0(struct path *, searcher->request->obligation_count + 1UL),
                       g_hash_table_new(NULL, NULL)};
  return pursuit;
}

void pursuit_free(struct pursuit *pursuit) {
  for (uint32_t o = 0; o < pursuit->searcher->request->obligation_count; o++)
    path_unref(pursuit->closest[o]);
  g_free(pursuit->closest);
  exits_free(pursuit->guide.exits);
  detours_free(pursuit->guide.detours);
  g_hash_table_unref(pursuit->changes);
  g_hash_table_unref(pursuit->guide.sights);
  g_free(pursuit);
}

static uint32_t below(const struct pursuit *pursuit, uint32_t limit) {
  return (uint32_t)g_rand_int_range(pursuit->random, 0, (int)limit);
}

/* Takes the path. Of equally close points it picks one at random. */
static struct approach approach_of(struct pursuit *pursuit, const struct aim *aim,
                                   struct path *path) {
  struct approach best = {path, aim_distance_after(aim, 0, NONE), .matched = 0};
  uint32_t edge_count = 0, ties = 1;
  for (uint32_t e = 0, matched = 0; e < path->edges->len && best.distance > 0; e++) {
    uint32_t edge = g_array_index(path->edges, uint32_t, e);
    uint32_t distance = aim_distance_after(aim, matched, edge), before = matched;
    matched = aim_advance(aim, matched, edge);
    if (distance > best.distance || (edge == NONE && e + 1 == path->edges->len))
      continue;
    ties = distance < best.distance || (matched > 0 && matched == before) ? 1 : ties + 1;
    if (ties == 1 || below(pursuit, ties) == 0) {
      best.distance = distance;
      best.matched = matched;
      edge_count = e + 1;
    }
  }
  while (best.first < path->choices->len && choice_at(path, best.first)->edge_count < edge_count)
    best.first++;
  best.pivot = best.distance == 0 ? path->choices->len : best.first;
  while (best.pivot < path->choices->len &&
         edge_of_way(pursuit->guide.program, choice_at(path, best.pivot), 0) == NONE)
    best.pivot++;
  pursuit->searcher->inputs->pool->work += path->edges->len + best.pivot / 4;
  return best;
}

static struct path *nearest_witness(const struct pursuit *pursuit, const struct aim *aim) {
  const struct searcher *searcher = pursuit->searcher;
  for (guint e = aim->edges->len; e-- > 0 && below(pursuit, 8) > 0;)
    if (searcher->witnesses[g_array_index(aim->edges, uint32_t, e)])
      return searcher->witnesses[g_array_index(aim->edges, uint32_t, e)];
  struct path *nearest = searcher->first;
  uint32_t least = aim->distances[0], slack = below(pursuit, 3) == 0 ? 4 : 1;
  for (uint32_t e = 0; e < aim->function->edge_count; e++) {
    uint32_t distance = aim->distances[aim->function->edges[e].to];
    if (searcher->witnesses[e] && distance <= least &&
        (distance += below(pursuit, 2 * slack)) <= least) {
      least = distance;
      nearest = searcher->witnesses[e];
    }
  }
  return nearest;
}

static void *key_of(const struct choice *choice) { return GSIZE_TO_POINTER(key_of_way(choice)); }

/* Counts one more try, and returns how many came before it. */
static guint count_change(struct pursuit *pursuit, void *key) {
  guint count = GPOINTER_TO_UINT(g_hash_table_lookup(pursuit->changes, key));
  g_hash_table_insert(pursuit->changes, key, GUINT_TO_POINTER(count + 1));
  return count;
}

static bool has_marked_variable(struct inverter *inverter, formula f, GHashTable *marked) {
  const GPtrArray *leaves = leaves_of(inverter, f);
  for (guint l = 0; l < leaves->len; l++)
    if (((formula)leaves->pdata[l])->kind == F_VARIABLE &&
        g_hash_table_contains(marked, leaves->pdata[l]))
      return true;
  return false;
}

/* Returns a choice before the pivot, or NONE. Those that share an input with `wanted` weigh more.
 */
static uint32_t pick_earlier(struct pursuit *pursuit, const struct approach *approach,
                             formula wanted) {
  enum { FARTHEST = 200 };
  constexpr double WEIGHT_OF_RELATION = 12;
  struct inverter *inverter = &pursuit->searcher->inverter;
  g_autoptr(GHashTable) marked = g_hash_table_new(NULL, NULL);
  const GPtrArray *leaves = wanted ? leaves_of(inverter, wanted) : NULL;
  for (guint l = 0; leaves && l < leaves->len; l++)
    g_hash_table_add(marked, leaves->pdata[l]);
  uint32_t picked = NONE, rank = 0;
  double total = 0;
  for (uint32_t c = approach->pivot; c-- > 0 && rank < FARTHEST;) {
    const struct choice *choice = choice_at(approach->path, c);
    if (!is_open_choice(choice))
      continue;
    double tries = 1 + GPOINTER_TO_UINT(g_hash_table_lookup(pursuit->changes, key_of(choice)));
    double weight = 1 / (++rank + 1.0) / (tries * tries);
    if (leaves && has_marked_variable(inverter, choice->held, marked))
      weight *= WEIGHT_OF_RELATION;
    total += weight;
    picked = g_rand_double(pursuit->random) * total <= weight ? c : picked;
    inverter->inputs->pool->work += 5;
  }
  return picked;
}

/* Returns what the pivot lacked, or NULL. */
static formula wanted_at_pivot(const struct pursuit *pursuit, const struct aim *aim,
                               const struct approach *approach) {
  if (approach->pivot == approach->path->choices->len)
    return approach->path->unmet;
  const struct program *program = pursuit->guide.program;
  const struct choice *choice = choice_at(approach->path, approach->pivot);
  uint32_t best = choice->way, least = FAR;
  for (uint32_t way = 0; way < way_count(program, choice); way++) {
    uint32_t edge = edge_of_way(program, choice, way);
    uint32_t distance = edge == NONE ? FAR : aim_distance_after(aim, approach->matched, edge);
    best = distance < least ? way : best;
    least = MIN(least, distance);
  }
  formula wanted = truth_of_way(pursuit->searcher->inputs, choice, best);
  return best == choice->way || wanted->kind == F_CONSTANT ? NULL : wanted;
}

/* Returns how many choices still hold, and the one that no longer does. */
static uint32_t count_until_broken(struct formulas *pool, const struct approach *approach) {
  uint32_t c = 0;
  while (c < approach->pivot && f_evaluate(pool, choice_at(approach->path, c)->held))
    c++;
  return c + 1;
}

/* Turns off towards another assignment of what the pivot read. Returns as change_inputs does. */
static uint32_t begin_detour(struct pursuit *pursuit, const struct approach *approach) {
  struct inverter *inverter = &pursuit->searcher->inverter;
  const struct path *path = approach->path;
  struct cause cause =
      approach->pivot < path->choices->len ? choice_at(path, approach->pivot)->cause : path->cause;
  if (!cause.statement)
    return NONE;
  uint32_t end = approach->pivot;
  /* A callee's result is decided in that call, and not in a later one. */
  if (cause.site != cause.statement - 1 && below(pursuit, 4) > 0)
    while (end > 0 && choice_at(path, end - 1)->site != cause.site)
      end--;
  struct detour detour = detour_for(pursuit->guide.detours, path, end, cause.statement - 1);
  if (detour.via == NONE)
    return NONE;
  formula other = truth_of_way(inverter->inputs, choice_at(path, detour.choice), detour.way);
  if (!invert(inverter, path, detour.choice, other, below(pursuit, 32) == 0) &&
      !invert(inverter, path, 0, other, false))
    return NONE;
  pursuit->guide.detour = detour;
  guide_draw_habit(&pursuit->guide, choice_at(path, detour.choice), detour.way);
  return detour.choice + 1;
}

/* Changes the inputs, and returns how many choices the guide has to leave alone; or NONE. */
static uint32_t change_inputs(struct pursuit *pursuit, const struct aim *aim,
                              const struct approach *approach) {
  struct inverter *inverter = &pursuit->searcher->inverter;
  const struct path *path = approach->path;
  formula wanted = wanted_at_pivot(pursuit, aim, approach);
  path_restore(inverter->inputs, path);
  pursuit->guide.detour.via = NONE;
  pursuit->guide.habit.times = 0;
  guint tries = wanted ? count_change(pursuit, wanted) : 0;
  if (wanted && tries == 0 &&
      invert(inverter, path, approach->pivot, wanted, pursuit->tries > FIRST_TRIES))
    return approach->pivot + (wanted != path->unmet);
  path_restore(inverter->inputs, path);
  if (wanted && (tries == 0 || below(pursuit, 5) == 0) && invert(inverter, path, 0, wanted, false))
    return count_until_broken(inverter->inputs->pool, approach);
  uint32_t start = below(pursuit, wanted ? 4 : 2) == 0 ? begin_detour(pursuit, approach) : NONE;
  if (start != NONE)
    return start;
  if (below(pursuit, approach->distance == 0 ? 3 : 8) == 0)
    return below(pursuit, 2) ? approach->first : below(pursuit, approach->pivot + 1);
  uint32_t picked = pick_earlier(pursuit, approach, wanted);
  if (picked == NONE || way_count(pursuit->guide.program, choice_at(path, picked)) == 1)
    return 0;
  const struct choice *choice = choice_at(path, picked);
  uint32_t ways = way_count(pursuit->guide.program, choice);
  uint32_t way = (choice->way + 1 + below(pursuit, ways - 1)) % ways;
  formula other = truth_of_way(inverter->inputs, choice, way);
  guide_draw_habit(&pursuit->guide, choice, way);
  count_change(pursuit, key_of(choice));
  if (invert(inverter, path, picked, other, below(pursuit, 32) == 0))
    return picked + 1;
  return below(pursuit, 2) && invert(inverter, path, 0, other, false) ? picked + 1 : NONE;
}

static bool has_new_sight(struct pursuit *pursuit, const struct approach *approach) {
  struct sight_counts counts = {0};
  bool is_new = false;
  for (uint32_t c = 0; c < approach->pivot; c++) {
    void *sight = count_sight(&counts, choice_at(approach->path, c), true);
    is_new |= sight && g_hash_table_add(pursuit->guide.sights, sight);
  }
  pursuit->searcher->inputs->pool->work += 5 + approach->pivot;
  return is_new;
}

/* Returns below 0 if the same comparison came nearer to going the other way, above 0 if it went
   further off, and 0 if there is nothing to compare. */
static int compare_gaps(const struct approach *next, const struct approach *best) {
  if (next->distance != best->distance || next->pivot == next->path->choices->len ||
      best->pivot == best->path->choices->len)
    return 0;
  const struct choice *a = choice_at(next->path, next->pivot),
                      *b = choice_at(best->path, best->pivot);
  if (a->statement != b->statement || a->subject->kind != F_CONSTANT ||
      b->subject->kind != F_CONSTANT)
    return 0;
  return (a->gap > b->gap) - (a->gap < b->gap);
}

/* Takes `next`, which may replace `best`. Returns whether it showed progress other than in
 * distance. */
static bool weigh(struct pursuit *pursuit, struct approach next, struct approach *best) {
  int gaps = compare_gaps(&next, best);
  bool is_further =
      gaps < 0 || (gaps == 0 && next.distance <= best->distance && has_new_sight(pursuit, &next));
  if (is_further)
    g_hash_table_remove_all(pursuit->changes);
  bool is_taken = next.distance < best->distance || is_further ||
                  (next.distance == best->distance && below(pursuit, gaps > 0 ? 16 : 4) == 0);
  path_unref(is_taken ? best->path : next.path);
  if (is_taken) {
    *best = next;
    guide_set_model(&pursuit->guide, next.path, next.pivot);
  }
  return is_further;
}

/* Returns whether a run arrived and ended. */
static bool climb(struct pursuit *pursuit, const struct aim *aim, struct path **closest,
                  double end) {
  struct searcher *searcher = pursuit->searcher;
  struct approach best = approach_of(
      pursuit, aim,
      path_ref(*closest && below(pursuit, 3) == 0 ? *closest : nearest_witness(pursuit, aim)));
  bool has_arrived = false;
  g_hash_table_remove_all(pursuit->changes);
  g_hash_table_remove_all(pursuit->guide.sights);
  pursuit->guide.aim = aim;
  has_new_sight(pursuit, &best);
  guide_set_model(&pursuit->guide, best.path, best.pivot);
  uint32_t refunds = (pursuit->tries - FIRST_TRIES) * 2;
  for (uint32_t left = pursuit->tries; left > 0 && !has_arrived && !searcher_is_over(searcher, end);
       left--) {
    pursuit->guide.start = change_inputs(pursuit, aim, &best);
    if (pursuit->guide.start == NONE)
      continue;
    guide_draw_style(&pursuit->guide);
    pursuit->guide.most_steps = FEWEST_STEPS + (best.path->has_ended ? best.path->steps : 0) +
                                below(pursuit, pursuit->tries) * FEWEST_STEPS / 16;
    struct approach next =
        approach_of(pursuit, aim, searcher_run(searcher, best.path->sequence, &pursuit->guide));
    has_arrived = next.distance == 0 && next.path->has_ended;
    if (next.distance < best.distance)
      left = pursuit->tries + 1;
    if (weigh(pursuit, next, &best) && refunds > 0) {
      refunds--;
      left++;
    }
  }
  path_unref(*closest);
  *closest = best.path;
  return has_arrived;
}

static GArray *edges_for_mcdc(struct pursuit *pursuit, const struct obligation *obligation) {
  const GPtrArray *seen = pursuit->searcher->progress->vectors[obligation->owner];
  const struct function *function = pursuit->searcher->request->subject.listed;
  for (guint v = 0, first = below(pursuit, seen->len + 1); v < seen->len; v++) {
    const char *partner = seen->pdata[(first + v) % seen->len];
    GArray *edges = partner[obligation->part] == '-' || below(pursuit, 8) == 0
                        ? NULL
                        : edges_of_vector(function, obligation->owner, obligation->part, partner,
                                          pursuit->random);
    if (edges)
      return edges;
  }
  return edges_of_vector(function, obligation->owner, obligation->part, NULL, pursuit->random);
}

/* An obligation that names no edge is served by any that no test has taken. */
static GArray *edges_for(struct pursuit *pursuit, uint32_t index) {
  const struct progress *progress = pursuit->searcher->progress;
  const struct function *function = progress->request->subject.listed;
  const struct obligation *obligation = &progress->request->obligations[index];
  if (obligation->kind == OBLIGATION_UNIQUE_CAUSE || obligation->kind == OBLIGATION_MASKING)
    return edges_for_mcdc(pursuit, obligation);
  if (progress->paths->pdata[index])
    return g_array_copy(progress->paths->pdata[index]);
  uint32_t picked[2] = {NONE, NONE}, counts[2] = {0, 0};
  for (uint32_t e = 0; e < function->edge_count; e++) {
    bool serves = is_served_by_edge(function, obligation, e);
    if ((serves || !progress->was_offered[e]) && below(pursuit, ++counts[serves]) == 0)
      picked[serves] = e;
  }
  return g_array_append_vals(g_array_new(false, false, sizeof(uint32_t)), &picked[counts[1] > 0],
                             counts[0] + counts[1] > 0);
}

/* MC/DC can need two vectors. */
static void pursue_obligation(struct pursuit *pursuit, uint32_t index, double end) {
  const struct function *function = pursuit->searcher->request->subject.listed;
  for (int vector = 0; vector < 2 && is_wanted(pursuit->searcher->progress, index); vector++) {
    g_autoptr(GArray) edges = edges_for(pursuit, index);
    pursuit->searcher->inputs->pool->work += 50 + 2UL * function->edge_count;
    if (!edges || edges->len == 0)
      return;
    struct aim aim = aim_new(function, g_steal_pointer(&edges));
    bool has_arrived = climb(pursuit, &aim, &pursuit->closest[index], end);
    aim_clear(&aim);
    if (!has_arrived)
      return;
  }
}

void pursue(struct pursuit *pursuit, double end) {
  while (!searcher_is_over(pursuit->searcher, end)) {
    pursue_obligation(pursuit, pursuit->next++, end);
    if (pursuit->next == pursuit->searcher->request->obligation_count) {
      pursuit->next = 0;
      pursuit->tries = MIN(pursuit->tries + pursuit->tries / 2, MOST_TRIES);
    }
  }
}
