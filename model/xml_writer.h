/* Writes an XML document. */
#ifndef MODEL_XML_WRITER_H
#define MODEL_XML_WRITER_H

#include <glib.h>
#include <libxml/xmlwriter.h>

/* Returns a writer that appends to `output`, with no declaration and no indentation. */
xmlTextWriter *xml_writer_open(GString *output);

/* Starts an indented document that will be appended to `output`. */
xmlTextWriter *xml_writer_new(GString *output);

/* The same, but hands each part to `write`, which must not fail. */
xmlTextWriter *xml_writer_stream(xmlOutputWriteCallback write, void *output);

/* Closes the open elements, completes the output and frees the writer. */
void xml_writer_finish(xmlTextWriter *xml);

#endif
