/* Turns a plan's actions into GIMPLE. */
#ifndef PLUGIN_PROBES_H
#define PLUGIN_PROBES_H

#include "plugin/walk.h"

void insert_probes(const model::plan &plan, const model::body &body, const model::code &code,
                   walked_function &walked);

/* Names the unit's bytes and finds its vector sets, once all of its functions are planned. */
void finish_probes(const char *hits_symbol, uint32_t probe_count);

#endif
