/* The evidence document: `structcov report --format=evidence`, and `structcov verify`. */
#ifndef REPORT_EVIDENCE_EVIDENCE_H
#define REPORT_EVIDENCE_EVIDENCE_H

#include "report/figures.h"

/* The options of `structcov report` that only the evidence obeys. */
extern struct evidence_options {
  char *asil, *dal, *title;
  gboolean is_brief, is_full;
} evidence_options;

/* clang-format off */
#define EVIDENCE_OPTIONS \
  {"asil", 0, 0, G_OPTION_ARG_FILENAME, (void *)&evidence_options.asil, \
   "Evidence for this ASIL of ISO 26262: A, B, C or D", "LEVEL"}, \
  {"dal", 0, 0, G_OPTION_ARG_FILENAME, (void *)&evidence_options.dal, \
   "Evidence for this level of DO-178C: A, B or C", "LEVEL"}, \
  {"title", 0, 0, G_OPTION_ARG_FILENAME, (void *)&evidence_options.title, \
   "What the evidence is about (default: the project's folder)", "TEXT"}, \
  {"brief", 0, 0, G_OPTION_ARG_NONE, &evidence_options.is_brief, \
   "In the evidence, only count the gaps under criteria that are no target", NULL}, \
  {"full", 0, 0, G_OPTION_ARG_NONE, &evidence_options.is_full, \
   "In the evidence, list those gaps even if a criterion has over 10,000", NULL}
/* clang-format on */

/* Returns the name of one of them that was given, or NULL. */
const char *evidence_option_given(void);

/* Writes the page to `destination` and its XML twin beside it, or only the page to the standard
   output. Nothing is written unless both can be made. */
bool evidence_write_page(const char *destination, const struct project *project,
                         const struct figures *figures, GError **error);

/* Writes only the XML. It is not printed, so it lists any number of gaps. */
bool evidence_write_xml(const char *destination, const struct project *project,
                        const struct figures *figures, GError **error);

/* Returns the path of a page's twin, to free with g_free. */
char *evidence_twin_of(const char *page);

int command_verify(int argc, char **argv);

#endif
