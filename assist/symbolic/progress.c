/* Predicts coverage from the edges of a run. Only the real run's word counts as covered. */
#include "assist/symbolic/progress.h"

#include <string.h>

#include "assist/symbolic/assumption.h"
#include "assist/symbolic/goals.h"
#include "model/decision.h"

enum { MOST_MISSES = 12 };

static void free_path(void *path) {
  if (path)
    g_array_unref(path);
}

struct progress *progress_new(const struct search_request *request) {
  const struct function *function = request->subject.listed;
  const struct observation *known =
      request->known && request->known->function == function ? request->known : NULL;
  uint32_t count = request->obligation_count, start;
  struct progress *progress = g_new(struct progress, 1);
  *progress = (struct progress){request,
                                g_new0(bool, count),
                                count,
                                0,
                                0,
                                g_new0(uint8_t, count),
                                g_ptr_array_new_with_free_func(free_path),
                                g_hash_table_new(NULL, NULL),
                                g_new(GPtrArray *, function->decision_count),
                                g_new0(bool, function->edge_count)};
  for (uint32_t d = 0; d < function->decision_count; d++) {
    progress->vectors[d] = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t v = 0; known && v < known->decisions[d].vector_count; v++)
      g_ptr_array_add(progress->vectors[d], g_strdup(known->decisions[d].vectors[v].values));
  }
  for (uint32_t o = 0; o < count; o++) {
    GArray *path = path_of(function, &request->obligations[o], &start);
    g_ptr_array_add(progress->paths, path);
    uint64_t hash = 0;
    for (guint e = 0; path && e < path->len; e++) {
      hash = mix(hash, g_array_index(path, uint32_t, e));
      g_hash_table_add(progress->prefixes, GSIZE_TO_POINTER(hash));
    }
  }
  return progress;
}

void progress_free(struct progress *progress) {
  for (uint32_t d = 0; d < progress->request->subject.listed->decision_count; d++)
    g_ptr_array_unref(progress->vectors[d]);
  g_free(progress->vectors);
  g_free(progress->covered);
  g_free(progress->misses);
  g_free(progress->was_offered);
  g_ptr_array_unref(progress->paths);
  g_hash_table_unref(progress->prefixes);
  g_free(progress);
}

/* Returns the vectors (char *) that the run shows and no candidate has. */
static GPtrArray *new_vectors(const struct progress *progress, const GArray *edges, uint32_t d) {
  const struct function *function = progress->request->subject.listed;
  const struct decision *decision = &function->decisions[d];
  GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
  g_autofree struct successors *successors = decision_successors(decision);
  g_autofree char *values = g_strnfill(decision->condition_count, '-');
  for (guint e = 0; e < edges->len; e++) {
    uint32_t index = g_array_index(edges, uint32_t, e);
    const struct flow_edge *edge = index == NONE ? NULL : &function->edges[index];
    if (!edge || !is_condition_edge(edge) || edge->owner != d)
      continue;
    values[edge->part] = edge->kind == EDGE_TRUE ? 'T' : 'F';
    if (!is_decided(successors[edge->part].after[edge->kind == EDGE_TRUE]))
      continue;
    if (!g_ptr_array_find_with_equal_func(progress->vectors[d], values, g_str_equal, NULL) &&
        !g_ptr_array_find_with_equal_func(found, values, g_str_equal, NULL))
      g_ptr_array_add(found, g_strdup(values));
    memset(values, '-', decision->condition_count);
  }
  return found;
}

static bool shows_condition(const struct progress *progress, const struct obligation *obligation,
                            const GPtrArray *added) {
  g_autoptr(GPtrArray) vectors = g_ptr_array_new();
  g_ptr_array_extend(vectors, (GPtrArray *)added, NULL, NULL);
  g_ptr_array_extend(vectors, progress->vectors[obligation->owner], NULL, NULL);
  const char *pair[2];
  return find_pair(progress->request->subject.listed, obligation, vectors, pair);
}

