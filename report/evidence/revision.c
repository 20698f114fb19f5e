/* Asks git. */
#include "report/evidence/revision.h"

#include <stdbool.h>
#include <string.h>

#include "report/sources.h"

/* Returns the output without its last line end, or NULL on any failure. */
static char *ask_git(const char *folder, const char *arguments) {
  g_autofree char *command = g_strconcat("git --no-optional-locks ", arguments, NULL);
  g_auto(GStrv) words = g_strsplit(command, " ", -1);
  g_autofree char *output = NULL;
  int status;
  if (!g_spawn_sync(folder, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                    NULL, &output, NULL, &status, NULL) ||
      status != 0)
    return NULL;
  return g_strndup(output, strlen(output) - (size_t)g_str_has_suffix(output, "\n"));
}

static bool mark_files(struct revision *revision, const char *top, const char *arguments,
                       const char *state) {
  g_autofree char *listing = ask_git(top, arguments);
  if (!listing)
    return false;
  g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
  for (char **line = lines; *line; line++) {
    /* git quotes an unusual name as C does. */
    g_autofree char *quoted = **line == '"' ? g_strndup(*line + 1, strlen(*line) - 2) : NULL;
    g_autofree char *name = quoted ? g_strcompress(quoted) : g_strdup(*line);
    g_hash_table_insert(revision->states, g_build_filename(top, name, NULL), (void *)state);
  }
  return true;
}

static struct revision *revision_at(const char *folder) {
  g_autofree char *top = ask_git(folder, "rev-parse --show-toplevel");
  if (!top)
    return NULL;
  g_autoptr(Revision) revision = g_new(struct revision, 1);
  *revision = (struct revision){ask_git(top, "rev-parse --verify HEAD"),
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  bool is_known = revision->commit &&
                  mark_files(revision, top, "ls-tree -r --name-only HEAD", "committed") &&
                  mark_files(revision, top, "diff --no-renames --name-only HEAD --", "modified");
  return is_known ? g_steal_pointer(&revision) : NULL;
}

struct revision *revision_of(const GPtrArray *files) {
  if (files->len == 0)
    return NULL;
  g_autoptr(Revision) here = revision_at(".");
  for (unsigned f = 0; here && f < files->len; f++)
    if (g_hash_table_contains(here->states, ((const struct source_file *)files->pdata[f])->path))
      return g_steal_pointer(&here);
  g_autofree char *folder = g_path_get_dirname(((const struct source_file *)files->pdata[0])->path);
  return revision_at(folder);
}

void revision_free(struct revision *revision) {
  g_free(revision->commit);
  g_hash_table_unref(revision->states);
  g_free(revision);
}

const char *revision_state(const struct revision *revision, const char *path) {
  const char *state = g_hash_table_lookup(revision->states, path);
  return state ? state : "untracked";
}
