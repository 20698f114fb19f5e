/* Marks each read and write of a variable before the function is gimplified, which would make
   reads that nobody wrote (x = y = 0) and take initialisers apart differently at each -O:

     x = p->a;        x = (t = (USE p, p)->a, USE p->a, t), DEFINE x;                         */
#ifndef PLUGIN_ACCESSES_H
#define PLUGIN_ACCESSES_H

#include "plugin/gcc.h"

/* Adds the variables to the code's objects. */
void mark_accesses(tree function, const model::body &body, model::code &code);

#endif
