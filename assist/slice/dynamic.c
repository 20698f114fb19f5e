/* Takes slices of dynamic dependence graphs. Edges lead only to earlier nodes, so one sweep does.
 */
#include "assist/slice/dynamic.h"

#include <string.h>

#include "assist/slice/dynamic_graph.h"
#include "model/printable.h"

#define TRACE_OPTION "-fplugin-arg-structcov-trace"

static const struct trace_node *node_at(const struct trace_graph *graph, uint32_t node) {
  return &g_array_index(graph->nodes, struct trace_node, node);
}

static void sweep(const struct trace_graph *graph, enum direction direction, bool *is_inside) {
  uint32_t count = graph->nodes->len;
  for (uint32_t i = 1; i < count; i++) {
    uint32_t node = direction == BACKWARD ? count - i : i;
    uint32_t end = node + 1 < count ? node_at(graph, node + 1)->first_edge : graph->edges->len;
    for (uint32_t e = node_at(graph, node)->first_edge; e < end; e++) {
      uint32_t source = g_array_index(graph->edges, uint32_t, e);
      if (direction == BACKWARD)
        is_inside[source] |= is_inside[node];
      else
        is_inside[node] |= is_inside[source];
    }
  }
}

/* Returns for each node whether it is in a stretch of one of the attempts. */
static bool *nodes_of(const struct trace_graph *graph, const GArray *stretches,
                      GHashTable *attempts) {
  bool *is_inside = g_new0(bool, graph->nodes->len);
  for (unsigned s = 0; s < stretches->len; s++) {
    struct stretch stretch = g_array_index(stretches, struct stretch, s);
    if (stretch.first < stretch.end && g_hash_table_contains(attempts, stretch.attempt))
      memset(is_inside + stretch.first, true, stretch.end - stretch.first);
  }
  return is_inside;
}

static void add_lines(GHashTable *lines, const struct trace_graph *graph, const bool *is_inside) {
  for (uint32_t node = 1; node < graph->nodes->len; node++) {
    const struct source_line *at = node_at(graph, node)->line;
    if (is_inside[node] && at->file)
      line_set_add(lines, at->file, at->line);
  }
}

static void add_slice(GHashTable *lines, const struct trace_graph *graph, GHashTable *attempts,
                      enum direction direction) {
  g_autofree bool *is_inside = nodes_of(graph, graph->seeds, attempts);
  sweep(graph, direction, is_inside);
  add_lines(lines, graph, is_inside);
}

/* Returns the set of the wanted attempts that the graph has. */
static GHashTable *attempts_in(const struct trace_graph *graph, GHashTable *wanted) {
  GHashTable *found = g_hash_table_new(NULL, NULL);
  for (unsigned s = 0; s < graph->stretches->len; s++) {
    const struct attempt *attempt = g_array_index(graph->stretches, struct stretch, s).attempt;
    if (g_hash_table_contains(wanted, attempt))
      g_hash_table_add(found, (void *)attempt);
  }
  return found;
}

static void add_note(struct slice *slice, char *note) {
  if (g_ptr_array_find_with_equal_func(slice->notes, note, g_str_equal, NULL))
    g_free(note);
  else
    g_ptr_array_add(slice->notes, note);
}

static void add_notes(struct slice *slice, const struct trace_graph *graph) {
  if (graph->shortfall)
    add_note(slice, g_strdup_printf("INCOMPLETE: a trace %s, and what ran later is missing; build "
                                    "with a larger " TRACE_OPTION "=MIB",
                                    graph->shortfall));
  if (graph->is_forked)
    add_note(slice, g_strdup("a process forked: what passed from parent to child is not followed"));
  g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(graph->hiders), (GCompareFunc)strcmp);
  for (const GList *name = names; name; name = name->next) {
    g_autofree char *shown = printable(name->data);
    if (g_hash_table_lookup(graph->hiders, name->data))
      add_note(slice, g_strdup_printf("%s has no trace: what it reads and writes through pointers "
                                      "is not followed",
                                      *shown ? shown : "a function called through a pointer"));
  }
}

static bool add_attempts(GHashTable *wanted, const struct logs *logs, const char *test) {
  bool is_found = false;
  GHashTableIter each;
  g_hash_table_iter_init(&each, logs->attempts);
  for (void *attempt; g_hash_table_iter_next(&each, NULL, &attempt);)
    if (strcmp(((const struct attempt *)attempt)->test, test) == 0) {
      g_hash_table_add(wanted, attempt);
      is_found = true;
    }
  return is_found;
}

