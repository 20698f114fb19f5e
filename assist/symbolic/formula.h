/* Formulas over bit-vectors of 1 to 64 bits. Equal formulas are one object, and constants are
   folded. A truth value has one bit, and a float is its IEEE 754 encoding. */
#ifndef ASSIST_SYMBOLIC_FORMULA_H
#define ASSIST_SYMBOLIC_FORMULA_H

#include <glib.h>
#include <stdint.h>

#include "model/scalars.h"

/* Division by zero and long shifts give what SMT-LIB says. */
enum formula_kind {
  F_CONSTANT,
  F_VARIABLE,
  F_ADD,
  F_OFFSET, /* an F_ADD that is known to have a pointer on its left */
  F_SUBTRACT,
  F_MULTIPLY,
  F_DIVIDE,
  F_DIVIDE_SIGNED,
  F_REMAINDER,
  F_REMAINDER_SIGNED,
  F_AND,
  F_OR,
  F_XOR,
  F_SHIFT_LEFT,
  F_SHIFT_RIGHT,
  F_SHIFT_RIGHT_SIGNED,
  F_FLOAT_ADD,
  F_FLOAT_SUBTRACT,
  F_FLOAT_MULTIPLY,
  F_FLOAT_DIVIDE,
  F_EQUAL, /* these four give a truth value */
  F_LESS,
  F_LESS_SIGNED,
  F_PRODUCT_OVERFLOWS,
  F_SELECT,
  F_RESIZE, /* the rest are conversions */
  F_EXTEND_SIGN,
  F_FLOAT_NARROW,
  F_FLOAT_OF_SIGNED,
  F_FLOAT_OF_UNSIGNED,
  F_FLOAT_TO_SIGNED,
  F_FLOAT_TO_UNSIGNED
};

typedef struct formula *formula;
struct formula {
  enum formula_kind kind;
  uint32_t width, depth;
  formula operands[3];
  uint64_t number;   /* a constant's bits, or a variable's index */
  uint64_t value;    /* a variable's present value; otherwise as last evaluated */
  uint64_t usual;    /* the value that a variable starts with */
  bool is_assigned;  /* since then */
  uint32_t epoch;    /* when it was last evaluated */
  uint32_t visit;    /* for walks */
  void *translation; /* the solver's */
};

enum { RECENT_FORMULAS = 1 << 14 };

/* Reckoned from measurements, on the slow side. */
#define SECONDS_PER_WORK 25e-9

/* Owns formulas. */
struct formulas {
  GHashTable *all;
  GPtrArray *blocks; /* that hold them, in the order of their making */
  GPtrArray *variables, *assigned;
  struct recent {
    guint hash;
    formula f;
  } recent[RECENT_FORMULAS]; /* quicker to ask than `all` */
  uint32_t epoch, visit;
  uint64_t work; /* formulas asked for and evaluated: a measure of time that repeats */
};

struct formulas *formulas_new(void);
void formulas_free(struct formulas *pool);

formula f_constant(struct formulas *pool, uint32_t width, uint64_t bits);
formula f_variable(struct formulas *pool, uint32_t width); /* a new one, with the value 0 */
formula f_binary(struct formulas *pool, enum formula_kind kind, formula left, formula right);
formula f_with(struct formulas *pool, enum formula_kind kind, formula left, uint64_t right);
formula f_convert(struct formulas *pool, enum formula_kind kind, formula operand, uint32_t width);
formula f_select(struct formulas *pool, formula test, formula if_true, formula if_false);
formula f_not(struct formulas *pool, formula operand);
formula f_extract(struct formulas *pool, formula operand, uint32_t shift, uint32_t width);

static inline formula f_truth(struct formulas *pool, bool truth) {
  return f_constant(pool, 1, truth);
}
static inline formula f_and(struct formulas *pool, formula left, formula right) {
  return f_binary(pool, F_AND, left, right);
}
static inline formula f_or(struct formulas *pool, formula left, formula right) {
  return f_binary(pool, F_OR, left, right);
}
static inline formula f_nonzero(struct formulas *pool, formula operand) {
  return f_not(pool, f_with(pool, F_EQUAL, operand, 0));
}
static inline formula f_resize(struct formulas *pool, formula operand, uint32_t width,
                               bool is_signed) {
  return f_convert(pool, is_signed ? F_EXTEND_SIGN : F_RESIZE, operand, width);
}
static inline bool f_is(formula f, uint64_t bits) {
  return f->kind == F_CONSTANT && f->number == bits;
}

void f_assign(struct formulas *pool, formula variable, uint64_t value);

/* Gives every variable its usual value again. */
void f_reset_variables(struct formulas *pool);

/* Returns the formula's value under the variables' present values. */
uint64_t f_evaluate(struct formulas *pool, formula f);

/* Keeps about `size` additions' worth of the formula, from the top, and puts a new variable for
   each part below. The result can have every value that the formula can. With `only_truths`,
   it keeps nothing of what is compared. */
formula f_abridge(struct formulas *pool, formula f, uint32_t size, bool only_truths);

/* Appends each variable and constant in the formulas once. */
void f_leaves(struct formulas *pool, const formula *roots, size_t count, GPtrArray *leaves);

static inline uint64_t mask_of(uint32_t width) {
  return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}
static inline uint64_t sign_of(uint32_t width) { return mask_of(width) ^ (mask_of(width) >> 1); }
static inline int64_t signed_value(uint64_t bits, uint32_t width) {
  return (int64_t)((bits ^ sign_of(width)) - sign_of(width));
}
static inline uint64_t mix(uint64_t hash, uint64_t more) {
  hash = (hash + more + 1) * UINT64_C(0x9E3779B97F4A7C15);
  return hash ^ hash >> 29;
}

#endif
