/* Tables for a terminal. */
#ifndef REPORT_TEXT_TABLE_H
#define REPORT_TEXT_TABLE_H

#include <glib.h>

/* `cells` holds the rows one after another. The first `left_columns` are aligned left, and the
   others right. */
void append_table(GString *output, const GPtrArray *cells, unsigned columns, unsigned left_columns);

#endif
