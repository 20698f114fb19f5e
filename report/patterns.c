/* Keeps each compiled pattern under the address of its text. */
#include "report/patterns.h"

static const GRegex *compiled(const char *pattern) {
  static GHashTable *known;
  static GMutex lock;
  g_mutex_lock(&lock);
  if (!known)
    known = g_hash_table_new(NULL, NULL);
  GRegex *regex = g_hash_table_lookup(known, pattern);
  if (!regex) {
    regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_hash_table_insert(known, (void *)pattern, regex);
  }
  g_mutex_unlock(&lock);
  return regex;
}

bool pattern_matches(const char *pattern, const char *text) {
  return g_regex_match(compiled(pattern), text, 0, NULL);
}

GStrv pattern_split(const char *pattern, const char *text) {
  return g_regex_split(compiled(pattern), text, 0);
}
