/* Points libxml2's streaming writer at a string or a function. */
#include "model/xml_writer.h"

static int append_output(void *output, const char *bytes, int size) {
  g_string_append_len(output, bytes, size);
  return size;
}

static xmlTextWriter *writer_for(xmlOutputWriteCallback write, void *output) {
  xmlTextWriter *xml = xmlNewTextWriter(xmlOutputBufferCreateIO(write, NULL, output, NULL));
  if (!xml)
    g_error("out of memory");
  return xml;
}

xmlTextWriter *xml_writer_open(GString *output) { return writer_for(append_output, output); }

xmlTextWriter *xml_writer_new(GString *output) { return xml_writer_stream(append_output, output); }

xmlTextWriter *xml_writer_stream(xmlOutputWriteCallback write, void *output) {
  xmlTextWriter *xml = writer_for(write, output);
  xmlTextWriterSetIndent(xml, true);
  xmlTextWriterStartDocument(xml, NULL, NULL, NULL);
  return xml;
}

void xml_writer_finish(xmlTextWriter *xml) {
  /* Memory is all that can run out, and libxml2's output remembers a failure. */
  if (xmlTextWriterEndDocument(xml) < 0)
    g_error("out of memory");
  xmlFreeTextWriter(xml);
}
