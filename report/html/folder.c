/* Each file of a report carries a mark, and no file without one is replaced or removed. Since the
   subfolder's name changes with its content, a browser's cache cannot mix two reports either. */
#include "report/html/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/output.h"
#include "report/temporary.h"

#define MARK "structcov HTML report, format 1"
#define FIRST_LINE "/* " MARK " */\n"
#define INDEX_FIRST_LINE "<!-- " MARK " -->\n"
#define SUBFOLDER_PATTERN "^structcov-([0-9a-f]{16}|partial-.{6})$"

struct folder {
  char *path, *index, *sealed;
  struct temporary *partial;
  int lock;
  _Atomic uint64_t digest; /* a sum, so that the order of the files does not matter */
};

static bool cannot_write(const char *path, GError **error) {
  return fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

static bool starts_with(const char *path, const char *line) {
  char start[sizeof INDEX_FIRST_LINE] = "";
  FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
  if (!file)
    return false;
  bool is_same = fgets(start, sizeof start, file) && strcmp(start, line) == 0;
  fclose(file);
  return is_same;
}

static void remove_subfolder(const char *path) {
  g_autoptr(GDir) files =
      g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);
  for (const char *name; files && (name = g_dir_read_name(files));) {
    g_autofree char *file = g_build_filename(path, name, NULL);
    struct stat status;
    /* A report that was killed can leave a file that it had only just created. */
    if (starts_with(file, FIRST_LINE) || (lstat(file, &status) == 0 && status.st_size == 0))
      unlink(file);
  }
  rmdir(path);
}

static bool prepare(struct folder *folder, GError **error) {
  if (g_mkdir_with_parents(folder->path, 0777) != 0)
    return cannot_write(folder->path, error);
  folder->lock = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  flock(folder->lock, LOCK_EX);
  if (g_file_test(folder->index, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK) &&
      !starts_with(folder->index, INDEX_FIRST_LINE))
    return fail(error, "%s is not a structcov report, so it is kept; choose another folder with -o",
                folder->index);
  g_autofree char *partial = g_build_filename(folder->path, "structcov-partial-XXXXXX", NULL);
  if (!g_mkdtemp_full(partial, 0777))
    return cannot_write(folder->path, error);
  folder->partial = temporary_adopt(partial);
  return true;
}

struct folder *folder_open(const char *path, GError **error) {
  g_autoptr(Folder) folder = g_new0(struct folder, 1);
  folder->path = g_strdup(path);
  folder->index = g_build_filename(path, "index.html", NULL);
  folder->lock = -1;
  return prepare(folder, error) ? g_steal_pointer(&folder) : NULL;
}

static uint64_t digest_of(const char *name, const GString *content) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
  g_checksum_update(checksum, (const guchar *)name, -1);
  g_checksum_update(checksum, (const guchar *)content->str, (gssize)content->len);
  uint64_t digest[2];
  g_checksum_get_digest(checksum, (guint8 *)digest, &(gsize){sizeof digest});
  return GUINT64_FROM_LE(digest[0]);
}

bool folder_add(struct folder *folder, const char *name, const GString *content, GError **error) {
  folder->digest += digest_of(name, content);
  g_autofree char *path = g_build_filename(folder->partial->path, name, NULL);
  FILE *file = fopen(path, "wxe");
  if (!file)
    return cannot_write(path, error);
  bool is_written = fputs(FIRST_LINE, file) >= 0 && fputs(content->str, file) >= 0;
  return (fclose(file) == 0 && is_written) || cannot_write(path, error);
}

/* The subfolder exists if the report is unchanged, but may have lost files since. */
const char *folder_seal(struct folder *folder, GError **error) {
  folder->sealed = g_strdup_printf("structcov-%016" PRIx64, folder->digest);
  g_autofree char *subfolder = g_build_filename(folder->path, folder->sealed, NULL);
  g_autoptr(GDir) files = g_dir_open(folder->partial->path, 0, error);
  if (!files || (g_mkdir_with_parents(subfolder, 0777) != 0 && !cannot_write(subfolder, error)))
    return NULL;
  for (const char *name; (name = g_dir_read_name(files));) {
    g_autofree char *from = g_build_filename(folder->partial->path, name, NULL);
    g_autofree char *to = g_build_filename(subfolder, name, NULL);
    if (rename(from, to) != 0 && !cannot_write(to, error))
      return NULL;
  }
  return folder->sealed;
}

bool folder_publish(struct folder *folder, const GString *index, GError **error) {
  g_autofree char *marked = g_strconcat(INDEX_FIRST_LINE, index->str, NULL);
  if (!output_write(folder->index, marked, strlen(marked), error))
    return false;
  g_autoptr(GDir) names = g_dir_open(folder->path, 0, NULL);
  for (const char *name; names && (name = g_dir_read_name(names));) {
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    if (strcmp(name, folder->sealed) != 0 &&
        g_regex_match_simple(SUBFOLDER_PATTERN, name, G_REGEX_RAW, 0))
      remove_subfolder(path);
  }
  return true;
}

void folder_close(struct folder *folder) {
  g_clear_pointer(&folder->partial, temporary_remove);
  if (folder->lock >= 0)
    close(folder->lock);
  g_free(folder->path);
  g_free(folder->index);
  g_free(folder->sealed);
  g_free(folder);
}
