/* Keeps source lines in a hash table. */
#include "report/line_set.h"

#include <string.h>

#include "report/number_order.h"

static unsigned hash_line(const void *key) {
  const struct source_line *at = key;
  return g_direct_hash(at->file) * 31 + at->line;
}

static int compare_lines(const void *left, const void *right) {
  const struct source_line *a = left;
  const struct source_line *b = right;
  return a->file != b->file ? strcmp(a->file->name, b->file->name) : ORDER(a->line, b->line);
}

static gboolean are_same_line(const void *left, const void *right) {
  return compare_lines(left, right) == 0;
}

GHashTable *line_set_new(void) {
  return g_hash_table_new_full(hash_line, are_same_line, g_free, NULL);
}

bool line_set_add(GHashTable *set, const struct source_file *file, uint32_t line) {
  struct source_line at = {file, line};
  return !g_hash_table_contains(set, &at) && g_hash_table_add(set, g_memdup2(&at, sizeof at));
}

bool line_set_has(GHashTable *set, const struct source_file *file, uint32_t line) {
  return g_hash_table_contains(set, &(struct source_line){file, line});
}

GArray *line_set_sorted(GHashTable *set) {
  GArray *lines = g_array_new(false, false, sizeof(struct source_line));
  GHashTableIter each;
  g_hash_table_iter_init(&each, set);
  for (void *at; g_hash_table_iter_next(&each, &at, NULL);)
    g_array_append_vals(lines, at, 1);
  g_array_sort(lines, compare_lines);
  return lines;
}
