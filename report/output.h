/* Where a command's result goes. */
#ifndef REPORT_OUTPUT_H
#define REPORT_OUTPUT_H

#include "report/status.h"

/* Writes the bytes to stdout if `path` is NULL or "-". Otherwise replaces the file at `path` in one
   step, so that a failure or an interruption leaves the previous file whole. */
bool output_write(const char *path, const void *bytes, size_t size, GError **error);

#endif
