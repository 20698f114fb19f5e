/* Quotes a word for the shell. */
#include "report/shell_word.h"

#include <string.h>

void append_shell_word(GString *text, const char *word) {
  static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_=+/.,:@";
  g_autofree char *quoted = *word && !word[strspn(word, plain)] ? NULL : g_shell_quote(word);
  g_string_append(text, quoted ? quoted : word);
}
