/* Writes a result to stdout or to a file, checking every write. */
#include "report/output.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool cannot_write(const char *name, GError **error) {
  return fail(error, "cannot write %s: %s", name, g_strerror(errno));
}

static bool write_stream(FILE *stream, const void *bytes, size_t size) {
  return (size == 0 || fwrite(bytes, size, 1, stream) == 1) && fflush(stream) == 0;
}

/* A device or a pipe must be written to, never replaced. */
static bool write_special_file(const char *path, const void *bytes, size_t size, GError **error) {
  FILE *stream = fopen(path, "we");
  if (!stream)
    return cannot_write(path, error);
  bool is_written = write_stream(stream, bytes, size);
  return (fclose(stream) == 0 && is_written) || cannot_write(path, error);
}

bool output_write(const char *path, const void *bytes, size_t size, GError **error) {
  if (!path || g_str_equal(path, "-"))
    return write_stream(stdout, bytes, size) || cannot_write("the standard output", error);

  struct stat status;
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
    return write_special_file(path, bytes, size, error);

  g_autofree char *behind_links = realpath(path, NULL);
  if (g_file_set_contents(behind_links ? behind_links : path, bytes, (gssize)size, error))
    return true;
  g_prefix_error(error, "cannot write %s: ", path);
  return false;
}
