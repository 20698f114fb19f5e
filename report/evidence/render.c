/* Turns the evidence's XML into its page, with the style sheets that are built into the command. */
#include "report/evidence/document.h"

#include <libxslt/transform.h>
#include <libxslt/variables.h>
#include <libxslt/xsltutils.h>
#include <string.h>

#include "model/sha256.h"
#include "report/progress.h"

static const unsigned char evidence_page_xsl[] = {
#embed "page.xsl" suffix(, )
    0};
static const unsigned char evidence_page_css[] = {
#embed "page.css" suffix(, )
    0};

static xmlDoc *parse(const char *document, size_t size) {
  int options = EVIDENCE_PARSING | XML_PARSE_NOBLANKS;
  xmlDoc *parsed = size > INT_MAX ? NULL : xmlReadMemory(document, (int)size, NULL, NULL, options);
  if (parsed && !parsed->intSubset &&
      xmlStrEqual(xmlDocGetRootElement(parsed)->name, BAD_CAST "evidence"))
    return parsed;
  xmlFreeDoc(parsed);
  return NULL;
}

static char *transform(xmlDoc *document, const char *sha256) {
  xsltStylesheet *sheet = xsltParseStylesheetDoc(
      xmlReadMemory((const char *)evidence_page_xsl, sizeof evidence_page_xsl - 1, NULL, NULL, 0));
  xsltTransformContext *context = xsltNewTransformContext(sheet, document);
  xsltQuoteUserParams(
      context, (const char *[]){"sha256", sha256, "css", (const char *)evidence_page_css, NULL});
  xmlDoc *page = xsltApplyStylesheetUser(sheet, document, NULL, NULL, NULL, context);
  xmlChar *bytes = NULL;
  int size = 0;
  if (page && context->state == XSLT_STATE_OK)
    xsltSaveResultToString(&bytes, &size, page, sheet);
  char *text = g_strdup((const char *)bytes);
  xmlFree(bytes);
  xmlFreeDoc(page);
  xsltFreeTransformContext(context);
  xsltFreeStylesheet(sheet);
  return text;
}

char *evidence_render(const char *document, size_t size, GError **error) {
  SHOW_STEP("laying out the page");
  xmlDoc *parsed = parse(document, size);
  g_autofree char *sha256 = sha256_of_bytes(document, size);
  char *page = parsed ? transform(parsed, sha256) : NULL;
  xmlFreeDoc(parsed);
  if (!page)
    fail(error, "the evidence is too large to lay out; use --brief, or name fewer PATHs");
  return page;
}
