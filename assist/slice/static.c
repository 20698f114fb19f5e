/* Goes from a point to nodes, and from the nodes of a slice to its lines. */
#include "assist/slice/static.h"

#include "model/printable.h"
#include "report/status.h"

#define MOST_NAMED 5 /* unknown functions in a note */

static bool is_at(const GPtrArray *files, struct span at, const struct point *point) {
  return at.first_line <= point->line && point->line <= at.last_line &&
         files->pdata[at.file] == point->file;
}

enum seeding { FROM_VALUE, FROM_USES, FROM_ALL_WRITES };

static void add_mentions(GArray *seeds, const struct graph *graph, const GPtrArray *files,
                         const struct point *point, enum seeding seeding, GError **error) {
  g_autoptr(GString) others = g_string_new(NULL);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (size_t m = 0; m < graph->mentions_count; m++) {
    const struct mention *mention = &graph->mentions[m];
    const char *name = graph->text + mention->name;
    if (!is_at(files, mention->at, point))
      continue;
    const uint32_t nodes[] = {mention->backward, mention->forward, mention->writes};
    if (g_str_equal(name, point->variable))
      g_array_append_val(seeds, nodes[seeding]);
    else if (g_hash_table_add(seen, (void *)name))
      g_string_append_printf(others, "%s%s", others->len > 0 ? ", " : "; it uses ", name);
  }
  if (seeds->len == 0)
    fail(error, "%s:%u does not use a variable '%s'%s", point->file->name, point->line,
         point->variable, others->str);
}

static uint8_t *reach_from(const struct project *project, const struct graph *graph,
                           const struct point *point, enum seeding seeding, GError **error) {
  g_autoptr(GPtrArray) files = numbered_files(project);
  g_autoptr(GArray) seeds = g_array_new(false, false, sizeof(uint32_t));
  for (uint32_t n = 0; n < graph->nodes_count; n++)
    if (is_at(files, graph->nodes[n].at, point))
      g_array_append_val(seeds, n);
  if (seeds->len == 0)
    fail(error, "%s:%u has no code that can run", point->file->name, point->line);
  else if (point->variable)
    add_mentions(g_array_set_size(seeds, 0), graph, files, point, seeding, error);
  return seeds->len > 0 ? graph_reach(graph, seeds, seeding == FROM_USES ? FORWARD : BACKWARD, true)
                        : NULL;
}

static void add_lines(GHashTable *lines, const struct project *project, const struct graph *graph,
                      const uint8_t *is_in) {
  g_autoptr(GPtrArray) files = numbered_files(project);
  for (size_t n = 0; n < graph->nodes_count; n++) {
    struct span at = graph->nodes[n].at;
    for (uint32_t line = at.first_line; is_in[n] && line != 0 && line <= at.last_line; line++)
      line_set_add(lines, files->pdata[at.file], line);
  }
}

static void note_unknown_functions(struct slice *slice, const struct graph *graph) {
  if (graph->unknown_count == 0)
    return;
  g_autoptr(GString) note = g_string_new("no unit defines ");
  for (size_t u = 0; u < MIN(graph->unknown_count, MOST_NAMED); u++)
    g_string_append_printf(note, "%s%s", u > 0 ? ", " : "", graph->text + graph->unknown[u]);
  if (graph->unknown_count > MOST_NAMED)
    g_string_append_printf(note, " and %zu more", graph->unknown_count - MOST_NAMED);
  g_string_append(note, ", so any public function or variable may be used there; see --library");
  g_ptr_array_add(slice->notes, printable(note->str));
}

static struct slice *slice_of(const struct project *project, const struct graph *graph,
                              const uint8_t *is_in, const char *kind, const struct point *point) {
  g_autofree char *text = point_text(point);
  struct slice *slice = slice_new(g_strconcat(kind, " ", text, NULL));
  add_lines(slice->lines, project, graph, is_in);
  note_unknown_functions(slice, graph);
  return slice;
}

struct slice *static_slice(const struct project *project, const struct graph *graph,
                           enum direction direction, const struct point *point, GError **error) {
  g_autofree uint8_t *is_in =
      reach_from(project, graph, point, direction == FORWARD ? FROM_USES : FROM_VALUE, error);
  if (!is_in)
    return NULL;
  struct slice *slice =
      slice_of(project, graph, is_in,
               direction == FORWARD ? "forward slice of" : "backward slice of", point);
  line_set_add(slice->lines, point->file, point->line);
  return slice;
}

struct slice *static_chop(const struct project *project, const struct graph *graph,
                          const struct point *from, const struct point *to, GError **error) {
  g_autofree uint8_t *is_in = reach_from(project, graph, from, FROM_USES, error);
  g_autofree uint8_t *is_before = is_in ? reach_from(project, graph, to, FROM_VALUE, error) : NULL;
  if (!is_before)
    return NULL;
  bool is_connected = false;
  for (size_t n = 0; n < graph->nodes_count; n++) {
    is_in[n] = is_in[n] && is_before[n];
    is_connected |= is_in[n];
  }
  g_autofree char *start = point_text(from);
  g_autofree char *kind = g_strconcat("chop from ", start, " to", NULL);
  struct slice *slice = slice_of(project, graph, is_in, kind, to);
  if (is_connected) {
    line_set_add(slice->lines, from->file, from->line);
    line_set_add(slice->lines, to->file, to->line);
  }
  return slice;
}

/* Gallagher and Lyle's complement: the lines outside the slice, and all that they need. */
static GHashTable *complement_of(const struct project *project, const struct graph *graph,
                                 const struct slice *slice) {
  g_autoptr(GPtrArray) files = numbered_files(project);
  g_autoptr(GArray) seeds = g_array_new(false, false, sizeof(uint32_t));
  for (uint32_t n = 0; n < graph->nodes_count; n++) {
    struct span at = graph->nodes[n].at;
    if (at.last_line != 0 && !line_set_has(slice->lines, files->pdata[at.file], at.last_line))
      g_array_append_val(seeds, n);
  }
  g_autofree uint8_t *is_needed = graph_reach(graph, seeds, BACKWARD, true);
  GHashTable *lines = line_set_new();
  add_lines(lines, project, graph, is_needed);
  return lines;
}

struct slice *static_decomposition(const struct project *project, const struct graph *graph,
                                   const struct point *point, GError **error) {
  if (!point->variable) {
    fail(error, "--decompose needs FILE:LINE:VARIABLE");
    return NULL;
  }
  g_autofree uint8_t *is_in = reach_from(project, graph, point, FROM_ALL_WRITES, error);
  if (!is_in)
    return NULL;
  struct slice *slice = slice_of(project, graph, is_in, "decomposition slice of", point);
  g_autoptr(GHashTable) complement = complement_of(project, graph, slice);
  g_autoptr(GArray) lines = line_set_sorted(slice->lines);
  slice->independent = line_set_new();
  for (unsigned i = 0; i < lines->len; i++) {
    struct source_line at = g_array_index(lines, struct source_line, i);
    if (!line_set_has(complement, at.file, at.line))
      line_set_add(slice->independent, at.file, at.line);
  }
  return slice;
}
