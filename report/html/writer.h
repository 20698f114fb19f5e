/* Writes an HTML page into memory with libxml2, so that users' text stays text.

     html_open(html, "td", "class", "count");      <td class="count">
     html_text(html, "a < b");                     a &lt; b
     html_close(html);                             </td>

   Attributes are names and values in turn; one whose value is NULL is left out. Texts and values
   may be any bytes: those that are not printable are spelled \xNN, but for tabs and newlines in a
   text. The page is well-formed XML too. */
#ifndef REPORT_HTML_WRITER_H
#define REPORT_HTML_WRITER_H

#include <glib.h>
#include <libxml/xmlwriter.h>

/* Starts a page that will be appended to `output`, with `style` as its style sheet, and opens its
   body. The style sheet is not escaped, so it must hold nothing of the user's. */
xmlTextWriter *html_begin(GString *output, const char *title, const char *style);

/* Closes the open elements, completes the output and frees the writer. */
void html_finish(xmlTextWriter *html);

/* html_open(html, TAG, ATTRIBUTES...) opens an element, and html_close closes the innermost. */
#define html_open(html, ...) html_open_list(html, (const char *const[]){__VA_ARGS__, NULL})
void html_open_list(xmlTextWriter *html, const char *const *tag_and_attributes);
void html_close(xmlTextWriter *html);

/* html_element(html, TEXT, TAG, ATTRIBUTES...) writes a whole element. With NULL for the text it is
   a void element, such as <br/>. */
#define html_element(html, text, ...)                                                              \
  html_element_list(html, text, (const char *const[]){__VA_ARGS__, NULL})
void html_element_list(xmlTextWriter *html, const char *text,
                       const char *const *tag_and_attributes);

void html_text(xmlTextWriter *html, const char *text);
void html_printf(xmlTextWriter *html, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
