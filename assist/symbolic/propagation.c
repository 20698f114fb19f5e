/* A local search. Each step is only a guess, which may be off where a value cannot be had exactly;
   evaluating the formulas decides. Guesses lie near a bound or near zero, so loops stay short. */
#include "assist/symbolic/propagation.h"

#include <math.h>

enum { ATTEMPTS = 6, STEPS = 4, MOST_PUSHES = 120, DEEPEST_MASK = 6 };

struct propagation {
  struct formulas *pool;
  GRand *random;
  uint32_t visit;  /* that the changeable variables are marked with */
  int pushes_left; /* in this attempt */
  int attempt;
};

static uint32_t below(const struct propagation *p, int limit) {
  return (uint32_t)g_rand_int_range(p->random, 0, limit);
}

/* Returns the bits that can be set. */
static uint64_t possible_bits(formula f, int depth) {
  uint64_t all = mask_of(f->width);
  if (f->kind == F_CONSTANT)
    return f->number;
  if (f->kind == F_VARIABLE || depth == DEEPEST_MASK)
    return all;
  uint64_t left = possible_bits(f->operands[f->kind == F_SELECT], depth + 1);
  if (f->kind == F_RESIZE)
    return left & all;
  formula second = f->operands[f->kind == F_SELECT ? 2 : 1];
  uint64_t right = second ? possible_bits(second, depth + 1) : all;
  bool is_fixed_shift = second && second->kind == F_CONSTANT && right < f->width;
  if (f->kind == F_AND)
    return left & right;
  if (f->kind == F_OR || f->kind == F_XOR || f->kind == F_SELECT ||
      (f->kind == F_ADD && (left & right) == 0))
    return left | right;
  if (f->kind == F_SHIFT_LEFT && is_fixed_shift)
    return left << right & all;
  return f->kind == F_SHIFT_RIGHT && is_fixed_shift ? left >> right : all;
}

static bool push(struct propagation *p, formula f, uint64_t wanted);

static uint64_t step_size(const struct propagation *p) {
  return p->attempt == 0 ? 0 : (uint64_t)below(p, 1 << below(p, 1 + 2 * p->attempt));
}

/* Returns a value for one side of a comparison, given the other. */
static uint64_t side_of_comparison(struct propagation *p, formula f, int side, bool wanted) {
  uint64_t other = f_evaluate(p->pool, f->operands[!side]);
  if (f->kind == F_EQUAL && wanted)
    return other;
  if (f->kind == F_EQUAL) {
    uint64_t bits = possible_bits(f->operands[side], 0);
    for (uint32_t skips = p->attempt ? below(p, 4) : 0; skips > 0 && (bits & (bits - 1)); skips--)
      bits &= bits - 1;
    return bits & 1 && p->attempt % 2 ? other + 1 + step_size(p) : other ^ (bits & -bits);
  }
  uint64_t step = step_size(p) + wanted;
  if (wanted == side) {
    uint64_t bits = possible_bits(f->operands[side], 0), unit = MAX(bits & -bits, 1);
    return (other + step + unit - 1) & -unit;
  }
  int64_t bound = f->kind == F_LESS ? (int64_t)MIN(other, INT64_MAX)
                                    : signed_value(other, f->operands[0]->width);
  bool prefers_small = bound > 64 ? p->attempt % 3 != 2 : bound > 0 && (uint64_t)bound < step;
  return prefers_small ? (step - wanted) % (uint64_t)bound : other - step;
}

/* Rounds either way: the wanted product may be only a bound. */
static uint64_t factor_of(struct propagation *p, uint64_t product, uint64_t other, uint32_t width) {
  int64_t x = signed_value(product, width), y = signed_value(other, width);
  if (y == 0 || y == -1)
    return -product;
  return (uint64_t)(x / y) + (x % y != 0 && below(p, 2));
}

static bool side_of_float_operation(formula f, int side, uint64_t other_bits, uint64_t *value) {
  double wanted = float_value(*value, f->width), other = float_value(other_bits, f->width), x;
  if (f->kind == F_FLOAT_ADD)
    x = wanted - other;
  else if (f->kind == F_FLOAT_SUBTRACT)
    x = side ? other - wanted : other + wanted;
  else if (f->kind == F_FLOAT_MULTIPLY)
    x = other != 0 ? wanted / other : 1;
  else
    x = side ? other / wanted : other * wanted;
  *value = float_bits(x, f->width);
  return isfinite(x);
}

