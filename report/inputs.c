/* Searches folders for sidecars, run files and compiled files. */
#include "report/inputs.h"

#include <errno.h>
#include <fts.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#include "model/sidecar.h"
#include "report/string_order.h"
#include "runtime/events/format.h"

#define RUN_FILE_SUFFIX ".scov"

struct search {
  struct inputs *found;
  GHashTable *visited; /* "device:inode" */
};

static bool is_first_visit(struct search *search, const struct stat *status) {
  char *key = g_strdup_printf("%ju:%ju", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
  return g_hash_table_add(search->visited, key);
}

static GPtrArray *list_for(struct inputs *found, const char *path) {
  if (g_str_has_suffix(path, SIDECAR_SUFFIX))
    return found->sidecars;
  if (g_str_has_suffix(path, ".gcno"))
    return found->gcov_notes;
  if (g_str_has_suffix(path, EVENT_LOG_SUFFIX))
    return found->event_logs;
  return g_str_has_suffix(path, RUN_FILE_SUFFIX) ? found->runs : NULL;
}

/* Going by name and mode saves opening every file of a large tree. */
static bool may_be_binary(const FTSENT *entry) {
  static const char *const suffixes[] = {"o",  "obj", "lo",  "os",  "a",   "lib",
                                         "so", "ko",  "elf", "axf", "out", NULL};
  const char *dot = strrchr(entry->fts_name, '.');
  return (entry->fts_statp->st_mode & S_IXUSR) || strstr(entry->fts_name, ".so.") ||
         (dot && g_strv_contains(suffixes, dot + 1));
}

static bool visit(struct search *search, FTS *tree, FTSENT *entry, GError **error) {
  const char *path = entry->fts_path;
  if (g_str_has_prefix(path, "./") && path[2] != '\0' && path[2] != '/')
    path += 2;
  GPtrArray *list = list_for(search->found, path);
  bool is_named = entry->fts_level == FTS_ROOTLEVEL;
  switch (entry->fts_info) {
  case FTS_D:
    if (!is_first_visit(search, entry->fts_statp))
      fts_set(tree, entry, FTS_SKIP);
    return true;
  case FTS_DC:
  case FTS_DP:
    return true;
  case FTS_DNR: /* it may hold sidecars, and leaving them out would shrink the total */
  case FTS_ERR:
    return fail(error, "cannot read %s: %s", path, g_strerror(entry->fts_errno));
  case FTS_NS:
  case FTS_SLNONE:
    if (!list && !is_named)
      return true;
    return fail(error, "cannot read %s: %s", path,
                g_strerror(entry->fts_errno ? entry->fts_errno : ENOENT));
  default:
    if (!list && entry->fts_info == FTS_F && may_be_binary(entry))
      list = search->found->binaries;
    if (!list && !is_named)
      return true;
    if (!list)
      return fail(error, "%s is not a folder, a sidecar (*%s), a run file (*%s) or a compiled file",
                  path, SIDECAR_SUFFIX, RUN_FILE_SUFFIX);
    if (entry->fts_info != FTS_F)
      return fail(error, "%s is not a regular file", path);
    if (is_first_visit(search, entry->fts_statp))
      g_ptr_array_add(list, g_strdup(path));
    return true;
  }
}

static int compare_entries(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool search_trees(struct search *search, char *const *paths, GError **error) {
  FTS *tree = fts_open(paths, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
  if (!tree)
    return fail(error, "cannot search the given paths: %s", g_strerror(errno));
  bool is_ok = true;
  FTSENT *entry;
  while (is_ok && (entry = fts_read(tree)))
    is_ok = visit(search, tree, entry, error);
  fts_close(tree);
  return is_ok;
}

struct inputs *inputs_find(char *const *paths, GError **error) {
  static char *const current_folder[] = {".", NULL};
  g_autoptr(Inputs) found = g_new(struct inputs, 1);
  found->sidecars = g_ptr_array_new_with_free_func(g_free);
  found->runs = g_ptr_array_new_with_free_func(g_free);
  found->binaries = g_ptr_array_new_with_free_func(g_free);
  found->gcov_notes = g_ptr_array_new_with_free_func(g_free);
  found->event_logs = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  struct search search = {found, visited};
  if (!search_trees(&search, paths[0] ? paths : current_folder, error))
    return NULL;
  g_ptr_array_sort(found->sidecars, string_order);
  g_ptr_array_sort(found->runs, string_order);
  g_ptr_array_sort(found->binaries, string_order);
  g_ptr_array_sort(found->gcov_notes, string_order);
  g_ptr_array_sort(found->event_logs, string_order);
  return g_steal_pointer(&found);
}

void inputs_free(struct inputs *inputs) {
  g_ptr_array_unref(inputs->sidecars);
  g_ptr_array_unref(inputs->runs);
  g_ptr_array_unref(inputs->binaries);
  g_ptr_array_unref(inputs->gcov_notes);
  g_ptr_array_unref(inputs->event_logs);
  g_free(inputs);
}
