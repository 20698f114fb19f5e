/* Reads a slicing criterion, and makes an empty slice. */
#include "assist/slice/slice.h"

#include <string.h>

#include "model/printable.h"
#include "report/status.h"

static const struct source_file *find_file(const struct project *project, const char *name,
                                           GError **error) {
  g_autofree char *path = resolved_path(name);
  g_autofree char *ending = g_strconcat("/", name, NULL);
  const struct source_file *found = NULL;
  const struct source_file *rival = NULL;
  for (unsigned u = 0; u < project->units->len; u++)
    for (uint32_t s = 0; s < ((struct unit *)project->units->pdata[u])->source_count; s++) {
      const struct source_file *file = sources_of_unit(project->sources, u)[s];
      if (g_str_equal(file->path, path))
        return file;
      if (file != found && g_str_has_suffix(file->path, ending)) {
        rival = found;
        found = file;
      }
    }
  if (rival)
    fail(error, "%s may be %s or %s; give more of its path", name, rival->name, found->name);
  else if (!found)
    fail(error, "no unit was compiled from %s", name);
  return rival ? NULL : found;
}

struct point *point_parse(const struct project *project, const char *text, GError **error) {
  g_auto(GStrv) parts =
      g_regex_split_simple("^(.+?):0*([1-9][0-9]{0,8})(?::([^:]+))?$", text, G_REGEX_RAW, 0);
  if (g_strv_length(parts) < 3) {
    fail(error, "'%s' is not FILE:LINE or FILE:LINE:VARIABLE", text);
    return NULL;
  }
  struct point point = {.file = find_file(project, parts[1], error)};
  if (!point.file)
    return NULL;
  point.line = (uint32_t)g_ascii_strtoull(parts[2], NULL, 10);
  point.variable = parts[3] && *parts[3] ? g_strdup(parts[3]) : NULL;
  return g_memdup2(&point, sizeof point);
}

void point_free(struct point *point) {
  g_free(point->variable);
  g_free(point);
}

char *point_text(const struct point *point) {
  g_autofree char *variable = printable(point->variable ? point->variable : "");
  return g_strdup_printf("%s:%u%s%s", point->file->name, point->line, *variable ? ":" : "",
                         variable);
}

struct slice *slice_new(char *description) {
  struct slice *slice = g_new0(struct slice, 1);
  slice->description = description;
  slice->lines = line_set_new();
  slice->notes = g_ptr_array_new_with_free_func(g_free);
  return slice;
}

void slice_free(struct slice *slice) {
  g_free(slice->description);
  g_hash_table_unref(slice->lines);
  g_clear_pointer(&slice->independent, g_hash_table_unref);
  g_ptr_array_unref(slice->notes);
  g_free(slice);
}
