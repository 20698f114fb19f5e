/* The tool-validation report. Every form of it is written from one JSON record. */
#ifndef REPORT_QUALIFY_RECORD_H
#define REPORT_QUALIFY_RECORD_H

#include <jansson.h>

#include "report/qualify/suite.h"
#include "report/qualify/toolchain.h"

/* Judges the requirements of a suite whose cases have been tried. Returns the record that
   docs/safety-manual.md describes, or NULL with an error if the date is bad or a tool's file cannot
   be read. */
json_t *record_new(const struct suite *suite, const struct toolchain *toolchain, GError **error);

/* Appends the record as one printable page. */
void record_append_html(GString *output, const json_t *record);

/* Appends each failure, and the counts. */
void record_append_summary(GString *output, const json_t *record);

static inline const char *record_text(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static inline bool record_has_failed(const json_t *object) {
  return g_str_equal(record_text(object, "result"), "failed");
}

/* Returns "3 passed, 0 failed, 1 not applicable" for the list under `key`; free it with g_free. */
char *record_counts(const json_t *record, const char *key);

#endif