static bool covers_pair(const struct function *function, const struct variable *variable,
                        const struct pair *pair, const GArray *edges) {
  const struct definition *definition = &variable->definitions[pair->definition];
  bool is_live = definition->is_entry, is_read = false;
  for (uint32_t e = 0, node = 0; e < edges->len; e++) {
    uint32_t edge = g_array_index(edges, uint32_t, e);
    bool leaves_live = is_redefined_in(variable, node)
                           ? node == definition->node && !definition->is_entry
                           : is_live;
    if (node == pair->use_node && pair->edge == NONE && is_live)
      return true;
    if (node == pair->use_node)
      is_read = is_live ? leaves_live : leaves_live && pair->edge != NONE;
    if (is_read && edge == pair->edge && edge != NONE)
      return true;
    is_live = edge == NONE ? definition->is_entry : leaves_live;
    node = edge == NONE ? 0 : function->edges[edge].to;
  }
  return false;
}

/* Whether the run, from `position`, next leaves the node of the edge `wanted` by that edge. */
static bool goes_on_to(const struct function *function, const GArray *edges, guint position,
                       uint32_t wanted) {
  for (; position < edges->len && g_array_index(edges, uint32_t, position) != NONE; position++)
    if (function->edges[g_array_index(edges, uint32_t, position)].from ==
        function->edges[wanted].from)
      return g_array_index(edges, uint32_t, position) == wanted;
  return false;
}

static bool tours(const struct function *function, const struct obligation *obligation,
                  const GArray *edges, const GArray *path) {
  uint32_t outcome = obligation->kind == OBLIGATION_DU_PATH
                         ? function->variables[obligation->owner].pairs[obligation->part].edge
                         : NONE;
  bool is_whole = outcome == NONE || outcome == g_array_index(path, uint32_t, path->len - 1);
  for (guint e = 0; e + path->len <= edges->len; e++)
    if (memcmp(&g_array_index(edges, uint32_t, e), path->data, path->len * sizeof(uint32_t)) == 0 &&
        (is_whole || goes_on_to(function, edges, e + path->len, outcome)))
      return true;
  return false;
}

static bool covers(const struct progress *progress, uint32_t index, const struct trace *trace,
                   const bool *is_taken) {
  const struct subject *subject = &progress->request->subject;
  const struct function *function = subject->listed;
  const struct obligation *obligation = &progress->request->obligations[index];
  const GArray *path = progress->paths->pdata[index];
  if (path)
    return path->len > 0 && is_taken[g_array_index(path, uint32_t, path->len - 1)] &&
           tours(function, obligation, trace->path->edges, path);
  if (obligation->kind == OBLIGATION_PAIR || obligation->kind == OBLIGATION_DEFINITION) {
    const struct variable *variable = &function->variables[obligation->owner];
    for (uint32_t p = 0; p < variable->pair_count; p++)
      if ((obligation->kind == OBLIGATION_PAIR ? p : variable->pairs[p].definition) ==
              obligation->part &&
          covers_pair(function, variable, &variable->pairs[p], trace->path->edges))
        return true;
    return false;
  }
  g_autoptr(GArray) marks = marks_of(subject, obligation);
  if (marks && marks->len == 1)
    return g_hash_table_contains(trace->begun, GUINT_TO_POINTER(g_array_index(marks, uint32_t, 0)));
  for (uint32_t e = 0; e < function->edge_count; e++)
    if (is_taken[e] && is_served_by_edge(function, obligation, e))
      return true;
  return obligation->kind == OBLIGATION_ENTRY;
}

static void free_vectors(void *vectors) {
  if (vectors)
    g_ptr_array_unref(vectors);
}

bool is_wanted(const struct progress *progress, uint32_t obligation) {
  return !progress->covered[obligation] && progress->misses[obligation] < MOST_MISSES;
}

static void count_open(struct progress *progress) {
  progress->open_count = 0;
  for (uint32_t o = 0; o < progress->request->obligation_count; o++)
    progress->open_count += is_wanted(progress, o);
}

