/* Turns a plan's actions into GIMPLE. */
#ifndef PLUGIN_PROBES_H
#define PLUGIN_PROBES_H

#include "plugin/walk.h"

void insert_probes(const model::plan &plan, const model::body &body, const model::code &code,
                   walked_function &walked);

#endif
