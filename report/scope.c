/* Reads a slice's JSON. */
#include "report/scope.h"

#include <jansson.h>

#include "model/printable.h"
#include "model/whole_file.h"
#include "report/status.h"

static const struct source_file *find_file(const struct project *project, const char *name) {
  g_autofree char *path = resolved_path(name);
  for (unsigned u = 0; u < project->units->len; u++)
    for (uint32_t s = 0; s < ((struct unit *)project->units->pdata[u])->source_count; s++) {
      const struct source_file *file = sources_of_unit(project->sources, u)[s];
      if (g_str_equal(file->path, path) || g_str_equal(file->name, name))
        return file;
    }
  return NULL;
}

static bool add_lines(const struct project *project, const json_t *root, GError **error) {
  const json_t *version = json_object_get(root, "version");
  const json_t *lines = json_object_get(root, "lines");
  if (json_array_size(lines) == 0)
    return fail(error, "it has no \"lines\"; make it with 'structcov slice --format=json'");
  if (version && json_integer_value(version) != SLICE_VERSION)
    return fail(error, "it is not of version %d; slice again", SLICE_VERSION);
  const struct source_file *file = NULL;
  for (size_t i = 0; i < json_array_size(lines); i++) {
    const char *name;
    json_int_t line;
    if (json_unpack(json_array_get(lines, i), "{sssI}", "file", &name, "line", &line) != 0 ||
        line < 1 || line > UINT32_MAX)
      return fail(error, "entry %zu of \"lines\" needs a \"file\" and a \"line\" from 1", i + 1);
    if (!file || !g_str_equal(file->name, name))
      file = find_file(project, name);
    if (!file)
      return fail(error, "no unit was compiled from %s; run in the folder where it was sliced",
                  name);
    const char *digest = json_string_value(json_object_get(json_object_get(root, "sha256"), name));
    if (digest && g_strcmp0(digest, file->sha256) != 0)
      return fail(error, "%s has changed since; slice again", name);
    line_set_add(project->scope->lines, file, (uint32_t)line);
  }
  return true;
}

bool scope_load(struct project *project, const char *path, GError **error) {
  g_autofree char *text = read_whole_file(path, LIMIT_TOOL_OUTPUT, NULL, error);
  if (!text)
    return false;
  json_error_t problem;
  json_t *root = json_loads(without_byte_order_mark(text), 0, &problem);
  if (!root)
    return fail(error, "%s:%d: not a slice's JSON: %s", path, problem.line, problem.text);
  struct scope *scope = project->scope = g_new0(struct scope, 1);
  scope->lines = line_set_new();
  bool is_read = add_lines(project, root, error);
  g_prefix_error(error, "%s: ", path);
  const char *kind = json_string_value(json_object_get(root, "description"));
  g_autofree char *description =
      g_strdup_printf("only the obligations on the %u lines of %s count (%s)",
                      g_hash_table_size(scope->lines), path, kind ? kind : "a slice");
  scope->description = printable(description);
  json_decref(root);
  for (unsigned f = 0; f < project->functions->len; f++)
    g_array_index(project->functions, struct source_function, f).scope = scope->lines;
  return is_read;
}

void scope_free(struct scope *scope) {
  g_free(scope->description);
  g_hash_table_unref(scope->lines);
  g_free(scope);
}
