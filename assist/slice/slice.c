/* Reads a slicing criterion, and makes an empty slice. */
#include "assist/slice/slice.h"

#include <string.h>

#include "model/printable.h"
#include "report/named_file.h"
#include "report/status.h"

struct point *point_parse(const struct project *project, const char *text, GError **error) {
  g_auto(GStrv) parts =
      g_regex_split_simple("^(.+?):0*([1-9][0-9]{0,8})(?::([^:]+))?$", text, G_REGEX_RAW, 0);
  if (g_strv_length(parts) < 3) {
    fail(error, "'%s' is not FILE:LINE or FILE:LINE:VARIABLE", text);
    return NULL;
  }
  struct point point = {.file =
                            find_named_file(project, parts[1], "no unit was compiled from", error)};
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
