/* The meaning of each operator, for searches and proofs alike. Floats are compared and widened with
   integer operations, which the solver decides far sooner than its own floating-point ones. */
#include "assist/symbolic/operations.h"

#include <math.h>
#include <string.h>

static formula magnitude(struct formulas *pool, formula x) {
  return f_with(pool, F_AND, x, mask_of(x->width - 1));
}

static formula infinity(struct formulas *pool, uint32_t width) {
  return f_constant(pool, width, float_bits(INFINITY, width));
}

static formula is_nan(struct formulas *pool, formula x) {
  return f_binary(pool, F_LESS, infinity(pool, x->width), magnitude(pool, x));
}

static formula is_negative(struct formulas *pool, formula x) {
  return f_with(pool, F_LESS_SIGNED, x, 0);
}

static formula negated(struct formulas *pool, formula x) {
  return f_binary(pool, F_SUBTRACT, f_constant(pool, x->width, 0), x);
}

/* A signed integer that is ordered as the float is, with both zeros at 0. */
static formula rank(struct formulas *pool, formula x) {
  return f_select(pool, is_negative(pool, x), negated(pool, magnitude(pool, x)), x);
}

formula compare(struct formulas *pool, enum program_operator operation, struct operand left,
                struct operand right) {
  enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };
  static const uint8_t accepted[OPERATOR_OTHER] = {[OPERATOR_EQ] = EQUAL,
                                                   [OPERATOR_NE] = LESS | GREATER | UNORDERED,
                                                   [OPERATOR_LT] = LESS,
                                                   [OPERATOR_LE] = LESS | EQUAL,
                                                   [OPERATOR_GT] = GREATER,
                                                   [OPERATOR_GE] = GREATER | EQUAL,
                                                   [OPERATOR_ORDERED] = LESS | EQUAL | GREATER,
                                                   [OPERATOR_UNORDERED] = UNORDERED,
                                                   [OPERATOR_UNEQ] = UNORDERED | EQUAL,
                                                   [OPERATOR_LTGT] = LESS | GREATER,
                                                   [OPERATOR_UNLT] = UNORDERED | LESS,
                                                   [OPERATOR_UNLE] = UNORDERED | LESS | EQUAL,
                                                   [OPERATOR_UNGT] = UNORDERED | GREATER,
                                                   [OPERATOR_UNGE] = UNORDERED | GREATER | EQUAL};
  bool is_float = left.type->kind == TYPE_KIND_FLOAT;
  formula a = left.value, b = f_resize(pool, right.value, a->width, right.type->is_signed);
  formula unordered = is_float ? f_or(pool, is_nan(pool, a), is_nan(pool, b)) : NULL;
  if (is_float) {
    a = rank(pool, a);
    b = rank(pool, b);
  }
  unsigned wanted = accepted[operation] & (LESS | EQUAL | GREATER);
  bool is_inverted = (wanted & (wanted - 1)) != 0;
  wanted ^= is_inverted ? LESS | EQUAL | GREATER : 0;
  enum formula_kind less = is_float || left.type->is_signed ? F_LESS_SIGNED : F_LESS;
  formula truth;
  if (wanted == GREATER)
    truth = f_binary(pool, less, b, a);
  else
    truth = wanted ? f_binary(pool, wanted == LESS ? less : F_EQUAL, a, b) : f_truth(pool, false);
  truth = is_inverted ? f_not(pool, truth) : truth;
  if (!unordered)
    return truth;
  return accepted[operation] & UNORDERED ? f_or(pool, unordered, truth)
                                         : f_and(pool, f_not(pool, unordered), truth);
}

formula matches_case(struct formulas *pool, formula index, const struct program_jump *label) {
  uint64_t low = (uint64_t)label->low, span = (uint64_t)label->high - low;
  if (span == 0)
    return f_with(pool, F_EQUAL, index, low);
  return f_not(pool, f_binary(pool, F_LESS, f_constant(pool, index->width, span),
                              f_with(pool, F_SUBTRACT, index, low)));
}

formula literal_value(struct formulas *pool, const struct program *program, uint32_t expression) {
  const struct program_expression *e = &program->expressions[expression];
  uint32_t width = value_width(&program->types[e->type]);
  uint64_t bits = (uint64_t)e->value;
  return f_constant(pool, width,
                    e->kind == EXPRESSION_FLOAT ? float_bits(float_value(bits, 64), width) : bits);
}

