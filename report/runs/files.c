/* Opens run files and tells their kinds apart. */
#include "report/runs/files.h"

#include "report/folders.h"
#include "report/progress.h"
#include "report/runs/coding.h"
#include "runtime/core/format.h"
#include "runtime/posix/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* `structcov run` opens a few after each test, and must not erase the last line that it printed. */
#define FEW_FILES 100

bool fail_damaged(GError **error, const char *path, const char *symptom) {
  return fail(error, "%s is damaged: %s; delete it and run its tests again", path, symptom);
}

bool fail_version(GError **error, const char *path) {
  return fail(error,
              "%s is damaged, or from another version of structcov; delete it, rebuild and run "
              "its tests again",
              path);
}

bool fail_replaced(GError **error, const char *path) {
  return fail(error, "%s was replaced while it was being read; wait for the tests to end", path);
}

const char *make_run_folder(GError **error) {
  const char *chosen = g_getenv(FOLDER_VARIABLE);
  const char *folder = chosen && *chosen ? chosen : DEFAULT_FOLDER;
  return make_folder(folder, error) ? folder : NULL;
}

static bool open_run_file(struct open_file *file, const char *path, GError **error) {
  file->path = path;
  file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file->descriptor < 0)
    return fail(error, "cannot read %s: %s", path, g_strerror(errno));
  fstat(file->descriptor, &file->status);
  /* Reading ahead would turn pages that were never written into data that has to be searched. */
  posix_fadvise(file->descriptor, 0, 0, POSIX_FADV_RANDOM);
  return true;
}

static bool load_either_kind(struct runs *runs, const struct open_file *file, GError **error) {
  uint64_t magic;
  if (!read_exactly(file->descriptor, 0, &magic, sizeof magic))
    return fail_damaged(error, file->path, "it is cut short");
  if (magic == RUN_MAGIC)
    return mapped_file_load(runs, file, error);
  if (memcmp(&magic, MERGED_MAGIC, sizeof magic) == 0)
    return merged_file_load(runs, file, error);
  if (magic == GUINT64_SWAP_LE_BE(RUN_MAGIC))
    return fail(error, "%s is from a target of another byte order; run `structcov merge` there",
                file->path);
  return fail_damaged(error, file->path, "it does not begin as a run file does");
}

struct runs *runs_load(const GPtrArray *paths, GError **error) {
  g_autoptr(Runs) runs = runs_new();
  g_autoptr(StepProgress) progress =
      paths->len > FEW_FILES ? step_begin("opening runs", paths->len) : NULL;
  for (unsigned i = 0; i < paths->len; i++, step_advance(progress)) {
    struct open_file file;
    if (!open_run_file(&file, g_string_chunk_insert(runs->strings, paths->pdata[i]), error))
      return NULL;
    bool loaded = load_either_kind(runs, &file, error);
    close(file.descriptor);
    if (!loaded)
      return NULL;
  }
  runs_sort(runs);
  return g_steal_pointer(&runs);
}

bool piece_read(const struct piece *piece, GHashTable *hits, GError **error) {
  if (piece->kind == PIECE_ELSEWHERE)
    return true;
  if (piece->kind == PIECE_IN_MEMORY) {
    hit_table_add_all(hits, piece->hits);
    return true;
  }
  struct open_file file;
  if (!open_run_file(&file, piece->path, error))
    return false;
  bool is_read = piece->kind == PIECE_MAPPED ? mapped_file_read(piece, &file, hits, error)
                                             : merged_file_read(piece, &file, hits, error);
  close(file.descriptor);
  return is_read;
}