/* An integer is rounded away from the value that it gives now, so that a bound is passed. */
static bool push_conversion(struct propagation *p, formula f, uint64_t wanted) {
  formula from = f->operands[0];
  if (f->kind == F_FLOAT_TO_SIGNED || f->kind == F_FLOAT_TO_UNSIGNED) {
    double whole =
        f->kind == F_FLOAT_TO_SIGNED ? (double)signed_value(wanted, f->width) : (double)wanted;
    return push(p, from, float_bits(whole + copysign(0.25, whole), from->width));
  }
  double x = float_value(wanted, f->width);
  if (f->kind == F_FLOAT_NARROW)
    return push(p, from, float_bits(x, from->width));
  x = x > float_value(f_evaluate(p->pool, f), f->width) ? ceil(x) : floor(x);
  return fabs(x) < 0x1p63 && push(p, from, (uint64_t)(int64_t)x);
}

/* Returns false if this side has no inverse here. */
static bool side_of_operation(struct propagation *p, formula f, int side, uint64_t *value) {
  uint64_t wanted = *value, old = f_evaluate(p->pool, f->operands[side]);
  uint64_t other = f_evaluate(p->pool, f->operands[!side]), count = other % 64;
  if (f->kind >= F_EQUAL && f->kind <= F_LESS_SIGNED)
    *value = side_of_comparison(p, f, side, wanted);
  else if (f->kind == F_ADD || f->kind == F_OFFSET)
    *value = wanted - other;
  else if (f->kind == F_SUBTRACT)
    *value = side ? other - wanted : other + wanted;
  else if (f->kind == F_XOR)
    *value = wanted ^ other;
  else if (f->kind == F_MULTIPLY)
    *value = other ? factor_of(p, wanted, other, f->width) : 1;
  else if (f->kind == F_PRODUCT_OVERFLOWS)
    *value = wanted ? mask_of(f->operands[0]->width - 1) : 1 + step_size(p);
  else if (f->kind >= F_FLOAT_ADD)
    return side_of_float_operation(f, side, other, value);
  else if (side == 1) /* a divisor or a shift's count */
    *value = f->kind < F_AND ? 1 + step_size(p) : below(p, (int)f->width);
  else if (f->kind == F_DIVIDE || f->kind == F_DIVIDE_SIGNED)
    *value = wanted * other;
  else if (f->kind == F_REMAINDER || f->kind == F_REMAINDER_SIGNED)
    *value = old - f_evaluate(p->pool, f) + wanted;
  else if (f->kind == F_SHIFT_LEFT)
    *value = (wanted >> count) + ((wanted & mask_of((uint32_t)count)) && below(p, 2));
  else
    *value = wanted << count | (old & mask_of((uint32_t)count));
  return true;
}

/* An OR is an AND of the complements. What one side cannot give, the other has to. */
static bool push_bits(struct propagation *p, formula f, uint64_t wanted) {
  uint64_t flip = f->kind == F_OR ? mask_of(f->width) : 0, ones = wanted ^ flip;
  int first = f->operands[1]->kind != F_CONSTANT && below(p, 2);
  bool has_changed = false;
  for (int turn = 0; turn < 2; turn++) {
    formula side = f->operands[first ^ turn];
    uint64_t old = f_evaluate(p->pool, side) ^ flip;
    uint64_t other = f_evaluate(p->pool, f->operands[!(first ^ turn)]) ^ flip;
    uint64_t value = ((ones | (old & ~other)) ^ flip) & possible_bits(side, 0);
    has_changed |= push(p, side, value);
  }
  return has_changed;
}

static bool push_choice(struct propagation *p, formula f, uint64_t wanted) {
  bool test = f_evaluate(p->pool, f->operands[0]);
  formula taken = f->operands[test ? 1 : 2], other = f->operands[test ? 2 : 1];
  bool leaves = f_is(other, wanted) || taken->kind == F_CONSTANT ||
                (other->kind != F_CONSTANT && below(p, 2));
  if (!leaves)
    return push(p, taken, wanted);
  bool has_changed = push(p, f->operands[0], !test);
  return push(p, other, wanted) || has_changed;
}

