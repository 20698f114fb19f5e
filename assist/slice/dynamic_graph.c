/* Reads a trace, checks each record, and hands its steps to the replay. */
#include "assist/slice/dynamic_graph.h"

#include "assist/slice/dynamic_replay.h"

/* Past these, a replay would need gigabytes. */
enum { LARGEST_ACCESS = 1 << 28, MOST_EDGES = 1 << 29 };

static bool read_step(struct replay *replay, struct log_reader *log, GError **error) {
  struct record record = log->record;
  const struct traced_function *function =
      g_hash_table_lookup(replay->graph->functions, GUINT_TO_POINTER(record.site));
  log->is_damaged = !function || record.value >= function->step_count;
  if (log->is_damaged)
    return log_check(log, error);
  replay->step = &function->steps[record.value];
  replay->line = &function->lines[record.value];
  replay->access = log->access;
  if (replay->step->to == TO_FRESH)
    replay->access.size = MIN(replay->access.size, UINT32_MAX);
  else if (replay->access.size > LARGEST_ACCESS || replay->graph->edges->len > MOST_EDGES)
    return fail(error, "%s moves too much memory to follow, in %s; trace a smaller test", log->path,
                function->name);
  if (replay->step->to == TO_ENTRY) {
    replay->frame = frames_enter(replay->frames, record.frame, function, log->access.to);
    replay_entry(replay);
  } else {
    replay->frame = frames_find(replay->frames, record.frame, function);
    replay_step(replay);
  }
  return true;
}

static void end_stretch(struct replay *replay) {
  GArray *stretches = replay->graph->stretches;
  struct stretch stretch = {1, replay->graph->nodes->len, replay->attempt};
  if (stretches->len > 0)
    stretch.first = g_array_index(stretches, struct stretch, stretches->len - 1).end;
  g_array_append_val(stretches, stretch);
  if (!replay->point && stretch.first < stretch.end)
    replay_seed(replay, stretch.end - 1, stretch.end);
}

/* One thread may use a function before another has finished logging its description. */
static bool read_functions(struct trace_graph *graph, struct log_reader *log) {
  bool is_stale = false;
  for (log_rewind(log); log_next(log);) {
    if (log->record.kind != RECORD_FUNCTION)
      continue;
    struct traced_function *function = traced_function_read(log->logs, log->text, &is_stale);
    log->is_damaged = !function;
    if (function)
      g_hash_table_insert(graph->functions, GUINT_TO_POINTER(log->record.site), function);
  }
  return !is_stale;
}

static bool has_any(struct log_reader *log, GHashTable *wanted) {
  while (log_next(log))
    if (log->record.kind == RECORD_TEST && g_hash_table_contains(wanted, log->attempt))
      return true;
  return false;
}

static bool replay_all(struct replay *replay, struct log_reader *log, GError **error) {
  replay->shadow = shadow_new();
  replay->frames = frames_new();
  bool is_ok = true;
  for (log_rewind(log); is_ok && log_next(log);)
    if (log->record.kind == RECORD_TEST) {
      end_stretch(replay);
      replay->attempt = log->attempt;
    } else if (log->record.kind <= RECORD_ACCESS) {
      is_ok = read_step(replay, log, error);
    }
  end_stretch(replay);
  frames_free(replay->frames);
  shadow_free(replay->shadow);
  return is_ok;
}

struct trace_graph *trace_graph_build(const struct logs *logs, const char *path, GHashTable *wanted,
                                      const struct point *point, enum direction direction,
                                      GError **error) {
  g_autoptr(LogReader) log = log_reader_new(logs, path, error);
  if (!log)
    return NULL;
  g_autoptr(TraceGraph) graph = g_new(struct trace_graph, 1);
  *graph = (struct trace_graph){g_array_new(false, true, sizeof(struct trace_node)),
                                g_array_new(false, false, sizeof(uint32_t)),
                                g_array_new(false, false, sizeof(struct stretch)),
                                g_array_new(false, false, sizeof(struct stretch)),
                                g_hash_table_new_full(NULL, NULL, NULL, traced_function_free),
                                g_hash_table_new(g_str_hash, g_str_equal),
                                .is_forked = log->header.is_forked};
  g_array_set_size(graph->nodes, 1);
  struct replay replay = {.graph = graph, .point = point, .direction = direction};
  if (has_any(log, wanted) && read_functions(graph, log) && !replay_all(&replay, log, error))
    return NULL;
  graph->shortfall = log_shortfall(log);
  return log_check(log, error) ? g_steal_pointer(&graph) : NULL;
}

void trace_graph_free(struct trace_graph *graph) {
  g_array_unref(graph->nodes);
  g_array_unref(graph->edges);
  g_array_unref(graph->stretches);
  g_array_unref(graph->seeds);
  g_hash_table_unref(graph->hiders);
  g_hash_table_unref(graph->functions);
  g_free(graph->shortfall);
  g_free(graph);
}
