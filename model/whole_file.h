/* Reads a file into memory, unless it is larger than docs/formats.md allows for its kind. */
#ifndef MODEL_WHOLE_FILE_H
#define MODEL_WHOLE_FILE_H

#include <glib.h>

/* In MiB. */
enum size_limit {
  LIMIT_TYPED_FILE = 64,   /* what people type, or save from a spreadsheet */
  LIMIT_TOOL_OUTPUT = 1024 /* reports and logs */
};

/* Each returns the bytes with a NUL after them, to free with g_free, and sets `size` unless it is
   NULL; or returns NULL with an error that names the file. A pipe is read only up to the limit. */
char *read_whole_file(const char *path, enum size_limit limit, size_t *size, GError **error);
char *read_whole_stream(int descriptor, const char *name, enum size_limit limit, size_t *size,
                        GError **error);

/* Returns the text after its UTF-8 byte order mark, if it has one. */
const char *without_byte_order_mark(const char *text);

/* Returns the lines of a typed file, whatever ends them, without byte order marks and with plain
   spaces for no-break ones; or NULL with an error that names the file. */
GStrv read_lines(const char *path, GError **error);

#endif
