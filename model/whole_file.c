/* Reads a file up to a limit. g_file_get_contents would read until memory ran out. */
#include "model/whole_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define NO_BREAK_SPACE "\xC2\xA0"
#define REFUSE(error, ...) g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, __VA_ARGS__)

static char *cannot_read(const char *name, GError **error) {
  REFUSE(error, "cannot read %s: %s", name, g_strerror(errno));
  return NULL;
}

char *read_whole_stream(int descriptor, const char *name, enum size_limit limit, size_t *size,
                        GError **error) {
  size_t most = (size_t)limit << 20;
  struct stat status = {0};
  fstat(descriptor, &status);
  g_autoptr(GString) bytes = g_string_new(NULL);
  while (MAX(bytes->len, (size_t)status.st_size) <= most) {
    char block[1 << 16];
    ssize_t count = read(descriptor, block, sizeof block);
    if (count < 0)
      return cannot_read(name, error);
    if (size)
      *size = bytes->len;
    if (count == 0)
      return g_string_free(g_steal_pointer(&bytes), false);
    g_string_append_len(bytes, block, count);
  }
  REFUSE(error, "%s is larger than %d MiB, the limit for its kind; check its name, or divide it",
         name, limit);
  return NULL;
}

char *read_whole_file(const char *path, enum size_limit limit, size_t *size, GError **error) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return cannot_read(path, error);
  char *bytes = read_whole_stream(descriptor, path, limit, size, error);
  close(descriptor);
  return bytes;
}

const char *without_byte_order_mark(const char *text) {
  return text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
}

/* g_string_replace moves the rest of the text at each match. */
static char *replaced(const char *text, const char *pattern, const char *replacement) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  return g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
}

GStrv read_lines(const char *path, GError **error) {
  size_t size;
  g_autofree char *bytes = read_whole_file(path, LIMIT_TYPED_FILE, &size, error);
  if (!bytes)
    return NULL;
  if (strlen(bytes) != size) {
    REFUSE(error, "%s is UTF-16, or not text; save it as UTF-8", path);
    return NULL;
  }
  g_autofree char *unmarked = replaced(bytes, BYTE_ORDER_MARK, "");
  g_autofree char *text = replaced(unmarked, NO_BREAK_SPACE, " ");
  return g_regex_split_simple("\r\n|\r|\n", text, G_REGEX_RAW, 0);
}
