/* Finds the source file that a command line names. */
#ifndef REPORT_NAMED_FILE_H
#define REPORT_NAMED_FILE_H

#include "report/project.h"

/* A file is named by its path from here or, if only one ends so, by the end of its path. Returns
   NULL with an error otherwise; if none fits, that is `if_missing` and then the name. */
const struct source_file *find_named_file(const struct project *project, const char *name,
                                          const char *if_missing, GError **error);

#endif
