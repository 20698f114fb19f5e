/* A revision's files in a temporary folder that stands for the root, where its units can be
   compiled as they were. The working tree and git's index stay as they are. */
#ifndef ASSIST_SUITE_MIRROR_H
#define ASSIST_SUITE_MIRROR_H

#include "report/temporary.h"
#include "report/units.h"

struct mirror {
  struct temporary *temporary;
  const char *folder;
  char *top; /* of the working tree */
  /* Names from `top`. */
  GHashTable *changed;   /* edited, added, deleted or untracked since the revision */
  GHashTable *untracked; /* but not ignored */
  GHashTable *tracked;
};

/* `origins` holds struct origin *. Those of their sources that git does not know, such as generated
   ones, are copied as they are now. Returns NULL with an error if git or the revision is missing.
 */
struct mirror *mirror_open(const char *folder, const char *revision, const GPtrArray *origins,
                           GError **error);
void mirror_free(struct mirror *mirror);

/* Whether the revision has the unit's main source. */
bool mirror_has_unit(const struct mirror *mirror, const struct origin *origin);

/* Whether the unit was compiled from the revision's files. */
bool mirror_matches(const struct mirror *mirror, const struct origin *origin);

/* Returns the sidecar that the unit's command gives at the revision. */
struct unit *mirror_compile(const struct mirror *mirror, const struct origin *origin,
                            GError **error);

/* Returns the unit's preprocessed text, at the revision or now. Free it with g_free. */
char *mirror_preprocess(const struct mirror *mirror, const struct origin *origin, bool is_old,
                        GError **error);

typedef struct mirror Mirror;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mirror, mirror_free)

#endif
