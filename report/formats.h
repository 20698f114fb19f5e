/* The formats of `structcov report`, each in its own file. */
#ifndef REPORT_FORMATS_H
#define REPORT_FORMATS_H

#include "report/figures.h"

/* Of the JSON and XML reports. */
#define REPORT_VERSION 1

/* Appends the whole report. The same inputs give the same bytes. */
typedef void report_format(GString *output, const struct project *project,
                           const struct figures *figures);

report_format format_text, format_json, format_xml;

#endif
