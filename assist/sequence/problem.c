/* Collects events and constraints, and refuses those that no test could satisfy. */
#include "assist/sequence/problem.h"

#include <string.h>

#include "model/printable.h"
#include "report/requirements/table.h"

/* By strength. Each keeps the table of orderings under 16 million entries. */
static const unsigned event_limits[MAX_STRENGTH + 1] = {0, 0, MAX_EVENTS, 250, 50, 25};

struct problem *problem_new(unsigned strength) {
  struct problem *problem = g_new0(struct problem, 1);
  problem->strength = strength;
  problem->names = g_ptr_array_new_with_free_func(g_free);
  problem->index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return problem;
}

void problem_free(struct problem *problem) {
  g_ptr_array_unref(problem->names);
  g_hash_table_unref(problem->index);
  g_free(problem);
}

static char *key_of(const char *name) {
  g_autofree char *text = printable(name);
  return table_fold_name(g_strstrip(text));
}

int problem_find(const struct problem *problem, const char *name) {
  g_autofree char *key = key_of(name);
  return GPOINTER_TO_INT(g_hash_table_lookup(problem->index, key)) - 1;
}

static bool add_event(struct problem *problem, const char *name, GError **error) {
  if (!*name || !is_printable(name))
    return fail(error, "an event needs a name, on one line");
  if (problem_find(problem, name) >= 0)
    return fail(error, "the event '%s' is listed twice; give each its own name", name);
  if (problem->names->len == event_limits[problem->strength])
    return fail(error, "strength %u takes up to %u events; use fewer, or a lower strength",
                problem->strength, problem->names->len);
  g_ptr_array_add(problem->names, g_strdup(name));
  g_hash_table_insert(problem->index, key_of(name), GUINT_TO_POINTER(problem->names->len));
  return true;
}

bool problem_add_events(struct problem *problem, const char *text, GError **error) {
  if (text[strspn(text, "0123456789")] == '\0') {
    for (guint64 number = 1; number <= g_ascii_strtoull(text, NULL, 10); number++) {
      g_autofree char *name = g_strdup_printf("%u", (unsigned)number);
      if (!add_event(problem, name, error))
        return false;
    }
    return true;
  }
  if (!g_utf8_validate(text, -1, NULL))
    return fail(error, "the names of events must be UTF-8");
  g_auto(GStrv) names = table_split_cell(text);
  for (char **name = names; *name; name++)
    if (!add_event(problem, *name, error))
      return false;
  return true;
}

bool problem_add_order(struct problem *problem, const char *earlier, const char *later,
                       GError **error) {
  int a = earlier ? problem_find(problem, earlier) : 0;
  int b = later ? problem_find(problem, later) : 0;
  if (a < 0 || b < 0)
    return fail(error, "a constraint names '%s', which is not one of the events",
                a < 0 ? earlier : later);
  if (earlier && later)
    problem->precedes[a][b] = true;
  /* Events that are added later are bound too. */
  for (int other = 0; other < MAX_EVENTS; other++)
    if (!earlier && other != b)
      problem->precedes[other][b] = true;
    else if (!later && other != a)
      problem->precedes[a][other] = true;
  return true;
}

enum column { EVENT, BEFORE, AFTER, PLACE, NOTE, UNKNOWN };

static enum column column_of(const char *heading) {
  static const char *const headings[UNKNOWN][3] = {{"event", "events", "name"},
                                                   {"before", "precedes", "must precede"},
                                                   {"after", "follows", "must follow"},
                                                   {"place", "position", "fixed"},
                                                   {"note", "notes", ""}};
  for (enum column column = EVENT; column < UNKNOWN; column++)
    for (size_t i = 0; i < G_N_ELEMENTS(*headings); i++)
      if (table_headings_match(heading, headings[column][i]))
        return column;
  return UNKNOWN;
}

static int event_column(char *const *cells) {
  for (int c = 0; cells[c]; c++)
    if (column_of(cells[c]) == EVENT)
      return c;
  return -1;
}

static bool is_header(char *const *cells, [[maybe_unused]] const void *data) {
  return event_column(cells) >= 0;
}

