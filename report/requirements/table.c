/* Decodes a saved spreadsheet, and finds its separator by finding its header. */
#include "report/requirements/table.h"

#include <csv.h>
#include <string.h>

#include "model/whole_file.h"

#define SEPARATORS ",;\t|"
#define MAX_CELLS 4000000

struct reading {
  const char *path;
  const struct table_layout *layout;
  struct table *table;
  GPtrArray *cells; /* of the row in hand */
  unsigned line, row_line, header_line;
  size_t cell_count; /* with those that fill short rows */
  GError *error;
};

#define REFUSE(error, ...) g_set_error(error, G_CONVERT_ERROR, G_CONVERT_ERROR_FAILED, __VA_ARGS__)

static unsigned line_at(const char *text, const char *at) {
  unsigned line = 1;
  for (; text < at; text++)
    line += *text == '\n';
  return line;
}

static char *with_line_feeds(const char *text) {
  GString *result = g_string_new(NULL);
  for (; *text; text++)
    if (text[0] != '\r' || text[1] != '\n')
      g_string_append_c(result, *text == '\r' ? '\n' : *text);
  return g_string_free(result, false);
}

static char *read_text(const char *path, GError **error) {
  size_t size;
  g_autofree char *bytes = read_whole_file(path, LIMIT_TYPED_FILE, &size, error);
  if (!bytes)
    return NULL;
  bool is_wide = g_str_has_prefix(bytes, "\xFF\xFE") || g_str_has_prefix(bytes, "\xFE\xFF");
  size_t read = 0;
  size_t length = 0;
  g_autofree char *text =
      g_convert(bytes, (gssize)size, "UTF-8", is_wide ? "UTF-16" : "UTF-8", &read, &length, NULL);
  if (!text || read < size || strlen(text) < length) {
    REFUSE(error, "%s:%u: this is not UTF-8 or UTF-16 text; save the sheet as \"CSV UTF-8\"", path,
           text ? line_at(text, text + strlen(text)) : line_at(bytes, bytes + read));
    return NULL;
  }
  return with_line_feeds(without_byte_order_mark(text));
}

/* Also takes off the no-break and zero-width spaces that come with pasted text. */
static char *trimmed(const char *text, size_t size) {
  const char *first = NULL;
  const char *end = NULL;
  for (const char *at = text; at < text + size; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    if (g_unichar_isspace(character) || g_unichar_type(character) == G_UNICODE_FORMAT)
      continue;
    first = first ? first : at;
    end = g_utf8_next_char(at);
  }
  return first ? g_strndup(first, (size_t)(end - first)) : g_strdup("");
}

static void add_cell(void *text, size_t size, void *data) {
  g_ptr_array_add(((struct reading *)data)->cells, size ? trimmed(text, size) : g_strdup(""));
}

static void add_row(struct reading *reading, GStrv cells) {
  unsigned width = g_strv_length(reading->layout->has_no_header ? cells : reading->table->header);
  unsigned count = g_strv_length(cells);
  if (count > width)
    REFUSE(&reading->error,
           "%s:%u: \"%s\" is under no heading; put quotes around a cell that holds the separator",
           reading->path, reading->row_line, cells[count - 1]);
  reading->cell_count += width;
  if (reading->cell_count > MAX_CELLS && !reading->error)
    REFUSE(&reading->error, "%s:%u: the table has more than %d cells; divide it", reading->path,
           reading->row_line, MAX_CELLS);
  if (reading->error)
    return;
  struct table_row row = {reading->row_line, g_new0(char *, width + 1UL)};
  for (unsigned c = 0; c < width; c++)
    row.cells[c] = g_strdup(c < count ? cells[c] : "");
  g_array_append_val(reading->table->rows, row);
}

/* A Markdown fence, or the rule below a Markdown table's header. */
static bool is_markup(GStrv row) {
  g_autofree char *text = g_strjoinv("", row);
  return strspn(text, "`~-:") > 0 &&
         g_regex_match_simple("^((```|~~~)[`~]* ?\\w*|(?=.*---)[-:]++|(:-+:?|-+:)+)$", text, 0, 0);
}

static void end_row([[maybe_unused]] int terminator, void *data) {
  struct reading *reading = data;
  GPtrArray *cells = reading->cells;
  while (cells->len > 0 && *(char *)cells->pdata[cells->len - 1] == '\0')
    g_ptr_array_remove_index(cells, cells->len - 1);
  bool is_empty = cells->len == 0;
  g_ptr_array_add(cells, NULL);
  GStrv row = (GStrv)cells->pdata;
  GStrv header = reading->table->header;
  if (!is_empty && !header && reading->layout->is_header(row, reading->layout->data)) {
    reading->table->header = g_strdupv(row);
    reading->header_line = reading->row_line;
    if (reading->layout->has_no_header)
      add_row(reading, row);
  } else if (!is_empty && header && !is_markup(row) &&
             (reading->layout->has_no_header ||
              !g_strv_equal((const char *const *)row, (const char *const *)header))) {
    add_row(reading, row);
  }
  g_ptr_array_set_size(cells, 0);
  reading->row_line = reading->line + 1;
}

