/* Builds, simplifies and evaluates formulas. */
#include "assist/symbolic/formula.h"

#include <math.h>
#include <string.h>

static guint hash_formula(gconstpointer key) {
  const struct formula *f = key;
  uint64_t hash = mix(f->number, f->kind * 128U + f->width);
  for (int o = 0; o < 3 && f->operands[o]; o++)
    hash = mix(hash, (uintptr_t)f->operands[o]);
  return (guint)hash;
}

static gboolean are_equal(gconstpointer left, gconstpointer right) {
  const struct formula *a = left, *b = right;
  return a->kind == b->kind && a->width == b->width && a->number == b->number &&
         memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

struct formulas *formulas_new(void) {
  struct formulas *pool = g_new0(struct formulas, 1);
  pool->all = g_hash_table_new(hash_formula, are_equal);
  pool->blocks = g_ptr_array_new_with_free_func(g_free);
  pool->variables = g_ptr_array_new();
  pool->assigned = g_ptr_array_new();
  pool->epoch = 1;
  return pool;
}

void formulas_free(struct formulas *pool) {
  g_hash_table_unref(pool->all);
  g_ptr_array_unref(pool->blocks);
  g_ptr_array_unref(pool->variables);
  g_ptr_array_unref(pool->assigned);
  g_free(pool);
}

/* A double has more than twice a float's digits, so rounding twice does no harm here. */
static uint64_t compute_float(enum formula_kind kind, uint32_t from, uint32_t to, uint64_t a,
                              uint64_t b) {
  double x = float_value(a, from), y = float_value(b, from);
  int64_t whole = signed_value(a, from);
  switch (kind) {
  case F_FLOAT_ADD:
    return float_bits(x + y, to);
  case F_FLOAT_SUBTRACT:
    return float_bits(x - y, to);
  case F_FLOAT_MULTIPLY:
    return float_bits(x * y, to);
  case F_FLOAT_DIVIDE:
    return float_bits(x / y, to);
  case F_FLOAT_OF_SIGNED:
    return float_bits(to == 32 ? (float)whole : (double)whole, to);
  case F_FLOAT_OF_UNSIGNED:
    return float_bits(to == 32 ? (float)a : (double)a, to);
  case F_FLOAT_TO_SIGNED:
    return x >= -0x1p63 && x < 0x1p63 ? (uint64_t)(int64_t)x : 0;
  case F_FLOAT_TO_UNSIGNED:
    return x > -1 && x < 0x1p64 ? (uint64_t)x : 0;
  default:
    return float_bits(x, to);
  }
}

static uint64_t divide_signed(int64_t x, int64_t y) {
  if (y == 0)
    return x < 0 ? 1 : UINT64_MAX;
  return y == -1 ? -(uint64_t)x : (uint64_t)(x / y);
}

static uint64_t compute(enum formula_kind kind, uint32_t width, uint32_t to, uint64_t a,
                        uint64_t b) {
  int64_t x = signed_value(a, width), y = signed_value(b, width), product;
  switch (kind) {
  case F_ADD:
  case F_OFFSET:
    return a + b;
  case F_SUBTRACT:
    return a - b;
  case F_MULTIPLY:
    return a * b;
  case F_DIVIDE:
    return b ? a / b : UINT64_MAX;
  case F_DIVIDE_SIGNED:
    return divide_signed(x, y);
  case F_REMAINDER:
    return b ? a % b : a;
  case F_REMAINDER_SIGNED:
    return a - divide_signed(x, y) * b;
  case F_AND:
    return a & b;
  case F_OR:
    return a | b;
  case F_XOR:
    return a ^ b;
  case F_SHIFT_LEFT:
    return b < width ? a << b : 0;
  case F_SHIFT_RIGHT:
    return b < width ? a >> b : 0;
  case F_SHIFT_RIGHT_SIGNED:
    return (uint64_t)(x >> MIN(b, 63));
  case F_EQUAL:
    return a == b;
  case F_LESS:
    return a < b;
  case F_LESS_SIGNED:
    return x < y;
  case F_PRODUCT_OVERFLOWS:
    return __builtin_mul_overflow(x, y, &product) ||
           product != signed_value((uint64_t)product & mask_of(width), width);
  case F_RESIZE:
    return a;
  case F_EXTEND_SIGN:
    return (uint64_t)x;
  default:
    return compute_float(kind, width, to, a, b);
  }
}

uint64_t f_evaluate(struct formulas *pool, formula f) {
  if (f->kind <= F_VARIABLE || f->epoch == pool->epoch)
    return f->value;
  pool->work++;
  uint64_t first = f_evaluate(pool, f->operands[0]);
  if (f->kind == F_SELECT)
    f->value = f_evaluate(pool, f->operands[first ? 1 : 2]);
  else
    f->value = compute(f->kind, f->operands[0]->width, f->width, first,
                       f->operands[1] ? f_evaluate(pool, f->operands[1]) : 0) &
               mask_of(f->width);
  f->epoch = pool->epoch;
  return f->value;
}

void f_assign(struct formulas *pool, formula variable, uint64_t value) {
  variable->value = value & mask_of(variable->width);
  if (!variable->is_assigned)
    g_ptr_array_add(pool->assigned, variable);
  variable->is_assigned = true;
  pool->epoch++;
}

void f_reset_variables(struct formulas *pool) {
  for (guint v = 0; v < pool->assigned->len; v++, pool->work++) {
    formula variable = pool->assigned->pdata[v];
    variable->value = variable->usual;
    variable->is_assigned = false;
  }
  g_ptr_array_set_size(pool->assigned, 0);
  pool->epoch++;
}

static formula add(struct formulas *pool, const struct formula *wanted) {
  enum { BLOCK = 1024 };
  guint index = g_hash_table_size(pool->all) % BLOCK;
  if (index == 0)
    g_ptr_array_add(pool->blocks, g_new(struct formula, BLOCK));
  formula f = (formula)pool->blocks->pdata[pool->blocks->len - 1] + index;
  *f = *wanted;
  g_hash_table_add(pool->all, f);
  pool->work += 12;
  return f;
}

static inline formula find_or_add(struct formulas *pool, const struct formula *wanted) {
  guint hash = hash_formula(wanted);
  struct recent *recent = &pool->recent[hash % RECENT_FORMULAS];
  pool->work++;
  if (recent->hash == hash && recent->f && are_equal(recent->f, wanted))
    return recent->f;
  formula known = g_hash_table_lookup(pool->all, wanted);
  *recent = (struct recent){hash, known ? known : add(pool, wanted)};
  return recent->f;
}

static formula intern(struct formulas *pool, struct formula wanted) {
  for (int o = 0; o < 3 && wanted.operands[o]; o++)
    wanted.depth = MAX(wanted.depth, wanted.operands[o]->depth + 1);
  bool is_constant = wanted.depth == 1 && wanted.operands[0]->kind == F_CONSTANT &&
                     (!wanted.operands[1] || wanted.operands[1]->kind == F_CONSTANT);
  return is_constant ? f_constant(pool, wanted.width, f_evaluate(pool, &wanted))
                     : find_or_add(pool, &wanted);
}

formula f_constant(struct formulas *pool, uint32_t width, uint64_t bits) {
  bits &= mask_of(width);
  return find_or_add(pool, &(struct formula){F_CONSTANT, width, .number = bits, .value = bits});
}

formula f_variable(struct formulas *pool, uint32_t width) {
  formula f = intern(pool, (struct formula){F_VARIABLE, width, .number = pool->variables->len});
  g_ptr_array_add(pool->variables, f);
  return f;
}

static bool commutes(enum formula_kind kind) {
  return kind == F_ADD || kind == F_MULTIPLY || kind == F_EQUAL || (kind >= F_AND && kind <= F_XOR);
}

static formula simplify_equality(struct formulas *pool, formula left, uint64_t right) {
  formula inner = left->operands[0];
  if (left->width == 1)
    return right ? left : f_not(pool, left);
  if (left->kind == F_RESIZE && inner->width < left->width)
    return right > mask_of(inner->width) ? f_truth(pool, false)
                                         : f_with(pool, F_EQUAL, inner, right);
  if (left->kind == F_SELECT && left->operands[1]->kind == F_CONSTANT &&
      left->operands[2]->kind == F_CONSTANT)
    return f_select(pool, inner, f_truth(pool, f_is(left->operands[1], right)),
                    f_truth(pool, f_is(left->operands[2], right)));
  return NULL;
}

/* Returns NULL if nothing is simpler. */
static formula simplify(struct formulas *pool, enum formula_kind kind, formula left,
                        formula right) {
  bool is_zero = f_is(right, 0), is_full = f_is(right, mask_of(right->width));
  bool is_sum = kind == F_ADD || kind == F_OFFSET;
  if (kind == F_EQUAL)
    return simplify_equality(pool, left, right->number);
  if (kind == F_SUBTRACT)
    return f_with(pool, F_ADD, left, -right->number);
  if (is_zero && (is_sum || (kind >= F_OR && kind <= F_SHIFT_RIGHT_SIGNED)))
    return left;
  if ((is_full && kind == F_AND) || (f_is(right, 1) && kind == F_MULTIPLY))
    return left;
  if ((is_zero && (kind == F_AND || kind == F_MULTIPLY)) || (is_full && kind == F_OR))
    return right;
  if ((is_sum || kind == F_XOR) && left->kind == kind && left->operands[1]->kind == F_CONSTANT)
    return f_binary(pool, kind, left->operands[0], f_binary(pool, kind, left->operands[1], right));
  return NULL;
}

formula f_binary(struct formulas *pool, enum formula_kind kind, formula left, formula right) {
  g_assert(left->width == right->width);
  if (left->kind == F_CONSTANT && right->kind != F_CONSTANT && commutes(kind))
    return f_binary(pool, kind, right, left);
  if (left->kind == F_CONSTANT && right->kind == F_CONSTANT)
    return f_constant(pool, kind >= F_EQUAL ? 1 : left->width,
                      compute(kind, left->width, left->width, left->number, right->number));
  if (left == right && (kind == F_AND || kind == F_OR))
    return left;
  if (left == right && kind >= F_EQUAL && kind <= F_LESS_SIGNED)
    return f_truth(pool, kind == F_EQUAL);
  formula simpler = left->kind != F_CONSTANT && right->kind == F_CONSTANT
                        ? simplify(pool, kind, left, right)
                        : NULL;
  return simpler ? simpler
                 : intern(pool, (struct formula){kind, kind >= F_EQUAL ? 1 : left->width,
                                                 .operands = {left, right}});
}

formula f_with(struct formulas *pool, enum formula_kind kind, formula left, uint64_t right) {
  if (right == 0 && (kind == F_ADD || kind == F_OFFSET))
    return left;
  return f_binary(pool, kind, left, f_constant(pool, left->width, right));
}

formula f_not(struct formulas *pool, formula operand) {
  return f_with(pool, F_XOR, operand, UINT64_MAX);
}

formula f_convert(struct formulas *pool, enum formula_kind kind, formula operand, uint32_t width) {
  if (kind <= F_EXTEND_SIGN && width == operand->width)
    return operand;
  if (operand->kind == F_CONSTANT)
    return f_constant(pool, width, compute(kind, operand->width, width, operand->number, 0));
  if (kind <= F_EXTEND_SIGN && width < operand->width) {
    if (operand->kind == F_RESIZE || operand->kind == F_EXTEND_SIGN)
      return f_convert(pool, operand->kind, operand->operands[0], width);
    kind = F_RESIZE;
  }
  return intern(pool, (struct formula){kind, width, .operands = {operand}});
}

formula f_select(struct formulas *pool, formula test, formula if_true, formula if_false) {
  g_assert(test->width == 1 && if_true->width == if_false->width);
  if (test->kind == F_CONSTANT || if_true == if_false)
    return f_is(test, 0) ? if_false : if_true;
  if (if_true->width == 1 && if_true->kind == F_CONSTANT && if_false->kind == F_CONSTANT)
    return if_true->number ? test : f_not(pool, test);
  return intern(pool,
                (struct formula){F_SELECT, if_true->width, .operands = {test, if_true, if_false}});
}

formula f_extract(struct formulas *pool, formula operand, uint32_t shift, uint32_t width) {
  return f_convert(pool, F_RESIZE, f_with(pool, F_SHIFT_RIGHT, operand, shift), width);
}

static void add_leaves(struct formulas *pool, formula f, GPtrArray *leaves) {
  if (f->visit == pool->visit)
    return;
  f->visit = pool->visit;
  pool->work++;
  if (f->kind <= F_VARIABLE)
    g_ptr_array_add(leaves, f);
  for (int o = 0; o < 3 && f->operands[o]; o++)
    add_leaves(pool, f->operands[o], leaves);
}

void f_leaves(struct formulas *pool, const formula *roots, size_t count, GPtrArray *leaves) {
  pool->visit++;
  for (size_t r = 0; r < count; r++)
    add_leaves(pool, roots[r], leaves);
}

static uint32_t cost_of(formula f) {
  enum { COST_OF_PRODUCT = 40 };
  bool is_product =
      (f->kind >= F_MULTIPLY && f->kind <= F_REMAINDER_SIGNED) || f->kind == F_PRODUCT_OVERFLOWS;
  if (is_product && (f->kind != F_MULTIPLY || f->operands[1]->kind != F_CONSTANT))
    return COST_OF_PRODUCT * (1 + f->operands[0]->width / 16);
  return f->operands[0]->width == 1 && f->width == 1 ? 1 : 4;
}

static formula rebuild(struct formulas *pool, formula f, GHashTable *rebuilt) {
  formula result = f->kind <= F_VARIABLE ? f : g_hash_table_lookup(rebuilt, f);
  if (result)
    return result;
  struct formula copy = {f->kind, f->width, .number = 0};
  for (int o = 0; f->visit == pool->visit && o < 3 && f->operands[o]; o++)
    copy.operands[o] = rebuild(pool, f->operands[o], rebuilt);
  result = copy.operands[0] ? intern(pool, copy) : f_variable(pool, f->width);
  g_hash_table_insert(rebuilt, f, result);
  return result;
}

formula f_abridge(struct formulas *pool, formula f, uint32_t size, bool only_truths) {
  g_autoptr(GPtrArray) queue = g_ptr_array_new();
  g_ptr_array_add(queue, f);
  pool->visit++;
  for (uint32_t next = 0, spent = 0; next < queue->len; next++) {
    formula part = queue->pdata[next];
    if (part->kind <= F_VARIABLE || part->visit == pool->visit ||
        spent + cost_of(part) > size * 4 || (only_truths && part->width > 1))
      continue;
    spent += cost_of(part);
    part->visit = pool->visit;
    for (int o = 0; o < 3 && part->operands[o]; o++)
      g_ptr_array_add(queue, part->operands[o]);
  }
  g_autoptr(GHashTable) rebuilt = g_hash_table_new(NULL, NULL);
  return rebuild(pool, f, rebuilt);
}
