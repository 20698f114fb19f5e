/* Makes and removes folders. */
#include "report/folders.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>

#define OPEN_FOLDERS 16

bool make_folder(const char *path, GError **error) {
  return g_mkdir_with_parents(path, 0777) == 0 ||
         fail(error, "cannot make the folder %s: %s", path, g_strerror(errno));
}

static int remove_entry(const char *path, [[maybe_unused]] const struct stat *status,
                        [[maybe_unused]] int kind, [[maybe_unused]] struct FTW *place) {
  return remove(path);
}

void remove_tree(const char *path) { nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS); }
