/* Files and folders that do not outlive the command, however it ends. */
#ifndef REPORT_TEMPORARY_H
#define REPORT_TEMPORARY_H

#include "report/status.h"

struct temporary {
  char *path;

  /* Private. */
  GPid sweeper;
  int lifeline;
};

/* Takes charge of a file or folder that the caller has just made, under a name of its own. */
struct temporary *temporary_adopt(const char *path);

/* Makes an empty folder in $TMPDIR. Returns NULL with an error if it cannot. */
struct temporary *temporary_folder(GError **error);

/* Removes whatever is still at its path, and frees it. */
void temporary_remove(struct temporary *temporary);

typedef struct temporary Temporary;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Temporary, temporary_remove)

#endif
