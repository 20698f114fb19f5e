/* Turns the files of a finished attempt into compact ones with its verdict. Their names depend only
   on the test and the builds that it ran, so a rerun replaces them. */
#include "report/runs/verdict.h"

#include "report/runs/files.h"
#include "runtime/core/format.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* Returns the files in the journal that still exist. Those that no process is using are locked
   against reuse, each by a mapping in `locks`: there may be more of them than descriptors. */
static GPtrArray *take_files(const char *journal, GHashTable *locks, GError **error) {
  g_autofree char *text = NULL;
  size_t size;
  if (!g_file_get_contents(journal, &text, &size, error))
    return NULL;
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  for (const char *path = text; path < text + size; path += strlen(path) + 1) {
    int file = g_hash_table_contains(locks, path) ? -1 : open(path, O_RDWR | O_NOFOLLOW);
    if (file < 0)
      continue;
    GMappedFile *lock =
        flock(file, LOCK_EX | LOCK_NB) == 0 ? g_mapped_file_new_from_fd(file, false, NULL) : NULL;
    if (lock)
      g_hash_table_insert(locks, g_strdup(path), lock);
    close(file);
    g_ptr_array_add(paths, g_strdup(path));
  }
  return paths;
}

static char *file_name_for(const struct attempt *attempt) {
  uint64_t hash = run_hash(RUN_HASH_SEED, attempt->test, strlen(attempt->test) + 1);
  g_autoptr(GPtrArray) builds = attempt_builds(attempt);
  for (unsigned i = 0; i < builds->len; i++)
    hash = run_hash(hash, &((const struct build *)builds->pdata[i])->id, sizeof(uint64_t));
  g_autofree char *label = g_strndup(attempt->test, 64);
  g_strcanon(label, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
  return g_strdup_printf("%s-%016" G_GINT64_MODIFIER "x" RUN_SUFFIX, label, hash);
}

static bool write_attempt(struct attempt *attempt, const char *folder, GError **error) {
  g_autoptr(GPtrArray) alone = g_ptr_array_new();
  g_ptr_array_add(alone, attempt);
  g_autoptr(GString) merged = merged_file_format(alone, folder, error);
  g_autofree char *name = file_name_for(attempt);
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return merged && g_file_set_contents(path, merged->str, (gssize)merged->len, error);
}

/* A file that a process still uses stays, and its later hits join the attempt by its id. */
static bool compact_attempt(struct attempt *attempt, GHashTable *locks, GError **error) {
  g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned i = 0; i < attempt->files->len; i++) {
    g_autofree char *folder = g_path_get_dirname(attempt->files->pdata[i]);
    if (g_hash_table_add(folders, g_strdup(folder)) && !write_attempt(attempt, folder, error))
      return false;
  }
  for (unsigned i = 0; i < attempt->files->len; i++)
    if (g_hash_table_contains(locks, attempt->files->pdata[i]))
      unlink(attempt->files->pdata[i]);
  return true;
}

/* A failure is evidence even without hits, and it must withdraw an earlier pass. */
static bool record_without_runs(struct runs *runs, const struct attempt *outcome, GError **error) {
  print_message("test '%s' recorded no hits: it ran no program that was built with the plugin, or "
                "that could write its run file",
                outcome->test);
  if (outcome->verdict == VERDICT_PASSED)
    return true;
  const char *folder = make_run_folder(error);
  if (!folder)
    return false;
  g_autoptr(GArray) no_pieces = g_array_new(false, false, sizeof(struct piece));
  return write_attempt(runs_add_attempt(runs, outcome, NULL, no_pieces), folder, error);
}

bool record_verdict(const struct attempt *outcome, const char *journal, GError **error) {
  g_autoptr(GHashTable) locks =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_mapped_file_unref);
  g_autoptr(GPtrArray) paths = take_files(journal, locks, error);
  g_autoptr(Runs) runs = paths ? runs_load(paths, error) : NULL;
  if (!runs)
    return false;
  if (runs->attempts->len == 0)
    return record_without_runs(runs, outcome, error);
  /* Tests that the programs named themselves have their own verdicts. */
  for (unsigned i = 0; i < runs->attempts->len; i++) {
    struct attempt *attempt = runs->attempts->pdata[i];
    if (attempt->id == outcome->id) {
      attempt->verdict = outcome->verdict;
      attempt->finished &= outcome->finished;
      attempt->duration = outcome->duration;
    }
    if (attempt->verdict >= VERDICT_PASSED && !compact_attempt(attempt, locks, error))
      return false;
  }
  return true;
}
