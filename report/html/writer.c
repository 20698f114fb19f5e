/* Uses libxml2's streaming writer for the part of HTML that is also XML. */
#include "report/html/writer.h"

#include <string.h>

#include "model/printable.h"
#include "model/xml_writer.h"

void html_open_list(xmlTextWriter *html, const char *const *tag_and_attributes) {
  xmlTextWriterStartElement(html, BAD_CAST tag_and_attributes[0]);
  for (const char *const *attribute = tag_and_attributes + 1; *attribute; attribute += 2) {
    g_autofree char *value = attribute[1] ? printable(attribute[1]) : NULL;
    if (value)
      xmlTextWriterWriteAttribute(html, BAD_CAST attribute[0], BAD_CAST value);
  }
}

/* A browser takes <td/> for <td>. */
void html_close(xmlTextWriter *html) { xmlTextWriterFullEndElement(html); }

void html_text(xmlTextWriter *html, const char *text) {
  while (*text) {
    size_t length = strcspn(text, "\t\n");
    size_t spaces = strspn(text + length, "\t\n");
    g_autofree char *bytes = g_strndup(text, length);
    g_autofree char *shown = printable(bytes);
    xmlTextWriterWriteString(html, BAD_CAST shown);
    xmlTextWriterWriteRawLen(html, BAD_CAST text + length, (int)spaces);
    text += length + spaces;
  }
}

void html_printf(xmlTextWriter *html, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  html_text(html, text);
}

void html_element_list(xmlTextWriter *html, const char *text,
                       const char *const *tag_and_attributes) {
  html_open_list(html, tag_and_attributes);
  if (text) {
    html_text(html, text);
    html_close(html);
  } else {
    xmlTextWriterEndElement(html);
  }
}

xmlTextWriter *html_begin(GString *output, const char *title, const char *style) {
  xmlTextWriter *html = xml_writer_open(output);
  xmlTextWriterWriteRaw(html, BAD_CAST "<!DOCTYPE html>\n");
  html_open(html, "html", "lang", "en");
  html_open(html, "head");
  html_element(html, NULL, "meta", "charset", "utf-8");
  html_element(html, NULL, "meta", "name", "viewport", "content", "width=device-width");
  html_element(html, title, "title");
  html_open(html, "style");
  xmlTextWriterWriteRaw(html, BAD_CAST style);
  html_close(html);
  html_close(html);
  html_open(html, "body");
  return html;
}

void html_finish(xmlTextWriter *html) {
  /* Ends the start tag of an element that is still empty. */
  xmlTextWriterWriteRaw(html, BAD_CAST "\n");
  xml_writer_finish(html);
}
