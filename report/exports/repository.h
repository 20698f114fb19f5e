/* Code hosts match a report's files against paths in the repository. */
#ifndef REPORT_EXPORTS_REPOSITORY_H
#define REPORT_EXPORTS_REPOSITORY_H

#include "report/project.h"

/* Returns the top of the git working tree that holds the current folder, or else the first
   function; without either, the current folder. It ends in a slash. Free it with g_free. */
char *repository_top(const struct project *project);

/* Returns the end of the file's path that is below `top`, or all of it. */
const char *path_below(const char *top, const struct source_file *file);

/* From now on, every source of the project is named from the top of the repository. */
void name_sources_from_repository(const struct project *project);

#endif
