/* The word beside each global that tells which write was the latest, for coupling. */
#ifndef PLUGIN_GLOBALS_H
#define PLUGIN_GLOBALS_H

#include "plugin/gcc.h"

/* If the object, of this type, is a global or part of one, adds the globals that it consists of to
   the code. `variable` is the declaration that it is part of. */
void add_globals(model::code &code, model::object &object, tree variable, tree type);

tree word_of(const model::global &global);

#endif