/* `rest * base + digit`, as in a number that is read from text. */
static bool push_digit(struct propagation *p, formula product, formula digit, uint64_t wanted) {
  int rest = product->operands[1]->depth > product->operands[0]->depth;
  uint64_t base = f_evaluate(p->pool, product->operands[!rest]);
  if (base < 2)
    return false;
  p->pushes_left += 4;
  bool has_changed = push(p, digit, wanted % base);
  return push(p, product->operands[rest], wanted / base) || has_changed;
}

static bool push_digits(struct propagation *p, formula sum, uint64_t wanted) {
  for (int o = 0; o < 2; o++)
    if (sum->operands[o]->kind == F_MULTIPLY && sum->operands[!o]->kind != F_CONSTANT &&
        push_digit(p, sum->operands[o], sum->operands[!o], wanted))
      return true;
  return false;
}

/* Returns whether it changed a variable. */
static bool push(struct propagation *p, formula f, uint64_t wanted) {
  wanted &= mask_of(f->width);
  p->pool->work += 4;
  if (f->kind == F_CONSTANT || f_evaluate(p->pool, f) == wanted || p->pushes_left-- <= 0)
    return false;
  if (f->kind == F_VARIABLE) {
    if (f->visit == p->visit)
      f_assign(p->pool, f, wanted);
    return f->visit == p->visit;
  }
  formula first = f->operands[0];
  if (f->kind == F_SELECT)
    return push_choice(p, f, wanted);
  if (f->kind == F_RESIZE || f->kind == F_EXTEND_SIGN) {
    bool keeps_rest = first->width > f->width && (first->kind != F_ADD || below(p, 2));
    return push(p, first,
                keeps_rest ? (f_evaluate(p->pool, first) & ~mask_of(f->width)) | wanted : wanted);
  }
  if (f->kind >= F_FLOAT_NARROW)
    return push_conversion(p, f, wanted);
  if (f->kind == F_AND || f->kind == F_OR)
    return push_bits(p, f, wanted);
  if (f->kind == F_ADD && (possible_bits(first, 0) & possible_bits(f->operands[1], 0)) == 0 &&
      f->operands[1]->kind != F_CONSTANT) {
    bool has_changed = push(p, first, wanted & possible_bits(first, 0));
    return push(p, f->operands[1], wanted & possible_bits(f->operands[1], 0)) || has_changed;
  }
  if (f->kind == F_ADD && p->attempt % 2 == 1 && push_digits(p, f, wanted))
    return true;
  int side = (int)below(p, 2);
  for (int turn = 0; turn < 2; turn++, side = !side) {
    uint64_t value = wanted;
    if (f->operands[side]->kind != F_CONSTANT && side_of_operation(p, f, side, &value) &&
        push(p, f->operands[side], value))
      return true;
  }
  return false;
}

static formula first_broken(struct formulas *pool, const GPtrArray *formulas) {
  for (guint f = 0; f < formulas->len; f++)
    if (!f_evaluate(pool, formulas->pdata[f]))
      return formulas->pdata[f];
  return NULL;
}

bool propagate(struct formulas *pool, GRand *random, const GPtrArray *formulas,
               const GPtrArray *leaves) {
  struct propagation p = {pool, random, ++pool->visit, 0, 0};
  g_autofree uint64_t *before = g_new(uint64_t, leaves->len);
  for (guint l = 0; l < leaves->len; l++) {
    formula leaf = leaves->pdata[l];
    leaf->visit = p.visit;
    before[l] = leaf->value;
  }
  for (; p.attempt < ATTEMPTS; p.attempt++) {
    p.pushes_left = MOST_PUSHES;
    formula broken = first_broken(pool, formulas);
    for (int step = 0; broken && step < STEPS + p.attempt && push(&p, broken, true); step++)
      broken = first_broken(pool, formulas);
    if (!broken)
      return true;
    for (guint l = 0; l < leaves->len; l++, pool->work++)
      if (((formula)leaves->pdata[l])->value != before[l])
        f_assign(pool, leaves->pdata[l], before[l]);
  }
  return false;
}
