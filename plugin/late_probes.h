/* Keeps probes out of the optimiser's way. Until it has finished, a probe is a call that it must
   keep in order but counts as free, so it inlines and threads jumps much as in the plain build.
   A last pass then joins the probes and makes them stores. */
#ifndef PLUGIN_LATE_PROBES_H
#define PLUGIN_LATE_PROBES_H

#include "plugin/gcc.h"

void register_late_pass(const char *plugin_name);

/* False where the pass would not see the code, or where flash matters more than speed. */
bool are_probes_late();

gimple *build_late_probe(tree index);

/* Gives the unit its joint probes, once all functions are compiled. */
void finish_late_probes();

#endif
