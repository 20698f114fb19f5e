/* Writes elements and attributes with libxml2. */
#include "report/xml_elements.h"

#include <inttypes.h>

#include "model/printable.h"

void xml_start(xmlTextWriter *xml, const char *name) {
  xmlTextWriterStartElement(xml, BAD_CAST name);
}

void xml_end(xmlTextWriter *xml) { xmlTextWriterEndElement(xml); }

void xml_text(xmlTextWriter *xml, const char *name, const char *bytes) {
  g_autofree char *text = bytes ? printable(bytes) : NULL;
  if (text)
    xmlTextWriterWriteAttribute(xml, BAD_CAST name, BAD_CAST text);
}

void xml_number(xmlTextWriter *xml, const char *name, uint64_t number) {
  char digits[sizeof "18446744073709551615"];
  g_snprintf(digits, sizeof digits, "%" PRIu64, number);
  xmlTextWriterWriteAttribute(xml, BAD_CAST name, BAD_CAST digits);
}
