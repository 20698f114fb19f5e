/* The order of strings. */
#ifndef REPORT_STRING_ORDER_H
#define REPORT_STRING_ORDER_H

#include <glib.h>
#include <string.h>

/* For g_ptr_array_sort on char *: by bytes, whatever the locale. */
static inline int string_order(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The same for the keys of a GTree. */
static inline int key_order(const void *left, const void *right, [[maybe_unused]] void *data) {
  return strcmp(left, right);
}

#endif
