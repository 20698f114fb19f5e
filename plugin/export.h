/* Writes the unit as a struct program, for the argument `export`. */
#ifndef PLUGIN_EXPORT_H
#define PLUGIN_EXPORT_H

#include "plugin/gcc.h"

/* Adds a function whose GIMPLE still has its markers, and has events for its edges. */
void export_function(tree function, const model::fingerprint &fingerprint);

/* Adds the unmeasured functions that those call, and the unit's variables, and writes the file. */
void finish_export(const char *path);

#endif
