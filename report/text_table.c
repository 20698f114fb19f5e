/* Lines up cells in columns. */
#include "report/text_table.h"

/* A longer cell shifts its own row and not the whole table. */
#define MAX_COLUMN_WIDTH 48

void append_table(GString *output, const GPtrArray *cells, unsigned columns,
                  unsigned left_columns) {
  g_autofree long *widths = g_new0(long, columns);
  for (unsigned i = 0; i < cells->len; i++) {
    long width = g_utf8_strlen(cells->pdata[i], -1);
    widths[i % columns] = CLAMP(width, widths[i % columns], MAX_COLUMN_WIDTH);
  }
  for (unsigned i = 0; i < cells->len; i++) {
    unsigned column = i % columns;
    int padding = (int)MAX(0, widths[column] - g_utf8_strlen(cells->pdata[i], -1));
    int before = column < left_columns ? 0 : padding;
    g_string_append_printf(output, "%*s%s%*s", before + (column > 0 ? 2 : 0), "",
                           (const char *)cells->pdata[i], padding - before, "");
    if (column < columns - 1)
      continue;
    while (output->len > 0 && output->str[output->len - 1] == ' ')
      g_string_truncate(output, output->len - 1);
    g_string_append_c(output, '\n');
  }
}
