/* The Git commit that the sources are at, and which of them differ from it. */
#ifndef REPORT_EVIDENCE_REVISION_H
#define REPORT_EVIDENCE_REVISION_H

#include <glib.h>

struct revision {
  char *commit;
  GHashTable *states; /* private */
};

/* Asks about the repository of the current folder if it holds one of `files` (struct source_file
 *), or else that of the first. Returns NULL if there is none, or no git. */
struct revision *revision_of(const GPtrArray *files);
void revision_free(struct revision *revision);

/* Returns "committed", "modified" or "untracked" for an absolute path. */
const char *revision_state(const struct revision *revision, const char *path);

typedef struct revision Revision;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Revision, revision_free)

#endif
