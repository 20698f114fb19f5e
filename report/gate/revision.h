/* How the files of a git working tree differ from a revision's, item by item. */
#ifndef REPORT_GATE_REVISION_H
#define REPORT_GATE_REVISION_H

#include "report/gate/items.h"

struct revision {
  char *top;         /* of the working tree */
  char *commit;      /* the merge base of HEAD and the revision that was named */
  GHashTable *paths; /* absolute: each file that differs from it or is new */

  /* Private. */
  GHashTable *changed, *added, *deleted, *tracked; /* names from `top` */
  GHashTable *files;                               /* path -> struct file_change * */
  GPtrArray *orphans;                              /* the items of the deleted files */
};

struct file_change {
  GPtrArray *items;   /* struct item *: as the file is now */
  GPtrArray *before;  /* as it was; NULL if it is new or unchanged */
  GPtrArray *differs; /* those of either that the other lacks */
  bool is_new;
};

struct revision *revision_open(const char *folder, const char *name, GError **error);
void revision_free(struct revision *revision);

/* Whether the file at an absolute path may differ. This is cheap. */
bool revision_has_changed(const struct revision *revision, const char *path);

/* Compares any file, changed or not. The result belongs to `revision`. */
const struct file_change *revision_compare(struct revision *revision, const char *path,
                                           GError **error);

/* Returns the absolute path of each file with this base name that git knows, now or then. */
GPtrArray *revision_find(const struct revision *revision, const char *base_name);

typedef struct revision Revision;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Revision, revision_free)

#endif
