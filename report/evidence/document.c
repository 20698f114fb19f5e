/* Puts the parts of the evidence in order. */
#include "report/evidence/document.h"

static bool write_parts(struct evidence *evidence, GError **error) {
  write_scope(evidence);
  write_results(evidence);
  write_definitions(evidence);
  write_coupling(evidence);
  write_gaps(evidence);
  return write_tests(evidence, error) && write_untraced(evidence, error) &&
         write_manifest(evidence, error);
}

bool evidence_document(xmlTextWriter *xml, struct evidence *evidence, GError **error) {
  evidence->xml = xml;
  xml_start(xml, "evidence");
  xml_text(xml, "version", EVIDENCE_VERSION);
  xml_text(xml, "tool", EVIDENCE_TOOL);
  xml_text(xml, "title", evidence->title);
  put_time(xml, "date", evidence->date);
  bool is_written = write_parts(evidence, error);
  if (is_written)
    xml_writer_finish(xml);
  else
    xmlFreeTextWriter(xml);
  return is_written;
}
