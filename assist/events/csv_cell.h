/* Writes CSV that a spreadsheet shows as text. */
#ifndef ASSIST_EVENTS_CSV_CELL_H
#define ASSIST_EVENTS_CSV_CELL_H

#include <glib.h>

/* Appends a cell and then `end`. What a spreadsheet would take for a formula gets a space before
   it, which table_read takes off again. */
void append_csv_cell(GString *output, const char *text, char end);

#endif
