/* What the HTML report says about the whole project. */
#ifndef REPORT_HTML_SUMMARY_H
#define REPORT_HTML_SUMMARY_H

#include "report/html/listings.h"
#include "report/html/records.h"

/* Records the criteria, the tests, the files with their pages, and the functions' figures. */
void record_summary(const struct records *records, const struct project *project,
                    const struct figures *figures, const struct listings *listings);

/* Appends index.html, which loads the rest from `subfolder`. It shows the totals and the caveats
   even where scripts may not run. */
void append_index(GString *output, const struct project *project, const struct figures *figures,
                  const char *subfolder);

#endif
