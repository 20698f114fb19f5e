/* Elements and attributes, for the reports that are XML. */
#ifndef REPORT_XML_ELEMENTS_H
#define REPORT_XML_ELEMENTS_H

#include <stdint.h>

#include "model/xml_writer.h"

/* Open an element, and close the latest one. */
void xml_start(xmlTextWriter *xml, const char *name);
void xml_end(xmlTextWriter *xml);

/* Each writes an attribute. A text may be any bytes, and a NULL one is left out. */
void xml_text(xmlTextWriter *xml, const char *name, const char *bytes);
void xml_number(xmlTextWriter *xml, const char *name, uint64_t number);

#endif