static void clear_row(void *row) { g_strfreev(((struct table_row *)row)->cells); }

/* Feeds the parser a line at a time, since it counts none. */
static void parse(struct reading *reading, const char *text, char separator) {
  reading->table = g_new0(struct table, 1);
  reading->table->rows = g_array_new(false, false, sizeof(struct table_row));
  g_array_set_clear_func(reading->table->rows, clear_row);
  reading->cells = g_ptr_array_new_with_free_func(g_free);
  struct csv_parser parser;
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, (unsigned char)separator);
  for (reading->line = reading->row_line = 1; *text && !reading->error; reading->line++) {
    size_t size = strcspn(text, "\n");
    if (csv_parse(&parser, text, size, add_cell, end_row, reading) != size ||
        csv_parse(&parser, "\n", 1, add_cell, end_row, reading) != 1)
      g_error("out of memory");
    text += size + (text[size] == '\n');
    /* Above the header, a quote that is left open must not swallow it. */
    if (!reading->table->header)
      csv_fini(&parser, add_cell, end_row, reading);
  }
  if (reading->row_line < reading->line && !reading->error)
    REFUSE(&reading->error, "%s:%u: a quote opens in this row and never closes", reading->path,
           reading->row_line);
  csv_free(&parser);
  g_ptr_array_unref(reading->cells);
}

static bool has_better_header(const struct reading *a, const struct reading *b) {
  if (!a->table->header || !b->table)
    return a->table->header;
  if (a->header_line != b->header_line)
    return a->header_line < b->header_line;
  return g_strv_length(a->table->header) > g_strv_length(b->table->header);
}

static void clear_reading(struct reading *reading) {
  g_clear_pointer(&reading->table, table_free);
  g_clear_error(&reading->error);
}

struct table *table_read(const char *path, const struct table_layout *layout, GError **error) {
  g_autofree char *text = read_text(path, error);
  if (!text)
    return NULL;
  struct reading best = {0};
  for (const char *separator = SEPARATORS; *separator; separator++) {
    struct reading reading = {.path = path, .layout = layout};
    parse(&reading, text, *separator);
    bool is_better = has_better_header(&reading, &best);
    clear_reading(is_better ? &best : &reading);
    if (is_better)
      best = reading;
  }
  if (!best.table)
    REFUSE(error, "%s: no row has %s", path, layout->header_description);
  if (best.error) {
    g_propagate_error(error, g_steal_pointer(&best.error));
    clear_reading(&best);
  }
  return best.table;
}

void table_free(struct table *table) {
  g_strfreev(table->header);
  g_array_unref(table->rows);
  g_free(table);
}

static char *heading_key(const char *heading) {
  GString *key = g_string_new(NULL);
  for (; *heading; heading = g_utf8_next_char(heading))
    if (g_unichar_isalnum(g_utf8_get_char(heading)))
      g_string_append_unichar(key, g_unichar_tolower(g_utf8_get_char(heading)));
  return g_string_free(key, false);
}

bool table_headings_match(const char *a, const char *b) {
  g_autofree char *a_key = heading_key(a);
  g_autofree char *b_key = heading_key(b);
  return g_str_equal(a_key, b_key);
}

GStrv table_split_cell(const char *cell) {
  g_autoptr(GStrvBuilder) items = g_strv_builder_new();
  unsigned depth = 0;
  for (const char *at = cell;; at++) {
    if (*at == '\0' || *at == '\n' || (depth == 0 && strchr(SEPARATORS, *at))) {
      g_autofree char *item = trimmed(cell, (size_t)(at - cell));
      if (*item)
        g_strv_builder_add(items, item);
      if (*at == '\0')
        return g_strv_builder_end(items);
      cell = at + 1;
      depth = 0;
    }
    depth += *at == '[' || *at == '(';
    depth -= depth > 0 && (*at == ']' || *at == ')');
  }
}

char *table_fold_name(const char *name) {
  g_autofree char *valid = g_utf8_make_valid(name, -1);
  /* Composing would take quadratic time. */
  g_autofree char *decomposed = g_utf8_normalize(valid, -1, G_NORMALIZE_ALL);
  return g_utf8_casefold(decomposed, -1);
}