/* From float to double. A subnormal's highest set bit becomes the hidden one. */
static formula widened(struct formulas *pool, formula x) {
  enum { DIGITS = 23, WIDE_DIGITS = 52, BIAS_GAIN = 1023 - 127 };
  formula size = magnitude(pool, x), wide = f_resize(pool, size, 64, false);
  formula result = wide;
  for (uint32_t top = 0; top <= DIGITS; top++) {
    formula moved = f_with(pool, F_ADD, f_with(pool, F_SHIFT_LEFT, wide, WIDE_DIGITS - top),
                           (uint64_t)(BIAS_GAIN - DIGITS + top) << WIDE_DIGITS);
    result = f_select(pool, f_with(pool, F_LESS, size, UINT64_C(1) << top), result, moved);
  }
  result = f_select(pool, f_binary(pool, F_LESS, size, infinity(pool, 32)), result,
                    f_or(pool, result, infinity(pool, 64)));
  formula sign = f_resize(pool, is_negative(pool, x), 64, false);
  return f_or(pool, result, f_with(pool, F_SHIFT_LEFT, sign, 63));
}

static struct outcome truncated(struct formulas *pool, struct operand x,
                                const struct program_type *result) {
  uint32_t width = value_width(result), from = x.value->width;
  double limit = ldexp(1, (int)width - result->is_signed);
  struct operand low = {f_constant(pool, from, float_bits(result->is_signed ? -limit : -1, from)),
                        x.type},
                 high = {f_constant(pool, from, float_bits(limit, from)), x.type};
  return (struct outcome){
      f_convert(pool, result->is_signed ? F_FLOAT_TO_SIGNED : F_FLOAT_TO_UNSIGNED, x.value, width),
      f_or(pool, compare(pool, result->is_signed ? OPERATOR_UNLT : OPERATOR_UNLE, x, low),
           compare(pool, OPERATOR_GE, x, high)),
      true};
}

static struct outcome exactly(formula value) { return (struct outcome){value, NULL, false}; }
static struct outcome rounded(formula value) { return (struct outcome){value, NULL, true}; }

static struct outcome operate_on_floats(struct formulas *pool, enum program_operator operation,
                                        uint32_t width, const struct operand *operands) {
  formula a = operands[0].value, b = operands[1].value;
  switch (operation) {
  case OPERATOR_CONVERT:
    if (a->width > width)
      return rounded(f_convert(pool, F_FLOAT_NARROW, a, width));
    return exactly(a->width < width ? widened(pool, a) : a);
  case OPERATOR_TO_FLOAT:
    return rounded(f_convert(
        pool, operands[0].type->is_signed ? F_FLOAT_OF_SIGNED : F_FLOAT_OF_UNSIGNED, a, width));
  case OPERATOR_NEGATE:
    return exactly(f_with(pool, F_XOR, a, sign_of(width)));
  case OPERATOR_ABS:
    return exactly(magnitude(pool, a));
  case OPERATOR_ADD:
    return rounded(f_binary(pool, F_FLOAT_ADD, a, b));
  case OPERATOR_SUBTRACT:
    return rounded(f_binary(pool, F_FLOAT_SUBTRACT, a, b));
  case OPERATOR_MULTIPLY:
    return rounded(f_binary(pool, F_FLOAT_MULTIPLY, a, b));
  case OPERATOR_DIVIDE_FLOAT:
    return rounded(f_binary(pool, F_FLOAT_DIVIDE, a, b));
  default:
    return exactly(NULL);
  }
}

static formula exponent_of(struct formulas *pool, formula x) {
  return f_with(pool, F_SHIFT_RIGHT, magnitude(pool, x),
                x->width == 32 ? FLT_MANT_DIG - 1 : DBL_MANT_DIG - 1);
}

/* When `large` is finite and over 8 times the size of `small`, their sum has its sign, and an
   exponent within 1 of its own. */
