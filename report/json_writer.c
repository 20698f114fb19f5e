/* Points Jansson at a string. */
#include "report/json_writer.h"

#include "model/printable.h"

json_t *json_printable(const char *bytes) {
  g_autofree char *text = printable(bytes);
  return json_string(text);
}

static int append_output(const char *bytes, size_t size, void *output) {
  g_string_append_len(output, bytes, (gssize)size);
  return 0;
}

void append_json(GString *output, const char *before, json_t *value) {
  g_string_append(output, before);
  if (json_dump_callback(value, append_output, output, JSON_ENCODE_ANY) != 0)
    g_error("out of memory");
  json_decref(value);
}
