/* Makes and prints the command's errors. */
#include "report/status.h"

#include <stdio.h>

#include "model/printable.h"
#include "report/progress.h"

bool fail(GError **error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(
      error, g_error_new_valist(g_quark_from_static_string("structcov"), 0, format, arguments));
  va_end(arguments);
  return false;
}

void print_message(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  /* What it quotes from a file must not steer the terminal. */
  g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
  for (char **line = lines; *line; line++) {
    g_autofree char *bytes = *line;
    *line = printable(bytes);
  }
  g_autofree char *text = g_strjoinv("\n", lines);
  step_make_way();
  (void)fprintf(stderr, "structcov: %s\n", text);
}

int print_error(const GError *error) {
  print_message("%s", error->message);
  return STATUS_BAD_INPUT;
}
