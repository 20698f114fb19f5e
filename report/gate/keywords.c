/* Lists the keywords of declarations. */
#include "report/gate/keywords.h"

#include <glib.h>

bool is_qualifier(const char *word) {
  static const char *const words[] = {"const",      "volatile",     "restrict",
                                      "__restrict", "__restrict__", NULL};
  return g_strv_contains(words, word);
}

bool takes_operand(const char *word) {
  static const char *const words[] = {"__attribute__",
                                      "__attribute",
                                      "typeof",
                                      "__typeof",
                                      "__typeof__",
                                      "typeof_unqual",
                                      "__typeof_unqual",
                                      "__typeof_unqual__",
                                      "_BitInt",
                                      "_Alignas",
                                      "alignas",
                                      "_Atomic",
                                      "asm",
                                      "__asm",
                                      "__asm__",
                                      "_Pragma",
                                      "_Static_assert",
                                      "static_assert",
                                      NULL};
  return g_strv_contains(words, word);
}

/* Not `bool`, which older code defines for itself. */
bool is_keyword(const char *word) {
  static const char *const words[] = {"void",   "char",   "short",    "int",    "long",    "float",
                                      "double", "signed", "unsigned", "_Bool",  "struct",  "union",
                                      "enum",   "static", "extern",   "inline", "typedef", NULL};
  return g_strv_contains(words, word) || is_qualifier(word) || takes_operand(word);
}
