/* Prints the names of tests for another program to run. */
#ifndef ASSIST_SUITE_TEST_LIST_H
#define ASSIST_SUITE_TEST_LIST_H

#include "report/status.h"

enum list_format { LIST_LINES, LIST_NULL, LIST_CTEST };

#define LIST_FORMAT_OPTION(name)                                                                   \
  {"format",                                                                                       \
   0,                                                                                              \
   0,                                                                                              \
   G_OPTION_ARG_FILENAME,                                                                          \
   (void *)(name),                                                                                 \
   "lines (the default), null for xargs -0, or ctest for ctest -R",                                \
   "FORMAT"}

/* Takes any letter case, and NULL for the default. */
bool list_format_parse(const char *name, enum list_format *format, GError **error);

/* Writes the names (const char *) to stdout. With `is_every_test`, a pattern also matches the tests
   that are not among them. */
bool test_list_print(const GPtrArray *names, enum list_format format, bool is_every_test,
                     GError **error);

#endif
