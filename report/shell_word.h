/* Words in the commands that we print or write for a shell. */
#ifndef REPORT_SHELL_WORD_H
#define REPORT_SHELL_WORD_H

#include <glib.h>

/* Appends the word, in quotes unless a shell reads nothing into it. */
void append_shell_word(GString *text, const char *word);

#endif
