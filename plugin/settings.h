/* The plugin's arguments, and the compiler's. */
#ifndef PLUGIN_SETTINGS_H
#define PLUGIN_SETTINGS_H

#include "plugin/gcc.h"

/* Puts the plugin's arguments into the unit. Reports a bad one and returns false. */
bool read_arguments(const plugin_name_args &plugin);

/* Gives the unit the compiler's options, and appends those that change its meaning to `inputs`. */
void record_options(GString *inputs);

/* Whether a build system compiles this only to try something out. */
bool is_throwaway_program();

#endif
