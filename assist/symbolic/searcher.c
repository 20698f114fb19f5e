/* Runs the machine for a search, and keeps its account. */
#include "assist/symbolic/searcher.h"

constexpr guint MOST_FORMULAS = 3000000;

struct searcher searcher_new(const struct search_request *request) {
  struct inputs_table *inputs = inputs_table_new(request->subject.program);
  return (struct searcher){
      request, inputs, inverter_new(inputs, request->seed), progress_new(request),
      .witnesses = g_new0(struct path *, request->subject.listed->edge_count + 1UL)};
}

void searcher_clear(struct searcher *searcher) {
  searcher_seconds(searcher);
  for (uint32_t e = 0; e < searcher->request->subject.listed->edge_count; e++)
    path_unref(searcher->witnesses[e]);
  g_free(searcher->witnesses);
  path_unref(searcher->first);
  progress_free(searcher->progress);
  inverter_clear(&searcher->inverter);
  inputs_table_free(searcher->inputs);
}

double searcher_seconds(struct searcher *searcher) {
  uint64_t work = searcher->inputs->pool->work;
  /* Many formulas no longer fit the cache. */
  double slowdown = 1 + (double)g_hash_table_size(searcher->inputs->pool->all) / MOST_FORMULAS;
  *searcher->request->spent +=
      (double)(work - searcher->reckoned_work) * SECONDS_PER_WORK * slowdown;
  searcher->reckoned_work = work;
  return *searcher->request->spent;
}

bool searcher_is_over(struct searcher *searcher, double end) {
  double seconds = searcher_seconds(searcher);
  return searcher->progress->open_count == 0 || seconds >= MIN(end, searcher->request->seconds) ||
         g_hash_table_size(searcher->inputs->pool->all) > MOST_FORMULAS;
}

static uint64_t burden_of(const struct path *path) {
  return (path->steps + 10UL * path->choices->len) * (path->has_ended ? 1 : 2);
}

/* Now and then a longer path takes over, since the shortest may be a dead end. */
static void keep_as_witness(struct searcher *searcher, struct path *path) {
  bool takes_over = g_rand_int_range(searcher->inverter.random, 0, 16) == 0;
  for (guint e = 0; e < path->edges->len; e++) {
    uint32_t edge = g_array_index(path->edges, uint32_t, e);
    struct path **known = edge == NONE ? NULL : &searcher->witnesses[edge];
    if (known && *known != path &&
        (!*known || burden_of(path) < burden_of(*known) * (takes_over ? 4 : 1))) {
      path_unref(*known);
      *known = path_ref(path);
    }
  }
  if (!searcher->first)
    searcher->first = path_ref(path);
}

struct path *searcher_run(struct searcher *searcher, struct sequence sequence,
                          struct guide *guide) {
  struct trace *trace = machine_run(searcher->request, &searcher->inverter, sequence, guide);
  struct path *path = path_ref(trace->path);
  searcher->inputs->pool->work += 200 + 2UL * path->edges->len;
  searcher->has_static_state |= trace->has_static_state;
  searcher->has_own_static_state |= trace->has_own_static_state;
  if (!searcher->unsupported.what)
    searcher->unsupported = trace->unsupported;
  if (trace->test)
    searcher->inputs->pool->work += progress_offer(searcher->progress, trace);
  keep_as_witness(searcher, path);
  trace_free(trace);
  return path;
}
