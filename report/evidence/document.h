/* The evidence as XML, which docs/schemas/evidence.xsd describes. The page is made from nothing
   else, so the two cannot disagree:

     project --evidence_document--> XML --evidence_render, by page.xsl--> HTML --print--> PDF  */
#ifndef REPORT_EVIDENCE_DOCUMENT_H
#define REPORT_EVIDENCE_DOCUMENT_H

#include "report/evidence/elements.h"
#include "report/profiles.h"
#include "report/status.h"

#define EVIDENCE_VERSION "1"
#define EVIDENCE_TOOL "structcov " STRUCTCOV_VERSION
#define EVIDENCE_PARSING (XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING)

struct evidence {
  const struct project *project;
  const struct figures *figures;
  const GArray *profiles; /* struct profile */
  const char *title;
  int64_t date; /* seconds since 1970 */
  /* Whether to list the open and unmeasured obligations outside the targets. With neither, they
     are listed unless their criterion has too many to print. */
  bool is_brief, is_full;

  /* Set by evidence_document. */
  xmlTextWriter *xml;
  bool is_target[CRITERION_COUNT]; /* a row of a profile or a minimum names it */
};

/* Writes the whole document, and frees `xml`. Fails if a run file or another input can no longer be
   read; what was written is then not well-formed. */
bool evidence_document(xmlTextWriter *xml, struct evidence *evidence, GError **error);

/* Returns the HTML page for a document, to free with g_free; NULL with an error if the text is no
   such document. */
char *evidence_render(const char *document, size_t size, GError **error);

/* Returns the root, its children and the manifest's inputs; or NULL with an error if the file as a
   whole is no evidence. It touches no other file. */
xmlDoc *evidence_skim(const char *path, GError **error);

/* The parts, each in the file of its name. */
void write_scope(const struct evidence *evidence);
void write_definitions(const struct evidence *evidence);
void write_results(struct evidence *evidence); /* sets is_target */
void write_coupling(const struct evidence *evidence);
void write_gaps(const struct evidence *evidence);
bool write_tests(const struct evidence *evidence, GError **error);
bool write_untraced(const struct evidence *evidence, GError **error);
bool write_manifest(const struct evidence *evidence, GError **error);

/* Returns each struct source_file * that a unit read, by name. */
GPtrArray *files_compiled(const struct project *project);

/* Adds the attributes that place and describe an obligation. */
void put_obligation(xmlTextWriter *xml, const struct observation *observation,
                    const struct obligation *obligation);

#endif