/* Adds to the slice, and adds the names of the tests that had a trace to `traced`. */
static bool slice_traces(struct slice *slice, const struct logs *logs, GHashTable *wanted,
                         const struct point *point, enum direction direction, GHashTable *traced,
                         GError **error) {
  for (unsigned p = 0; p < logs->paths->len; p++) {
    g_autoptr(TraceGraph) graph =
        trace_graph_build(logs, logs->paths->pdata[p], wanted, point, direction, error);
    if (!graph)
      return false;
    g_autoptr(GHashTable) found = attempts_in(graph, wanted);
    g_autoptr(GList) attempts = g_hash_table_get_keys(found);
    for (const GList *each = attempts; each; each = each->next)
      g_hash_table_add(traced, (void *)((const struct attempt *)each->data)->test);
    if (attempts) {
      add_slice(slice->lines, graph, wanted, direction);
      add_notes(slice, graph);
    }
  }
  return true;
}

struct slice *dynamic_slice(const struct project *project, char *const *tests,
                            const struct point *point, enum direction direction, GError **error) {
  g_autoptr(Logs) logs = logs_find(project, TRACE_SUFFIX);
  g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
  for (char *const *test = tests; *test; test++)
    if (!add_attempts(wanted, logs, *test)) {
      fail(error, "no run of this build is named '%s'; run it with 'structcov run --test'", *test);
      return NULL;
    }
  g_autofree char *at = point_text(point), *joined = g_strjoinv(", ", (char **)tests),
                  *names = printable(joined);
  g_autoptr(Slice) slice = slice_new(g_strdup_printf(
      "dynamic %s slice of %s in %s", direction == BACKWARD ? "backward" : "forward", at, names));
  g_autoptr(GHashTable) traced = g_hash_table_new(g_str_hash, g_str_equal);
  if (!slice_traces(slice, logs, wanted, point, direction, traced, error))
    return NULL;
  for (char *const *test = tests; *test; test++)
    if (!g_hash_table_contains(traced, *test)) {
      fail(error,
           "test '%s' has no trace: it needs a build with " TRACE_OPTION "=on, and a limit that "
           "earlier tests in its process do not reach",
           *test);
      return NULL;
    }
  if (g_hash_table_size(slice->lines) > 0)
    return g_steal_pointer(&slice);
  g_autoptr(GString) notes = g_string_new(NULL);
  for (unsigned n = 0; n < slice->notes->len; n++)
    g_string_append_printf(notes, "\n%s", (const char *)slice->notes->pdata[n]);
  fail(error, "nothing is computed at %s in the trace of %s%s", at, names, notes->str);
  return NULL;
}

static void free_outcome_slice(void *data) {
  struct outcome_slice *slice = data;
  g_hash_table_unref(slice->executed);
  g_hash_table_unref(slice->inside);
  g_free(slice);
}

static void add_outcome(GHashTable *slices, const struct trace_graph *graph, void *attempt) {
  struct outcome_slice *slice = g_hash_table_lookup(slices, attempt);
  if (!slice) {
    slice = g_memdup2(&(struct outcome_slice){line_set_new(), line_set_new()}, sizeof *slice);
    g_hash_table_insert(slices, attempt, slice);
  }
  g_autoptr(GHashTable) alone = g_hash_table_new(NULL, NULL);
  g_hash_table_add(alone, attempt);
  g_autofree bool *has_run = nodes_of(graph, graph->stretches, alone);
  add_lines(slice->executed, graph, has_run);
  add_slice(slice->inside, graph, alone, BACKWARD);
}

GHashTable *dynamic_outcome_slices(const struct project *project, const GPtrArray *attempts,
                                   const struct point *point, GError **error) {
  g_autoptr(Logs) logs = logs_find(project, TRACE_SUFFIX);
  g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
  for (unsigned a = 0; a < attempts->len; a++)
    g_hash_table_add(wanted, attempts->pdata[a]);
  g_autoptr(GHashTable) slices = g_hash_table_new_full(NULL, NULL, NULL, free_outcome_slice);
  for (unsigned p = 0; p < logs->paths->len; p++) {
    g_autoptr(TraceGraph) graph =
        trace_graph_build(logs, logs->paths->pdata[p], wanted, point, BACKWARD, error);
    if (!graph)
      return NULL;
    g_autoptr(GHashTable) found = attempts_in(graph, wanted);
    g_autoptr(GList) listed = g_hash_table_get_keys(found);
    for (const GList *each = listed; each; each = each->next) {
      if (!graph->shortfall) {
        add_outcome(slices, graph, each->data);
        continue;
      }
      print_message("the trace of '%s' %s, so it is not used",
                    ((const struct attempt *)each->data)->test, graph->shortfall);
      g_hash_table_remove(wanted, each->data);
      g_hash_table_remove(slices, each->data);
    }
  }
  return g_steal_pointer(&slices);
}
