/* Writes a result to stdout or to a file, checking every write. */
#include "report/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/temporary.h"

struct output {
  const char *name;
  FILE *stream;
  char *replaced;          /* the file whose place `draft` takes */
  struct temporary *draft; /* NULL for stdout, a device or a pipe */
  bool must_sync;          /* or a power cut could lose both the old file and the new */
  int failure;             /* the first errno */
};

static void check(struct output *output, bool has_worked) {
  if (!has_worked && output->failure == 0)
    output->failure = errno;
}

static bool is_sound(const struct output *output, GError **error) {
  return output->failure == 0 ||
         fail(error, "cannot write %s: %s", output->name, g_strerror(output->failure));
}

static FILE *open_draft(struct output *output, const char *path) {
  char *behind_links = realpath(path, NULL);
  output->replaced = behind_links ? behind_links : g_strdup(path);
  g_autofree char *draft = g_strconcat(output->replaced, ".XXXXXX", NULL);
  int file = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
  check(output, file >= 0);
  if (file < 0)
    return NULL;
  output->draft = temporary_adopt(draft);
  return fdopen(file, "w");
}

struct output *output_open(const char *path, GError **error) {
  bool is_stdout = !path || g_str_equal(path, "-");
  g_autoptr(Output) output = g_new0(struct output, 1);
  output->name = is_stdout ? "the standard output" : path;
  struct stat status = {0};
  if (is_stdout)
    output->stream = stdout;
  else if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
    output->stream = fopen(path, "we"); /* a device or a pipe must be written to, never replaced */
  else
    output->stream = open_draft(output, path);
  check(output, output->stream);
  output->must_sync = output->draft && status.st_size > 0;
  return is_sound(output, error) ? g_steal_pointer(&output) : NULL;
}

void output_add(struct output *output, const void *bytes, size_t size) {
  if (size > 0 && output->failure == 0)
    check(output, fwrite(bytes, size, 1, output->stream) == 1);
}

bool output_finish(struct output *output, GError **error) {
  check(output, fflush(output->stream) == 0);
  if (output->must_sync)
    check(output, fsync(fileno(output->stream)) == 0);
  if (output->stream != stdout)
    check(output, fclose(g_steal_pointer(&output->stream)) == 0);
  if (output->draft && output->failure == 0)
    check(output, rename(output->draft->path, output->replaced) == 0);
  return is_sound(output, error);
}

void output_free(struct output *output) {
  if (output->stream && output->stream != stdout)
    (void)fclose(output->stream);
  g_clear_pointer(&output->draft, temporary_remove);
  g_free(output->replaced);
  g_free(output);
}

bool output_write(const char *path, const void *bytes, size_t size, GError **error) {
  g_autoptr(Output) output = output_open(path, error);
  if (!output)
    return false;
  output_add(output, bytes, size);
  return output_finish(output, error);
}