static formula bounded_sum(struct formulas *pool, formula large, formula small, formula any) {
  enum { MARGIN = 4 };
  formula exponent = exponent_of(pool, large),
          top = exponent_of(pool, infinity(pool, large->width));
  formula dwarfs = f_and(
      pool, f_binary(pool, F_LESS, f_with(pool, F_ADD, exponent_of(pool, small), MARGIN), exponent),
      f_binary(pool, F_LESS, f_with(pool, F_ADD, exponent, 1), top));
  formula is_near = f_and(
      pool, f_not(pool, is_negative(pool, f_binary(pool, F_XOR, any, large))),
      f_with(pool, F_LESS,
             f_with(pool, F_ADD, f_binary(pool, F_SUBTRACT, exponent_of(pool, any), exponent), 1),
             3));
  return f_select(pool, f_and(pool, dwarfs, f_not(pool, is_near)), large, any);
}

formula bound_rounded(struct formulas *pool, enum program_operator operation,
                      const struct operand *operands, formula any) {
  formula a = operands[0].value, b = operands[1].value;
  if (operands[0].type->kind != TYPE_KIND_FLOAT)
    return any;
  if (operation == OPERATOR_TO_INTEGER) {
    formula one = f_constant(pool, a->width, float_bits(1, a->width));
    formula is_fraction =
        f_binary(pool, F_LESS, magnitude(pool, a), f_with(pool, F_SUBTRACT, one, 1));
    return f_select(pool, is_fraction, f_constant(pool, any->width, 0), any);
  }
  if (operation == OPERATOR_SUBTRACT)
    b = f_with(pool, F_XOR, b, sign_of(b->width));
  else if (operation != OPERATOR_ADD)
    return any;
  if (a->kind == F_CONSTANT)
    return bounded_sum(pool, a, b, any);
  return b->kind == F_CONSTANT ? bounded_sum(pool, b, a, any) : any;
}

static struct outcome shifted(struct formulas *pool, enum program_operator operation, formula a,
                              formula count, bool is_signed) {
  formula too_far = f_not(pool, f_with(pool, F_LESS, f_resize(pool, count, 64, false), a->width));
  count = f_resize(pool, count, a->width, false);
  if (operation == OPERATOR_SHIFT_LEFT)
    return (struct outcome){f_binary(pool, F_SHIFT_LEFT, a, count), too_far, false};
  if (operation == OPERATOR_SHIFT_RIGHT)
    return (struct outcome){
        f_binary(pool, is_signed ? F_SHIFT_RIGHT_SIGNED : F_SHIFT_RIGHT, a, count), too_far, false};
  formula rest = f_binary(pool, F_SUBTRACT, f_constant(pool, a->width, a->width), count);
  bool is_left = operation == OPERATOR_ROTATE_LEFT;
  return (struct outcome){f_or(pool, f_binary(pool, F_SHIFT_LEFT, a, is_left ? count : rest),
                               f_binary(pool, F_SHIFT_RIGHT, a, is_left ? rest : count)),
                          too_far, false};
}

static struct outcome divided(struct formulas *pool, enum formula_kind kind, formula a, formula b,
                              bool is_signed) {
  formula undefined = f_with(pool, F_EQUAL, b, 0);
  if (is_signed)
    undefined = f_or(pool, undefined,
                     f_and(pool, f_with(pool, F_EQUAL, a, sign_of(a->width)),
                           f_with(pool, F_EQUAL, b, UINT64_MAX)));
  return (struct outcome){f_binary(pool, kind + is_signed, a, b), undefined, false};
}

/* How many bits a signed value needs at most. Most sums and products of narrow types cannot
   overflow, and saying so spares the solver. */
static uint32_t significant_bits(formula x) {
  enum { DEEPEST = 12 };
  if (x->kind == F_CONSTANT) {
    int64_t value = signed_value(x->number, x->width);
    return g_bit_storage((gulong)(value < 0 ? ~value : value)) + 1;
  }
  if (x->kind == F_RESIZE || x->kind == F_EXTEND_SIGN)
    return MIN(x->width, x->operands[0]->width + (x->kind == F_RESIZE));
  if (x->depth > DEEPEST || (x->kind != F_ADD && x->kind != F_SUBTRACT && x->kind != F_MULTIPLY))
    return x->width;
  uint32_t left = significant_bits(x->operands[0]), right = significant_bits(x->operands[1]);
  return MIN(x->width, x->kind == F_MULTIPLY ? left + right : MAX(left, right) + 1);
}

