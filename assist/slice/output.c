/* Writes a slice as annotated source or as JSON. */
#include "assist/slice/slice.h"

#include <string.h>

#include "model/printable.h"
#include "report/json_writer.h"
#include "report/scope.h"

struct size {
  unsigned inside, total;
};

/* Counts the lines on which a statement begins. */
static struct size size_of(const struct project *project, const struct slice *slice) {
  g_autoptr(GHashTable) seen = line_set_new();
  struct size size = {0};
  for (unsigned f = 0; f < project->functions->len; f++) {
    const struct source_function *source = project_function(project, f);
    for (uint32_t s = 0; s < function_of(source)->statement_count; s++) {
      struct place at = function_of(source)->statements[s].at;
      if (line_set_add(seen, file_at(source, at), at.line)) {
        size.total++;
        size.inside += line_set_has(slice->lines, file_at(source, at), at.line);
      }
    }
  }
  return size;
}

/* As in GCC, a line ends at LF, CRLF or CR. A name that only #line gave has no text. */
static GPtrArray *read_lines(const struct source_file *file, char **text, GError **error) {
  if (file->sha256 && !g_file_get_contents(file->path, text, NULL, error))
    return NULL;
  GPtrArray *lines = g_ptr_array_new();
  for (char *next = *text; next && *next;) {
    g_ptr_array_add(lines, next);
    char *end = next + strcspn(next, "\r\n");
    next = end + (g_str_has_prefix(end, "\r\n") ? 2 : *end != '\0');
    *end = '\0';
  }
  return lines;
}

static void append_line(GString *output, const struct slice *slice, struct source_line at,
                        const GPtrArray *lines) {
  g_autoptr(GString) text = g_string_new(at.line <= lines->len ? lines->pdata[at.line - 1] : "");
  g_string_replace(text, "\t", "    ", 0);
  g_autofree char *shown = printable(text->str);
  bool is_independent = slice->independent && line_set_has(slice->independent, at.file, at.line);
  g_string_append_printf(output, "%c%6u | %s\n", is_independent ? '*' : ' ', at.line, shown);
}

bool slice_append_text(GString *output, const struct project *project, const struct slice *slice,
                       GError **error) {
  struct size size = size_of(project, slice);
  g_string_append_printf(output, "%s: %u of %u lines with statements\n", slice->description,
                         size.inside, size.total);
  for (unsigned n = 0; n < slice->notes->len; n++)
    g_string_append_printf(output, "%s\n", (const char *)slice->notes->pdata[n]);
  if (slice->independent)
    g_string_append(output, "a line with * can change without affecting any outside the slice\n");
  g_autoptr(GArray) sorted = line_set_sorted(slice->lines);
  const struct source_line *at = (const void *)sorted->data;
  for (unsigned i = 0; i < sorted->len;) {
    const struct source_file *file = at[i].file;
    g_autofree char *text = NULL;
    g_autoptr(GPtrArray) lines = read_lines(file, &text, error);
    if (!lines)
      return false;
    g_string_append_printf(output, "\n%s\n", file->name);
    for (; i < sorted->len && at[i].file == file; i++)
      append_line(output, slice, at[i], lines);
  }
  return true;
}

void slice_append_json(GString *output, const struct project *project, const struct slice *slice) {
  struct size size = size_of(project, slice);
  append_json(output,
              "{\"format\": \"" SLICE_FORMAT "\", \"version\": ", json_integer(SLICE_VERSION));
  append_json(output, ",\n\"description\": ", json_printable(slice->description));
  json_t *notes = json_array();
  for (unsigned n = 0; n < slice->notes->len; n++)
    json_array_append_new(notes, json_printable(slice->notes->pdata[n]));
  append_json(output, ",\n\"notes\": ", notes);
  append_json(
      output, ",\n\"statement_lines\": ",
      json_pack("{sIsI}", "inside", (json_int_t)size.inside, "total", (json_int_t)size.total));
  g_autoptr(GArray) sorted = line_set_sorted(slice->lines);
  const struct source_line *at = (const void *)sorted->data;
  json_t *digests = json_object();
  g_string_append(output, ",\n\"lines\": [");
  for (unsigned i = 0; i < sorted->len; i++) {
    json_t *line = json_pack("{sssI}", "file", at[i].file->name, "line", (json_int_t)at[i].line);
    if (slice->independent)
      json_object_set_new(line, "independent",
                          json_boolean(line_set_has(slice->independent, at[i].file, at[i].line)));
    append_json(output, i == 0 ? "\n" : ",\n", line);
    if (at[i].file->sha256 && (i == 0 || at[i].file != at[i - 1].file))
      json_object_set_new(digests, at[i].file->name, json_string(at[i].file->sha256));
  }
  append_json(output, "],\n\"sha256\": ", digests);
  g_string_append(output, "}\n");
}
