/* The integrity build: checks rules about variables after each definition. */
#ifndef PLUGIN_INTEGRITY_H
#define PLUGIN_INTEGRITY_H

#include "plugin/gcc.h"

/* Takes the value of the argument `integrity`. Reports a bad file and returns false. */
bool read_integrity_rules(const char *path);
bool has_integrity_rules();

/* Has the parser tell of the globals and enumerations that rules may name. */
void watch_declarations(const char *plugin_name);

/* Adds the checks to the current function, whose GIMPLE still has its scopes. */
void insert_integrity_checks();

#endif