static struct outcome wrapped(struct formulas *pool, enum formula_kind kind, formula a, formula b,
                              bool may_overflow) {
  formula value = f_binary(pool, kind, a, b);
  if (!may_overflow)
    return exactly(value);
  uint32_t left = significant_bits(a), right = significant_bits(b);
  if ((kind == F_MULTIPLY ? left + right : MAX(left, right) + 1) <= a->width)
    return exactly(value);
  if (kind == F_MULTIPLY)
    return (struct outcome){value, f_binary(pool, F_PRODUCT_OVERFLOWS, a, b), false};
  formula signs_differ = f_binary(pool, F_XOR, a, b);
  formula overflows = f_and(pool, f_binary(pool, F_XOR, a, value),
                            kind == F_ADD ? f_not(pool, signs_differ) : signs_differ);
  return (struct outcome){value, is_negative(pool, overflows), false};
}

struct outcome operate_checked(struct formulas *pool, const char *name,
                               const struct program_type *result, const struct operand *operands) {
  if (!is_modelled(result) || !is_modelled(operands[0].type) || !is_modelled(operands[1].type))
    return exactly(NULL);
  enum formula_kind kind = *name == 'A' ? F_ADD : *name == 'S' ? F_SUBTRACT : F_MULTIPLY;
  formula a = f_resize(pool, operands[0].value, 64, operands[0].type->is_signed);
  formula b = f_resize(pool, operands[1].value, 64, operands[1].type->is_signed);
  struct outcome wide = wrapped(pool, kind, a, b, true);
  formula value = f_resize(pool, wide.value, value_width(result), false);
  formula is_wrong = f_not(
      pool, f_binary(pool, F_EQUAL, wide.value, f_resize(pool, value, 64, result->is_signed)));
  if (!result->is_signed)
    is_wrong = f_or(pool, is_wrong, is_negative(pool, wide.value));
  return (struct outcome){value, wide.undefined ? f_or(pool, is_wrong, wide.undefined) : is_wrong,
                          false};
}

static struct outcome operate_on_integers(struct formulas *pool, enum program_operator operation,
                                          const struct program_type *result, bool may_overflow,
                                          const struct operand *operands) {
  uint32_t width = value_width(result);
  formula a = f_resize(pool, operands[0].value, width, operands[0].type->is_signed);
  formula b =
      operands[1].value ? f_resize(pool, operands[1].value, width, operands[1].type->is_signed) : a;
  switch (operation) {
  case OPERATOR_CONVERT:
    /* Whether a pointer is extended with its sign depends on the target. */
    return operands[0].type->kind == TYPE_KIND_POINTER && width > operands[0].value->width
               ? rounded(a)
               : exactly(a);
  case OPERATOR_NEGATE:
    return wrapped(pool, F_SUBTRACT, f_constant(pool, width, 0), a, may_overflow);
  case OPERATOR_COMPLEMENT:
    return exactly(f_not(pool, a));
  case OPERATOR_ABS:
  case OPERATOR_ABS_UNSIGNED:
    return (struct outcome){f_select(pool, is_negative(pool, a), negated(pool, a), a),
                            may_overflow ? f_with(pool, F_EQUAL, a, sign_of(width)) : NULL, false};
  case OPERATOR_ADD:
    return wrapped(pool, F_ADD, a, b, may_overflow);
  case OPERATOR_SUBTRACT:
  case OPERATOR_POINTER_SUBTRACT:
    return wrapped(pool, F_SUBTRACT, a, b, may_overflow && operation == OPERATOR_SUBTRACT);
  case OPERATOR_MULTIPLY:
    return wrapped(pool, F_MULTIPLY, a, b, may_overflow);
  case OPERATOR_DIVIDE:
  case OPERATOR_DIVIDE_EXACT:
    return divided(pool, F_DIVIDE, a, b, result->is_signed);
  case OPERATOR_REMAINDER:
    return divided(pool, F_REMAINDER, a, b, result->is_signed);
  case OPERATOR_POINTER_ADD:
    return exactly(f_binary(pool, F_OFFSET, a, b));
  case OPERATOR_AND:
  case OPERATOR_OR:
  case OPERATOR_XOR:
    return exactly(f_binary(pool, F_AND + (operation - OPERATOR_AND), a, b));
  case OPERATOR_SHIFT_LEFT:
  case OPERATOR_SHIFT_RIGHT:
  case OPERATOR_ROTATE_LEFT:
  case OPERATOR_ROTATE_RIGHT:
    return shifted(pool, operation, a, operands[1].value ? operands[1].value : b,
                   result->is_signed);
  case OPERATOR_MIN:
  case OPERATOR_MAX:
    return exactly(f_select(pool,
                            compare(pool, operation == OPERATOR_MIN ? OPERATOR_LT : OPERATOR_GT,
                                    operands[0], operands[1]),
                            a, b));
  default:
    return exactly(NULL);
  }
}

