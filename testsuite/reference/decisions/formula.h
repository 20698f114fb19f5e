/* A decision as a tree, and the logic criteria taken word for word from their definitions. */
#ifndef TESTSUITE_REFERENCE_DECISIONS_FORMULA_H
#define TESTSUITE_REFERENCE_DECISIONS_FORMULA_H

#include "testsuite/reference/common.h"

enum connective { CONDITION, NOT, AND, OR };

struct formula {
  enum connective connective;
  struct formula *left, *right; /* NOT has only a left */
  unsigned first, count;        /* the conditions in it */
};

/* Inputs and values hold a character for each condition: 'T', 'F', or '-' for not evaluated. */
struct evaluation {
  char *inputs, *values;
  bool *is_masked;
  bool outcome;
};

/* Evaluates the formula as C would. The result owns `inputs`. */
struct evaluation *evaluation_new(const struct formula *formula, char *inputs);
void evaluation_free(void *evaluation);

/* Prints the figures that these evaluations earn under each logic criterion. */
void print_logic_figures(unsigned function, unsigned conditions, const GPtrArray *evaluations);

#endif
