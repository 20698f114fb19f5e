/* Spells out the bytes that a terminal, XML or JSON would not take as text. */
#include "model/printable.h"

#include <glib.h>

static const char *end_of_printable(const char *at) {
  for (;; at = g_utf8_next_char(at)) {
    while (g_ascii_isprint(*at))
      at++;
    gunichar character = g_utf8_get_char_validated(at, -1);
    if (!g_unichar_validate(character) || g_unichar_iscntrl(character) || character == 0xFFFE ||
        character == 0xFFFF)
      return at;
  }
}

bool is_printable(const char *bytes) { return *end_of_printable(bytes) == '\0'; }

char *printable(const char *bytes) {
  GString *text = g_string_new(NULL);
  for (;;) {
    const char *end = end_of_printable(bytes);
    g_string_append_len(text, bytes, end - bytes);
    if (*end == '\0')
      return g_string_free(text, false);
    g_string_append_printf(text, "\\x%02X", (unsigned char)*end);
    bytes = end + 1;
  }
}
