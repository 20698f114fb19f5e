/* Where a command's result goes. */
#ifndef REPORT_OUTPUT_H
#define REPORT_OUTPUT_H

#include "report/status.h"

/* Writes the bytes to stdout if `path` is NULL or "-". Otherwise replaces the file at `path` in one
   step, so that a failure or an interruption leaves the previous file whole. */
bool output_write(const char *path, const void *bytes, size_t size, GError **error);

/* The same in parts. A file stays as it was until output_finish succeeds, which also reports a part
   that could not be written. `path` must outlive the output. */
struct output *output_open(const char *path, GError **error);
void output_add(struct output *output, const void *bytes, size_t size);
bool output_finish(struct output *output, GError **error);
void output_free(struct output *output);

typedef struct output Output;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

#endif
