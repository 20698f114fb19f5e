/* The units of the current build, from sidecar files and from the copies in what was built. */
#ifndef REPORT_UNITS_H
#define REPORT_UNITS_H

#include "report/inputs.h"
#include "report/relocation.h"

/* A unit, and where it was found. */
struct origin {
  struct unit *unit;
  char *holder;  /* the sidecar file, object, archive, library or program */
  GStrv sources; /* where each of the unit's is now */
  struct move move;
};

/* Returns each struct origin * once; the array owns them and their units. Adds to `obsolete` the
   main source (char *) of each unit that only an out-of-date archive or program still holds.
   `root` is the resolved --root or NULL. Returns NULL with an error if a file is damaged. */
GPtrArray *units_load(const struct inputs *inputs, const char *root, GPtrArray *obsolete,
                      GError **error);

#endif
