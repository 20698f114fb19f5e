/* Spells values as the evidence's schema has them. */
#include "report/evidence/elements.h"

#include "report/date.h"

void put_flag(xmlTextWriter *xml, const char *name, bool is_set) {
  xml_text(xml, name, is_set ? "true" : "false");
}

void put_time(xmlTextWriter *xml, const char *name, int64_t seconds) {
  g_autofree char *text = date_text(seconds);
  xml_text(xml, name, text);
}

void put_status(xmlTextWriter *xml, enum obligation_status status) {
  static const char *const names[] = {[OBLIGATION_COVERED] = "covered",
                                      [OBLIGATION_JUSTIFIED] = "justified",
                                      [OBLIGATION_UNMEASURED] = "unmeasured",
                                      [OBLIGATION_OPEN] = "open"};
  xml_text(xml, "status", names[status]);
}

void put_tally(xmlTextWriter *xml, const struct tally *tally) {
  g_autofree char *percentage = tally_percentage(tally);
  xml_number(xml, "covered", tally->covered);
  xml_number(xml, "justified", tally->justified);
  xml_number(xml, "unmeasured", tally->unmeasured);
  xml_number(xml, "open", tally->total - tally->covered - tally->justified - tally->unmeasured);
  xml_number(xml, "total", tally->total);
  xml_text(xml, "percentage", percentage);
}

void put_place(xmlTextWriter *xml, const struct source_function *function, struct place at) {
  g_autoptr(GString) name = g_string_new(NULL);
  append_function_name(name, function);
  xml_text(xml, "function", name->str);
  xml_text(xml, "file", file_at(function, at)->name);
  xml_number(xml, "line", at.line);
}
