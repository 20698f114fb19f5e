/* Asks Z3 whether formulas can all be true. */
#ifndef ASSIST_SYMBOLIC_SOLVER_H
#define ASSIST_SYMBOLIC_SOLVER_H

#include "assist/symbolic/formula.h"

enum solution { SOLUTION_UNKNOWN, SOLUTION_POSSIBLE, SOLUTION_IMPOSSIBLE };

struct solver;

/* A pool can have only one solver, which adds what it spends to the pool's work. */
struct solver *solver_new(struct formulas *pool);
void solver_free(struct solver *solver);

/* Spends at most `effort` of Z3's resource units, and fewer on a large query. If the formulas can
   all be true, their variables are given such values. If not, and `core` is given, it gets them
   without the bare variables that were not needed. */
enum solution solver_check(struct solver *solver, const GPtrArray *formulas, unsigned effort,
                           GPtrArray *core);

/* Returns about how many gates the solver would make of the formulas. */
uint64_t solver_size(struct solver *solver, const GPtrArray *formulas);

#endif
