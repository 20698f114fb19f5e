/* DIR. A manifest holds the checksum of each file that generate wrote, so a file that someone else
   made or has edited is never replaced or removed. */
#ifndef ASSIST_GENERATE_FOLDER_H
#define ASSIST_GENERATE_FOLDER_H

#include "report/status.h"

/* Where the Makefile puts what it builds and records. */
#define BUILD_FOLDER "structcov-build"

/* Fails if the folder's Makefile is not generate's, so that the user need not wait to hear it. */
bool folder_check(const char *folder, GError **error);

/* Writes `files`, a GTree from names to texts, and removes the earlier ones. If any is in the way,
   it fails before it changes anything. */
bool folder_replace(const char *folder, GTree *files, GError **error);

#endif
