/* Compares a name with the path of each source. */
#include "report/named_file.h"

#include "report/status.h"

const struct source_file *find_named_file(const struct project *project, const char *name,
                                          const char *if_missing, GError **error) {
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
    fail(error, "%s could be %s or %s; give more of its path", name, rival->name, found->name);
  else if (!found)
    fail(error, "%s %s", if_missing, name);
  return rival ? NULL : found;
}
