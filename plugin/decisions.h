/* Gimplifies a function so that each condition of a marked decision gets a branch of its own:

     if (decision (7, a, b))    event (CONDITION, 7, 0); t = test (7, 0, a); if (t) ...
                                event (CONDITION, 7, 1); t = test (7, 1, b); if (t) ...       */
#ifndef PLUGIN_DECISIONS_H
#define PLUGIN_DECISIONS_H

#include "plugin/gcc.h"

void gimplify_marked_function(tree function);

#endif
