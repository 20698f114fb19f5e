/* The folder that a program's or a library's run files go into. */
#ifndef RUNTIME_POSIX_FOLDER_H
#define RUNTIME_POSIX_FOLDER_H

#include "runtime/posix/system.h"

struct folder {
  struct text path; /* absolute, so that chdir does not move it */
  bool is_chosen;   /* the user named it, so it may be a symbolic link */
};

/* Finds $STRUCTCOV_DIR, or else structcov-runs beside the file that holds this code. */
void folder_find(struct folder *folder);

/* Creates the folder if it is missing. Returns a descriptor, or a negated errno. */
long folder_open(struct folder *folder);

#endif