void progress_prove(struct progress *progress) {
  if (progress->request->prove)
    progress->request->prove(progress->covered, progress->request->data);
  count_open(progress);
}

/* Returns whether the run is worth trying. `vectors` gets, by decision, those that are new. */
static bool predict(struct progress *progress, const struct trace *trace, const bool *is_taken,
                    const bool *is_met, bool *expected, GPtrArray *vectors) {
  bool is_useful = false;
  for (uint32_t o = 0; o < progress->request->obligation_count; o++) {
    const struct obligation *obligation = &progress->request->obligations[o];
    if (!is_wanted(progress, o))
      continue;
    if (obligation->kind == OBLIGATION_UNIQUE_CAUSE || obligation->kind == OBLIGATION_MASKING) {
      if (!is_met[obligation->owner])
        continue;
      if (!vectors->pdata[obligation->owner])
        vectors->pdata[obligation->owner] =
            new_vectors(progress, trace->path->edges, obligation->owner);
      const GPtrArray *added = vectors->pdata[obligation->owner];
      for (guint v = 0; v < added->len; v++)
        is_useful |= ((const char *)added->pdata[v])[obligation->part] != '-';
      expected[o] = added->len > 0 && shows_condition(progress, obligation, added);
    } else {
      expected[o] = covers(progress, o, trace, is_taken);
    }
    is_useful |= expected[o];
  }
  return is_useful;
}

uint64_t progress_offer(struct progress *progress, const struct trace *trace) {
  const struct search_request *request = progress->request;
  const struct function *function = request->subject.listed;
  g_autofree bool *is_taken = g_new0(bool, function->edge_count + 1UL);
  g_autofree bool *is_met = g_new0(bool, function->decision_count + 1UL);
  g_autofree bool *expected = g_new0(bool, request->obligation_count + 1UL);
  g_autoptr(GPtrArray) vectors = g_ptr_array_new_with_free_func(free_vectors);
  g_ptr_array_set_size(vectors, (int)function->decision_count);
  bool is_useful = progress->candidates == 0;
  for (guint e = 0; e < trace->path->edges->len; e++) {
    uint32_t edge = g_array_index(trace->path->edges, uint32_t, e);
    if (edge != NONE) {
      is_taken[edge] = true;
      if (is_condition_edge(&function->edges[edge]))
        is_met[function->edges[edge].owner] = true;
      is_useful |= !progress->was_offered[edge];
    }
  }
  uint64_t work = 20 + request->obligation_count / 4 +
                  (trace->path->edges->len + 20UL) * MIN(progress->open_count, 40) / 8;
  if (!predict(progress, trace, is_taken, is_met, expected, vectors) && !is_useful)
    return work;
  for (guint a = 0; request->subject.assumptions && a < request->subject.assumptions->len; a++)
    if (!assumption_holds(request->subject.assumptions->pdata[a], trace->test))
      return work;
  progress->candidates++;
  bool has_run = request->run(&(struct candidate){trace->test, trace->path->edges, expected},
                              progress->covered, request->data);
  for (uint32_t e = 0; e < function->edge_count; e++)
    progress->was_offered[e] |= is_taken[e];
  bool is_as_expected = has_run;
  for (uint32_t o = 0; o < request->obligation_count; o++) {
    if (expected[o] && !progress->covered[o])
      progress->misses[o]++;
    is_as_expected &= !expected[o] || progress->covered[o];
  }
  count_open(progress);
  /* After a surprise the same vectors get more chances, but not without end. */
  progress->surprises = is_as_expected ? 0 : progress->surprises + 1;
  bool keeps_vectors = progress->surprises % MOST_MISSES == 0;
  for (guint d = 0; keeps_vectors && d < vectors->len; d++)
    for (GPtrArray *added = vectors->pdata[d]; added && added->len > 0;)
      g_ptr_array_add(progress->vectors[d], g_ptr_array_steal_index_fast(added, 0));
  return work;
}
