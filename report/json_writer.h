/* Writes JSON piece by piece, so that a whole report is never a tree in memory. */
#ifndef REPORT_JSON_WRITER_H
#define REPORT_JSON_WRITER_H

#include <glib.h>
#include <jansson.h>

/* Returns a string of any bytes, spelled as `printable` does. */
json_t *json_printable(const char *bytes);

/* Appends `before` as it is, and then `value`, which it takes. */
void append_json(GString *output, const char *before, json_t *value);

#endif
