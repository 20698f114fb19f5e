/* The HTML report: a folder that a browser opens without a server.

     index.html                      the totals, and the page that the scripts fill
     structcov-DIGEST/viewer.js      the scripts in viewer/
                      summary.js     every file and function, with its figures
                      FILE-PAGE.js   some lines of a file and their obligations, loaded when shown

   A page on a disk may load scripts but fetch nothing, so the data are scripts too. */
#ifndef REPORT_HTML_HTML_H
#define REPORT_HTML_HTML_H

#include "report/figures.h"

/* The options that html_report_write obeys, and their entries for a list of GOptionEntry. */
extern struct html_options {
  char **graphs;
  gboolean shows_counts;
} html_options;

/* clang-format off */
#define HTML_OPTIONS                                                                               \
  {"graph", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&html_options.graphs,                       \
   "html: draw the flow graph of each function that matches", "GLOB"},                             \
  {"gcov-counts", 0, 0, G_OPTION_ARG_NONE, &html_options.shows_counts,                             \
   "html: show gcov's counts, from a build with --coverage too", NULL}
/* clang-format on */

/* Writes the report into the folder at `path`, which is made if need be. `paths` are those that the
   project was loaded from. After a failure or an interruption the previous report is whole. */
bool html_report_write(const char *path, const struct project *project,
                       const struct figures *figures, char *const *paths, GError **error);

#endif
