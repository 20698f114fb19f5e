/* Names sources from the top of the repository, wherever the command was started. */
#include "report/exports/repository.h"

#include <string.h>

#include "model/printable.h"

static char *working_tree_of(const char *path) {
  g_autofree char *git = g_build_filename(path, ".git", NULL);
  if (g_file_test(git, G_FILE_TEST_EXISTS))
    return g_strdup(path);
  g_autofree char *parent = g_path_get_dirname(path);
  return g_str_equal(parent, path) ? NULL : working_tree_of(parent);
}

char *repository_top(const struct project *project) {
  g_autofree char *here = resolved_path(".");
  g_autofree char *top = working_tree_of(here);
  if (!top && project->functions->len > 0) {
    const struct source_function *first = project_function(project, 0);
    top = working_tree_of(file_at(first, function_of(first)->at)->path);
  }
  return g_build_filename(top ? top : here, "/", NULL);
}

const char *path_below(const char *top, const struct source_file *file) {
  return file->path + (g_str_has_prefix(file->path, top) ? strlen(top) : 0);
}

void name_sources_from_repository(const struct project *project) {
  g_autofree char *top = repository_top(project);
  for (unsigned u = 0; u < project->units->len; u++) {
    const struct unit *unit = project->units->pdata[u];
    for (uint32_t s = 0; s < unit->source_count; s++) {
      struct source_file *file = sources_of_unit(project->sources, u)[s];
      g_free(file->name);
      file->name = printable(path_below(top, file));
    }
  }
}
