/* What GIMPLE's operators and the arithmetic built-ins compute, as formulas. */
#ifndef ASSIST_SYMBOLIC_OPERATIONS_H
#define ASSIST_SYMBOLIC_OPERATIONS_H

#include "assist/symbolic/formula.h"
#include "assist/symbolic/layout.h"

struct operand {
  formula value;
  const struct program_type *type;
};

struct outcome {
  formula value;     /* NULL if the operation is not modelled */
  formula undefined; /* when its behaviour is undefined; NULL for never */
  bool is_rounded; /* the usual value, which contraction, the rounding mode or the target can change
                    */
};

struct outcome operate(struct formulas *pool, const struct program *program,
                       enum program_operator operation, const struct program_type *result,
                       const struct operand *operands);

/* For an operation that is rounded: narrows `any`, a new variable, to values that include every
   result under any rounding mode, also where an operand is a product that was not rounded. */
formula bound_rounded(struct formulas *pool, enum program_operator operation,
                      const struct operand *operands, formula any);

/* The same as `operate` for a function such as abs or bswap32, by its plain name. */
struct outcome operate_built_in(struct formulas *pool, const struct program *program,
                                const char *name, const struct program_type *result,
                                const struct operand *operands, uint32_t count);

/* For a search: GCC's ADD_OVERFLOW, SUB_OVERFLOW or MUL_OVERFLOW, with the overflow as `undefined`.
   It is not exact for unsigned values from 2^63. */
struct outcome operate_checked(struct formulas *pool, const char *name,
                               const struct program_type *result, const struct operand *operands);

/* Returns the truth of a comparison. */
formula compare(struct formulas *pool, enum program_operator operation, struct operand left,
                struct operand right);

/* Returns the truth of a switch's index being one of a case's values. */
formula matches_case(struct formulas *pool, formula index, const struct program_jump *label);

/* Returns an EXPRESSION_INTEGER or EXPRESSION_FLOAT. */
formula literal_value(struct formulas *pool, const struct program *program, uint32_t expression);

#endif
