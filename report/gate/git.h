/* Asks git, without a shell. */
#ifndef REPORT_GATE_GIT_H
#define REPORT_GATE_GIT_H

#include "report/status.h"

#define GIT(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Runs git in the folder and returns all that it printed, or NULL with its complaint as the error.
 */
GString *git_output(const char *folder, const char *const *arguments, GError **error);

/* The same for one line, returned without its newline. Free it with g_free. */
char *git_line(const char *folder, const char *const *arguments, GError **error);

/* The same for names that each end in a NUL, which are added to the set of strings `names`. */
bool git_names(const char *folder, const char *const *arguments, GHashTable *names, GError **error);

#endif
