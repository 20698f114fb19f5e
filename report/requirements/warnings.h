/* What JUnit files and tables of requirements name, but the runs do not have, and the reverse. */
#ifndef REPORT_REQUIREMENTS_WARNINGS_H
#define REPORT_REQUIREMENTS_WARNINGS_H

#include "report/project.h"

/* Appends a line, starting with `prefix`, for each kind of name that matched nothing. */
void append_unmatched_names(GString *text, const struct project *project, const char *prefix);

#endif