/* Other columns are passed over, but a misspelt heading must not lose a constraint. */
static bool looks_like_constraint(const struct problem *problem, const char *cell) {
  g_auto(GStrv) items = table_split_cell(cell);
  return table_headings_match(cell, "first") || table_headings_match(cell, "last") ||
         (items[0] && problem_find(problem, items[0]) >= 0);
}

static bool read_cell(struct problem *problem, const char *event, const char *heading,
                      const char *cell, GError **error) {
  enum column column = column_of(heading);
  if (!*cell || column == EVENT || column == NOTE)
    return true;
  if (column == UNKNOWN)
    return !looks_like_constraint(problem, cell) ||
           fail(error, "'%s' is under the heading '%s'; use event, before, after, place or note",
                cell, heading);
  if (column == PLACE) {
    if (table_headings_match(cell, "first"))
      return problem_add_order(problem, event, NULL, error);
    if (table_headings_match(cell, "last"))
      return problem_add_order(problem, NULL, event, error);
    return fail(error, "a place is first or last, not '%s'", cell);
  }
  g_auto(GStrv) others =
      problem_find(problem, cell) >= 0 ? g_strsplit(cell, "\n", 1) : table_split_cell(cell);
  for (char **other = others; *other; other++)
    if (!problem_add_order(problem, column == BEFORE ? event : *other,
                           column == BEFORE ? *other : event, error))
      return false;
  return true;
}

static bool fail_at(GError **error, const char *path, const struct table_row *row) {
  g_prefix_error(error, "%s:%u: ", path, row->line);
  return false;
}

bool problem_read(struct problem *problem, const char *path, GError **error) {
  const struct table_layout layout = {.is_header = is_header,
                                      .header_description = "the heading \"event\""};
  g_autoptr(Table) table = table_read(path, &layout, error);
  if (!table)
    return false;
  int names = event_column(table->header);
  const struct table_row *rows = (const struct table_row *)table->rows->data;
  for (unsigned r = 0; r < table->rows->len; r++)
    if (!add_event(problem, rows[r].cells[names], error))
      return fail_at(error, path, &rows[r]);
  for (unsigned r = 0; r < table->rows->len; r++)
    for (unsigned c = 0; table->header[c]; c++)
      if (!read_cell(problem, rows[r].cells[names], table->header[c], rows[r].cells[c], error))
        return fail_at(error, path, &rows[r]);
  return true;
}

/* Searches backwards from `event`. next[e] is the step from e towards it, or -1 if there is none.
 */
static void find_ways_to(const struct problem *problem, unsigned event, int *next) {
  unsigned queue[MAX_EVENTS + 1] = {event};
  memset(next, -1, MAX_EVENTS * sizeof *next);
  for (unsigned head = 0, tail = 1; head < tail; head++)
    for (unsigned e = 0; e < problem->names->len; e++)
      if (next[e] < 0 && problem->precedes[e][queue[head]]) {
        next[e] = (int)queue[head];
        queue[tail++] = e;
      }
}

static bool fail_cycle(const struct problem *problem, unsigned event, const int *next,
                       GError **error) {
  g_autoptr(GString) cycle = g_string_new(problem->names->pdata[event]);
  unsigned at = event;
  do {
    at = (unsigned)next[at];
    g_string_append_printf(cycle, " before %s", (char *)problem->names->pdata[at]);
  } while (at != event);
  return fail(error, "the constraints form a cycle: %s; remove one of them", cycle->str);
}

bool problem_close(struct problem *problem, GError **error) {
  unsigned count = problem->names->len;
  if (count < problem->strength)
    return fail(error, "strength %u needs at least %u events, and there are %u", problem->strength,
                problem->strength, count);
  g_autofree int *next = g_new(int, (size_t)count *MAX_EVENTS);
  for (unsigned e = 0; e < count; e++) {
    int *ways = next + (size_t)e * MAX_EVENTS;
    find_ways_to(problem, e, ways);
    if (ways[e] >= 0)
      return fail_cycle(problem, e, ways, error);
  }
  for (unsigned a = 0; a < count; a++)
    for (unsigned b = 0; b < count; b++)
      problem->precedes[a][b] = next[b * MAX_EVENTS + a] >= 0;
  return true;
}
