/* Prints tests as a list or as a pattern. */
#include "assist/suite/test_list.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool list_format_parse(const char *name, enum list_format *format, GError **error) {
  static const char *const names[] = {"lines", "null", "ctest"};
  for (*format = LIST_LINES; *format <= LIST_CTEST; ++*format)
    if (!name || g_ascii_strcasecmp(name, names[*format]) == 0)
      return true;
  return fail(error, "--format is lines, null or ctest, not '%s'", name);
}

/* CTest's patterns have room for only nine groups, so each name has its own anchors. */
static void append_pattern(GString *text, const GPtrArray *names) {
  for (unsigned n = 0; n < names->len; n++) {
    g_string_append(text, n > 0 ? "|^" : "^");
    for (const char *c = names->pdata[n]; *c; c++)
      g_string_append_printf(text, "%s%c", strchr("^$.[]()|?+*\\", *c) ? "\\" : "", *c);
    g_string_append_c(text, '$');
  }
  g_string_append(text, names->len > 0 ? "\n" : "^$\n");
}

bool test_list_print(const GPtrArray *names, enum list_format format, bool is_every_test,
                     GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  if (format == LIST_CTEST && is_every_test)
    g_string_append(text, ".\n");
  else if (format == LIST_CTEST)
    append_pattern(text, names);
  for (unsigned n = 0; format != LIST_CTEST && n < names->len; n++) {
    if (format == LIST_LINES && strchr(names->pdata[n], '\n'))
      return fail(error, "a test's name has a newline in it; use --format=null");
    g_string_append_c(g_string_append(text, names->pdata[n]), format == LIST_NULL ? '\0' : '\n');
  }
  return (fwrite(text->str, 1, text->len, stdout) == text->len && fflush(stdout) == 0) ||
         fail(error, "cannot write the tests' names: %s", g_strerror(errno));
}
