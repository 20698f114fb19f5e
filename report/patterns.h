/* Regular expressions over bytes that are compiled once, for work that is done on every line. */
#ifndef REPORT_PATTERNS_H
#define REPORT_PATTERNS_H

#include <glib.h>

/* As g_regex_match_simple and g_regex_split_simple, but `pattern` must be a string literal. Any
   thread may call them. */
bool pattern_matches(const char *pattern, const char *text);
GStrv pattern_split(const char *pattern, const char *text);

#endif
