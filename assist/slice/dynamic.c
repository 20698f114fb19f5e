/* Takes slices of dynamic dependence graphs. Edges lead only to earlier nodes, so one sweep does.
 */
#include "assist/slice/dynamic.h"

#include <string.h>

#include "assist/slice/dynamic_graph.h"
#include "model/printable.h"
#include "report/progress.h"

#define TRACE_OPTION "-fplugin-arg-structcov-trace"

/* A sweep takes several slices at once. Each has a bit in the marks of the nodes. */
typedef uint32_t marks;
enum { SLICES_AT_ONCE = 32 };

static const struct trace_node *node_at(const struct trace_graph *graph, uint32_t node) {
  return &g_array_index(graph->nodes, struct trace_node, node);
}

static void sweep(const struct trace_graph *graph, enum direction direction, marks *inside) {
  uint32_t count = graph->nodes->len;
  for (uint32_t i = 1; i < count; i++) {
    uint32_t node = direction == BACKWARD ? count - i : i;
    uint32_t end = node + 1 < count ? node_at(graph, node + 1)->first_edge : graph->edges->len;
    for (uint32_t e = node_at(graph, node)->first_edge; e < end; e++) {
      uint32_t source = g_array_index(graph->edges, uint32_t, e);
      if (direction == BACKWARD)
        inside[source] |= inside[node];
      else
        inside[node] |= inside[source];
    }
  }
}

/* Gives the nodes in each stretch the marks of its attempt. */
static marks *mark_nodes(const struct trace_graph *graph, const GArray *stretches,
                         GHashTable *marks_of_attempt) {
  marks *inside = g_new0(marks, graph->nodes->len);
  for (unsigned s = 0; s < stretches->len; s++) {
    struct stretch stretch = g_array_index(stretches, struct stretch, s);
    marks mark = GPOINTER_TO_UINT(g_hash_table_lookup(marks_of_attempt, stretch.attempt));
    for (uint32_t node = stretch.first; mark && node < stretch.end; node++)
      inside[node] |= mark;
  }
  return inside;
}

/* Adds the lines of the nodes with bit `b` to `lines[b]`, and frees `inside`. */
static void add_lines(GHashTable *const *lines, const struct trace_graph *graph, marks *inside) {
  g_autoptr(GHashTable) added = g_hash_table_new(NULL, NULL); /* marks, by line */
  for (uint32_t node = 1; node < graph->nodes->len; node++) {
    const struct source_line *at = node_at(graph, node)->line;
    if (!inside[node] || !at->file)
      continue;
    marks old = GPOINTER_TO_UINT(g_hash_table_lookup(added, at));
    for (marks rest = inside[node] & ~old; rest; rest &= rest - 1)
      line_set_add(lines[__builtin_ctz(rest)], at->file, at->line);
    if (inside[node] & ~old)
      g_hash_table_insert(added, (void *)at, GUINT_TO_POINTER(old | inside[node]));
  }
  g_free(inside);
}

static void add_slices(GHashTable *const *lines, const struct trace_graph *graph,
                       GHashTable *marks_of_attempt, enum direction direction) {
  marks *inside = mark_nodes(graph, graph->seeds, marks_of_attempt);
  sweep(graph, direction, inside);
  add_lines(lines, graph, inside);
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
      g_hash_table_insert(wanted, attempt, GUINT_TO_POINTER(1)); /* all mark one slice */
      is_found = true;
    }
  return is_found;
}

/* Adds to the slice, and adds the names of the tests that had a trace to `traced`. */
static bool slice_traces(struct slice *slice, const struct logs *logs, GHashTable *wanted,
                         const struct point *point, enum direction direction, GHashTable *traced,
                         GError **error) {
  g_autoptr(StepProgress) progress = step_begin("reading traces", logs->paths->len);
  for (unsigned p = 0; p < logs->paths->len; p++, step_advance(progress)) {
    g_autoptr(TraceGraph) graph =
        trace_graph_build(logs, logs->paths->pdata[p], wanted, point, direction, error);
    if (!graph)
      return false;
    g_autoptr(GHashTable) found = attempts_in(graph, wanted);
    g_autoptr(GList) attempts = g_hash_table_get_keys(found);
    for (const GList *each = attempts; each; each = each->next)
      g_hash_table_add(traced, (void *)((const struct attempt *)each->data)->test);
    if (attempts) {
      add_slices(&slice->lines, graph, wanted, direction);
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

/* Slices for the first few attempts, and returns the rest. */
static const GList *add_outcomes(GHashTable *slices, const struct trace_graph *graph,
                                 const GList *attempts) {
  g_autoptr(GHashTable) marks_of_attempt = g_hash_table_new(NULL, NULL);
  GHashTable *executed[SLICES_AT_ONCE] = {0}, *inside[SLICES_AT_ONCE] = {0};
  for (unsigned b = 0; attempts && b < SLICES_AT_ONCE; b++, attempts = attempts->next) {
    struct outcome_slice *slice = g_hash_table_lookup(slices, attempts->data);
    if (!slice) {
      slice = g_memdup2(&(struct outcome_slice){line_set_new(), line_set_new()}, sizeof *slice);
      g_hash_table_insert(slices, attempts->data, slice);
    }
    g_hash_table_insert(marks_of_attempt, attempts->data, GUINT_TO_POINTER(1U << b));
    executed[b] = slice->executed;
    inside[b] = slice->inside;
  }
  add_lines(executed, graph, mark_nodes(graph, graph->stretches, marks_of_attempt));
  add_slices(inside, graph, marks_of_attempt, BACKWARD);
  return attempts;
}

GHashTable *dynamic_outcome_slices(const struct project *project, const GPtrArray *attempts,
                                   const struct point *point, GError **error) {
  g_autoptr(Logs) logs = logs_find(project, TRACE_SUFFIX);
  g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
  for (unsigned a = 0; a < attempts->len; a++)
    g_hash_table_add(wanted, attempts->pdata[a]);
  g_autoptr(GHashTable) slices = g_hash_table_new_full(NULL, NULL, NULL, free_outcome_slice);
  g_autoptr(StepProgress) progress = step_begin("reading traces", logs->paths->len);
  for (unsigned p = 0; p < logs->paths->len; p++, step_advance(progress)) {
    g_autoptr(TraceGraph) graph =
        trace_graph_build(logs, logs->paths->pdata[p], wanted, point, BACKWARD, error);
    if (!graph)
      return NULL;
    g_autoptr(GHashTable) found = attempts_in(graph, wanted);
    g_autoptr(GList) listed = g_hash_table_get_keys(found);
    for (const GList *rest = listed; rest && !graph->shortfall;)
      rest = add_outcomes(slices, graph, rest);
    for (const GList *each = listed; each && graph->shortfall; each = each->next) {
      print_message("the trace of '%s' %s, so it is not used",
                    ((const struct attempt *)each->data)->test, graph->shortfall);
      g_hash_table_remove(wanted, each->data);
      g_hash_table_remove(slices, each->data);
    }
  }
  return g_steal_pointer(&slices);
}
