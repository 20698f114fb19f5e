/* Makes a formula true by passing the value that it should have down to a variable.

     (flags & 4) + 1 == 5   -->   flags & 4 := 4   -->   flags := flags | 4      */
#ifndef ASSIST_SYMBOLIC_PROPAGATION_H
#define ASSIST_SYMBOLIC_PROPAGATION_H

#include "assist/symbolic/formula.h"

/* Looks for values under which all the formulas hold. It changes only the variables among
   `leaves`, and leaves them as they were if it returns false. */
bool propagate(struct formulas *pool, GRand *random, const GPtrArray *formulas,
               const GPtrArray *leaves);

#endif
