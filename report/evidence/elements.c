/* Spells values as the evidence's schema has them. */
#include "report/evidence/elements.h"

#include <inttypes.h>

#include "model/printable.h"

void element_open(xmlTextWriter *xml, const char *name) {
  xmlTextWriterStartElement(xml, BAD_CAST name);
}

void element_close(xmlTextWriter *xml) { xmlTextWriterEndElement(xml); }

void put_text(xmlTextWriter *xml, const char *name, const char *bytes) {
  g_autofree char *text = bytes ? printable(bytes) : NULL;
  if (text)
    xmlTextWriterWriteAttribute(xml, BAD_CAST name, BAD_CAST text);
}

void put_count(xmlTextWriter *xml, const char *name, uint64_t number) {
  g_autofree char *digits = g_strdup_printf("%" PRIu64, number);
  put_text(xml, name, digits);
}

void put_flag(xmlTextWriter *xml, const char *name, bool is_set) {
  put_text(xml, name, is_set ? "true" : "false");
}

void put_time(xmlTextWriter *xml, const char *name, int64_t seconds) {
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds);
  g_autofree char *text = time ? g_date_time_format_iso8601(time) : NULL;
  put_text(xml, name, text);
}

void put_status(xmlTextWriter *xml, enum obligation_status status) {
  static const char *const names[] = {[OBLIGATION_COVERED] = "covered",
                                      [OBLIGATION_JUSTIFIED] = "justified",
                                      [OBLIGATION_UNMEASURED] = "unmeasured",
                                      [OBLIGATION_OPEN] = "open"};
  put_text(xml, "status", names[status]);
}

void put_tally(xmlTextWriter *xml, const struct tally *tally) {
  g_autofree char *percentage = tally_percentage(tally);
  put_count(xml, "covered", tally->covered);
  put_count(xml, "justified", tally->justified);
  put_count(xml, "unmeasured", tally->unmeasured);
  put_count(xml, "open", tally->total - tally->covered - tally->justified - tally->unmeasured);
  put_count(xml, "total", tally->total);
  put_text(xml, "percentage", percentage);
}

void put_place(xmlTextWriter *xml, const struct source_function *function, struct place at) {
  g_autoptr(GString) name = g_string_new(NULL);
  append_function_name(name, function);
  put_text(xml, "function", name->str);
  put_text(xml, "file", file_at(function, at)->name);
  put_count(xml, "line", at.line);
}
