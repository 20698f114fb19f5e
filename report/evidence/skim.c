/* Reads the manifest of some evidence. With every gap listed the XML can have gigabytes, so the
   parser checks all of it but builds a tree of only this much. */
#include "report/evidence/document.h"

#include <errno.h>
#include <fcntl.h>
#include <libxml/SAX2.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/progress.h"

#define MAX_EVIDENCE_GIB 16

struct skimming {
  unsigned depth;
  bool is_in_manifest;
};

static bool is_kept(const struct skimming *skimming) {
  return skimming->depth < 2 || (skimming->depth == 2 && skimming->is_in_manifest);
}

static void start_element(void *parser, const xmlChar *name, const xmlChar *prefix,
                          const xmlChar *uri, int namespace_count, const xmlChar **namespaces,
                          int attribute_count, int defaulted_count, const xmlChar **attributes) {
  struct skimming *skimming = ((xmlParserCtxt *)parser)->_private;
  if (skimming->depth == 1)
    skimming->is_in_manifest = xmlStrEqual(name, BAD_CAST "manifest");
  if (is_kept(skimming))
    xmlSAX2StartElementNs(parser, name, prefix, uri, namespace_count, namespaces, attribute_count,
                          defaulted_count, attributes);
  skimming->depth++;
}

static void end_element(void *parser, const xmlChar *name, const xmlChar *prefix,
                        const xmlChar *uri) {
  struct skimming *skimming = ((xmlParserCtxt *)parser)->_private;
  skimming->depth--;
  if (is_kept(skimming))
    xmlSAX2EndElementNs(parser, name, prefix, uri);
}

static void refuse_doctype(void *parser, [[maybe_unused]] const xmlChar *name,
                           [[maybe_unused]] const xmlChar *public_id,
                           [[maybe_unused]] const xmlChar *system_id) {
  xmlStopParser(parser);
}

static xmlDoc *skim(int file) {
  SHOW_STEP("reading the evidence");
  xmlParserCtxt *parser = xmlNewParserCtxt();
  *parser->sax = (xmlSAXHandler){.initialized = XML_SAX2_MAGIC,
                                 .startDocument = xmlSAX2StartDocument,
                                 .internalSubset = refuse_doctype,
                                 .startElementNs = start_element,
                                 .endElementNs = end_element};
  struct skimming skimming = {0};
  parser->_private = &skimming;
  xmlDoc *document = xmlCtxtReadFd(parser, file, NULL, NULL, EVIDENCE_PARSING);
  xmlFreeParserCtxt(parser);
  const xmlNode *root = xmlDocGetRootElement(document);
  if (root && xmlStrEqual(root->name, BAD_CAST "evidence"))
    return document;
  xmlFreeDoc(document);
  return NULL;
}

xmlDoc *evidence_skim(const char *path, GError **error) {
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) {
    fail(error, "the evidence's XML twin holds the manifest: cannot read %s: %s", path,
         g_strerror(errno));
    return NULL;
  }
  struct stat status = {0};
  fstat(file, &status);
  bool is_too_large = status.st_size > (off_t)MAX_EVIDENCE_GIB << 30;
  xmlDoc *document = S_ISREG(status.st_mode) && !is_too_large ? skim(file) : NULL;
  close(file);
  if (is_too_large)
    fail(error, "%s is larger than %d GiB; make the evidence with --brief, or for fewer PATHs",
         path, MAX_EVIDENCE_GIB);
  else if (!document)
    fail(error, "%s is damaged, or is not from `structcov report --format=evidence`", path);
  return document;
}
