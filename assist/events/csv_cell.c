/* Quotes a cell with libcsv, where it needs quotes. */
#include "assist/events/csv_cell.h"

#include <csv.h>
#include <string.h>

void append_csv_cell(GString *output, const char *text, char end) {
  bool is_formula = *text && strchr("=+-@", *text);
  if (is_formula || strpbrk(text, ",;|\"\t\r\n")) {
    g_autofree char *cell = g_strconcat(is_formula ? " " : "", text, NULL);
    size_t size = csv_write(NULL, 0, cell, strlen(cell));
    g_string_set_size(output, output->len + size);
    csv_write(output->str + output->len - size, size, cell, strlen(cell));
  } else {
    g_string_append(output, text);
  }
  g_string_append_c(output, end);
}