struct outcome operate(struct formulas *pool, const struct program *program,
                       enum program_operator operation, const struct program_type *result,
                       const struct operand *operands) {
  uint32_t width = value_width(result);
  if (operation == OPERATOR_OTHER || !is_scalar(result) || !is_scalar(operands[0].type))
    return exactly(NULL);
  if (operation == OPERATOR_COPY)
    return exactly(f_resize(pool, operands[0].value, width, operands[0].type->is_signed));
  if (operation == OPERATOR_SELECT)
    return exactly(
        f_select(pool, f_nonzero(pool, operands[0].value), operands[1].value, operands[2].value));
  if (operation >= OPERATOR_EQ)
    return exactly(
        f_resize(pool, compare(pool, operation, operands[0], operands[1]), width, false));
  if (operation == OPERATOR_TO_INTEGER)
    return truncated(pool, operands[0], result);
  if (result->kind == TYPE_KIND_FLOAT)
    return operate_on_floats(pool, operation, width, operands);
  return operate_on_integers(pool, operation, result,
                             result->is_signed && !program->target->overflow_wraps, operands);
}

static bool is_one_of(const char *name, const char *stem) {
  if (!g_str_has_prefix(name, stem))
    return false;
  const char *const suffixes[] = {"", "f", "l", "ll", "16", "32", "64", NULL};
  return g_strv_contains(suffixes, name + strlen(stem));
}

static struct outcome count_bits(struct formulas *pool, const char *name, formula x,
                                 uint32_t width) {
  bool is_leading = is_one_of(name, "clz"), is_total = is_one_of(name, "popcount");
  formula count = f_constant(pool, width, 0);
  for (uint32_t b = 0; b < x->width; b++) {
    formula bit = f_extract(pool, x, is_leading ? b : x->width - 1 - b, 1);
    count = is_total ? f_binary(pool, F_ADD, count, f_resize(pool, bit, width, false))
                     : f_select(pool, bit, f_constant(pool, width, x->width - 1 - b), count);
  }
  return (struct outcome){count, is_total ? NULL : f_with(pool, F_EQUAL, x, 0), false};
}

static formula swap_bytes(struct formulas *pool, formula x) {
  formula swapped = f_constant(pool, x->width, 0);
  for (uint32_t shift = 0; shift < x->width; shift += 8)
    swapped = f_or(pool, f_with(pool, F_SHIFT_LEFT, swapped, 8),
                   f_resize(pool, f_extract(pool, x, shift, 8), x->width, false));
  return swapped;
}

struct outcome operate_built_in(struct formulas *pool, const struct program *program,
                                const char *name, const struct program_type *result,
                                const struct operand *operands, uint32_t count) {
  if (count == 0 || !is_scalar(result) || !is_scalar(operands[0].type))
    return exactly(NULL);
  formula x = operands[0].value;
  uint32_t width = value_width(result);
  bool is_alike = result->kind == operands[0].type->kind && width == x->width;
  if (is_alike && (g_str_has_prefix(name, "expect") || strcmp(name, "assume_aligned") == 0))
    return exactly(x);
  if (is_alike && (is_one_of(name, "fabs") || strcmp(name + strspn(name, "l"), "abs") == 0))
    return operate(pool, program, OPERATOR_ABS, result, operands);
  if (is_one_of(name, "bswap") && is_modelled(result) && x->width >= width)
    return exactly(swap_bytes(pool, f_resize(pool, x, width, false)));
  if (is_one_of(name, "clz") || is_one_of(name, "ctz") || is_one_of(name, "popcount"))
    return count_bits(pool, name, x, width);
  if (is_one_of(name, "isnan") && operands[0].type->kind == TYPE_KIND_FLOAT)
    return rounded(f_resize(pool, is_nan(pool, x), width, false));
  return exactly(NULL);
}
