/* A table as spreadsheets save it. */
#ifndef REPORT_REQUIREMENTS_TABLE_H
#define REPORT_REQUIREMENTS_TABLE_H

#include <glib.h>

struct table_row {
  unsigned line; /* where it starts in the file, from 1 */
  GStrv cells;   /* UTF-8 without surrounding space; as many as the header has */
};

struct table {
  GStrv header;
  GArray *rows; /* struct table_row: those below the header that are not empty or a repeat of it */
};

/* What the reader of a table expects of it. */
struct table_layout {
  bool (*is_header)(char *const *cells, const void *data);
  const void *data;
  const char *header_description; /* completes "no row has ..." */
  bool has_no_header; /* that row is the first of the rows, and each is as long as it likes */
};

/* Reads UTF-8, or UTF-16 with a byte order mark, with any line ends. The header is the first row
   that the layout accepts under a comma, semicolon, tab or bar, and rows above it are passed over.
   Returns NULL with an error that names the file, and the line if there is one. */
struct table *table_read(const char *path, const struct table_layout *layout, GError **error);
void table_free(struct table *table);

/* Whether two headings are the same but for letter case, spaces and punctuation. */
bool table_headings_match(const char *a, const char *b);

/* Returns what names share that differ only in letter case or in how accents are encoded. Free it
   with g_free. */
char *table_fold_name(const char *name);

/* Returns the items of a cell that lists several, between line ends, commas, semicolons or bars.
   A separator in brackets belongs to its item. Free the result with g_strfreev. */
GStrv table_split_cell(const char *cell);

typedef struct table Table;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

#endif
