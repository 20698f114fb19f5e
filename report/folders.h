/* Makes and removes folders. */
#ifndef REPORT_FOLDERS_H
#define REPORT_FOLDERS_H

#include "report/status.h"

/* Makes the folder and those above it, unless they exist. */
bool make_folder(const char *path, GError **error);

/* Removes a folder and all in it, without following links. */
void remove_tree(const char *path);

#endif
