/* Sets of source lines. */
#ifndef REPORT_LINE_SET_H
#define REPORT_LINE_SET_H

#include "report/sources.h"

struct source_line {
  const struct source_file *file;
  uint32_t line;
};

/* Returns an empty set of struct source_line, to free with g_hash_table_unref. */
GHashTable *line_set_new(void);

/* Returns whether the line is new. */
bool line_set_add(GHashTable *set, const struct source_file *file, uint32_t line);
bool line_set_has(GHashTable *set, const struct source_file *file, uint32_t line);

/* Returns each struct source_line, ordered by file name and line. */
GArray *line_set_sorted(GHashTable *set);

#endif
