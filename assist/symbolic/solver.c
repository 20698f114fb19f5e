/* Translates formulas for Z3: those of one bit to Booleans, and the rest to bit-vectors. */
#include "assist/symbolic/solver.h"

#include <string.h>
#include <z3.h>

/* In units of the pool's work, as measured: a resource unit costs more in a larger circuit. A query
   may cost MOST_WORK_OF_RESOURCE for each unit of its effort. */
enum { WORK_OF_QUERY = 16000, WORK_OF_GATE = 36, WORK_OF_RESOURCE = 10, GATES_PER_WORK = 130 };
enum { MOST_WORK_OF_RESOURCE = 50 };
/* Some of Z3's steps do not count resources. This only ends a hang: load must not reach it. */
enum { BACKSTOP_MILLISECONDS = 60000 };

struct solver {
  struct formulas *pool;
  Z3_context z3; /* made when first needed, since that takes milliseconds */
  uint64_t resources;
};

struct solver *solver_new(struct formulas *pool) {
  struct solver *solver = g_new0(struct solver, 1);
  solver->pool = pool;
  return solver;
}

void solver_free(struct solver *solver) {
  if (solver->z3)
    Z3_del_context(solver->z3);
  g_free(solver);
}

static Z3_ast translate(Z3_context z3, formula f);

static Z3_ast number(Z3_context z3, uint32_t width, uint64_t bits) {
  return Z3_mk_unsigned_int64(z3, bits, Z3_mk_bv_sort(z3, width));
}

static Z3_ast as_bits(Z3_context z3, formula f) {
  Z3_ast ast = translate(z3, f);
  return f->width == 1 ? Z3_mk_ite(z3, ast, number(z3, 1, 1), number(z3, 1, 0)) : ast;
}

static Z3_sort float_sort(Z3_context z3, uint32_t width) {
  return width == 32 ? Z3_mk_fpa_sort_32(z3) : Z3_mk_fpa_sort_64(z3);
}

static Z3_ast as_float(Z3_context z3, formula f) {
  return Z3_mk_fpa_to_fp_bv(z3, as_bits(z3, f), float_sort(z3, f->width));
}

static Z3_ast translate_float(Z3_context z3, formula f) {
  static Z3_ast (*const arithmetic[])(Z3_context, Z3_ast, Z3_ast, Z3_ast) = {
      Z3_mk_fpa_add, Z3_mk_fpa_sub, Z3_mk_fpa_mul, Z3_mk_fpa_div};
  formula first = f->operands[0];
  Z3_ast nearest = Z3_mk_fpa_rne(z3);
  Z3_sort sort = float_sort(z3, f->width);
  if (f->kind == F_FLOAT_OF_SIGNED)
    return Z3_mk_fpa_to_fp_signed(z3, nearest, as_bits(z3, first), sort);
  if (f->kind == F_FLOAT_OF_UNSIGNED)
    return Z3_mk_fpa_to_fp_unsigned(z3, nearest, as_bits(z3, first), sort);
  Z3_ast left = as_float(z3, first);
  if (f->kind == F_FLOAT_NARROW)
    return Z3_mk_fpa_to_fp_float(z3, nearest, left, sort);
  return arithmetic[f->kind - F_FLOAT_ADD](z3, nearest, left, as_float(z3, f->operands[1]));
}

static Z3_ast product_overflows(Z3_context z3, formula f) {
  uint32_t width = f->operands[0]->width;
  Z3_ast left = Z3_mk_sign_ext(z3, width, as_bits(z3, f->operands[0]));
  Z3_ast product = Z3_mk_bvmul(z3, left, Z3_mk_sign_ext(z3, width, as_bits(z3, f->operands[1])));
  Z3_ast wrapped = Z3_mk_sign_ext(z3, width, Z3_mk_extract(z3, width - 1, 0, product));
  return Z3_mk_not(z3, Z3_mk_eq(z3, product, wrapped));
}

static Z3_ast translate_operation(Z3_context z3, formula f) {
  static Z3_ast (*const binary[F_FLOAT_TO_UNSIGNED + 1])(Z3_context, Z3_ast, Z3_ast) = {
      [F_ADD] = Z3_mk_bvadd,          [F_OFFSET] = Z3_mk_bvadd,
      [F_SUBTRACT] = Z3_mk_bvsub,     [F_MULTIPLY] = Z3_mk_bvmul,
      [F_DIVIDE] = Z3_mk_bvudiv,      [F_DIVIDE_SIGNED] = Z3_mk_bvsdiv,
      [F_REMAINDER] = Z3_mk_bvurem,   [F_REMAINDER_SIGNED] = Z3_mk_bvsrem,
      [F_AND] = Z3_mk_bvand,          [F_OR] = Z3_mk_bvor,
      [F_XOR] = Z3_mk_bvxor,          [F_SHIFT_LEFT] = Z3_mk_bvshl,
      [F_SHIFT_RIGHT] = Z3_mk_bvlshr, [F_SHIFT_RIGHT_SIGNED] = Z3_mk_bvashr,
      [F_EQUAL] = Z3_mk_eq,           [F_LESS] = Z3_mk_bvult,
      [F_LESS_SIGNED] = Z3_mk_bvslt};
  formula first = f->operands[0];
  Z3_ast left = as_bits(z3, first);
  if (binary[f->kind])
    return binary[f->kind](z3, left, as_bits(z3, f->operands[1]));
  switch (f->kind) {
  case F_PRODUCT_OVERFLOWS:
    return product_overflows(z3, f);
  case F_RESIZE:
    return f->width < first->width ? Z3_mk_extract(z3, f->width - 1, 0, left)
                                   : Z3_mk_zero_ext(z3, f->width - first->width, left);
  case F_EXTEND_SIGN:
    return Z3_mk_sign_ext(z3, f->width - first->width, left);
  case F_FLOAT_TO_SIGNED:
  case F_FLOAT_TO_UNSIGNED:
    left = as_float(z3, first);
    return (f->kind == F_FLOAT_TO_SIGNED ? Z3_mk_fpa_to_sbv
                                         : Z3_mk_fpa_to_ubv)(z3, Z3_mk_fpa_rtz(z3), left, f->width);
  default:
    return Z3_mk_fpa_to_ieee_bv(z3, translate_float(z3, f));
  }
}

static Z3_ast translate_anew(Z3_context z3, formula f) {
  /* A copy, or the analyser takes the end of this loop for a missing operand of any kind. */
  formula operands[3];
  memcpy(operands, f->operands, sizeof operands);
  Z3_ast parts[3] = {NULL};
  for (int o = 0; o < 3 && operands[o]; o++)
    parts[o] = translate(z3, operands[o]);
  if (f->kind == F_VARIABLE)
    return Z3_mk_const(z3, Z3_mk_int_symbol(z3, (int)f->number),
                       f->width == 1 ? Z3_mk_bool_sort(z3) : Z3_mk_bv_sort(z3, f->width));
  if (f->kind == F_SELECT)
    return Z3_mk_ite(z3, parts[0], parts[1], parts[2]);
  if (f->kind == F_CONSTANT && f->width == 1)
    return f->number ? Z3_mk_true(z3) : Z3_mk_false(z3);
  if (f->kind == F_CONSTANT)
    return number(z3, f->width, f->number);
  if (f->width == 1 && (f->kind == F_AND || f->kind == F_OR))
    return (f->kind == F_AND ? Z3_mk_and : Z3_mk_or)(z3, 2, parts);
  if (f->width == 1 && f->kind == F_XOR)
    return f_is(f->operands[1], 1) ? Z3_mk_not(z3, parts[0]) : Z3_mk_xor(z3, parts[0], parts[1]);
  Z3_ast result = translate_operation(z3, f);
  bool is_boolean = f->kind >= F_EQUAL && f->kind <= F_PRODUCT_OVERFLOWS;
  return f->width == 1 && !is_boolean ? Z3_mk_eq(z3, result, number(z3, 1, 1)) : result;
}

static Z3_ast translate(Z3_context z3, formula f) {
  if (!f->translation)
    f->translation = translate_anew(z3, f);
  return f->translation;
}

static void take_model(struct solver *solver, Z3_solver query, const GPtrArray *formulas) {
  Z3_context z3 = solver->z3;
  Z3_model model = Z3_solver_get_model(z3, query);
  Z3_model_inc_ref(z3, model);
  g_autoptr(GPtrArray) leaves = g_ptr_array_new();
  f_leaves(solver->pool, (formula *)formulas->pdata, formulas->len, leaves);
  for (guint l = 0; l < leaves->len; l++) {
    formula leaf = leaves->pdata[l];
    Z3_ast value;
    uint64_t bits;
    if (leaf->kind == F_VARIABLE && Z3_model_eval(z3, model, as_bits(z3, leaf), false, &value) &&
        Z3_is_numeral_ast(z3, value) && Z3_get_numeral_uint64(z3, value, &bits))
      f_assign(solver->pool, leaf, bits);
  }
  Z3_model_dec_ref(z3, model);
}

static void take_core(Z3_context z3, Z3_solver query, const GPtrArray *formulas, GPtrArray *core) {
  Z3_ast_vector needed = Z3_solver_get_unsat_core(z3, query);
  Z3_ast_vector_inc_ref(z3, needed);
  for (guint f = 0; f < formulas->len; f++) {
    formula member = formulas->pdata[f];
    bool is_needed = member->kind != F_VARIABLE;
    for (unsigned n = 0; !is_needed && n < Z3_ast_vector_size(z3, needed); n++)
      is_needed = Z3_ast_vector_get(z3, needed, n) == member->translation;
    if (is_needed)
      g_ptr_array_add(core, member);
  }
  Z3_ast_vector_dec_ref(z3, needed);
}

static uint64_t resources_used(struct solver *solver, Z3_solver query) {
  Z3_context z3 = solver->z3;
  Z3_stats counts = Z3_solver_get_statistics(z3, query);
  Z3_stats_inc_ref(z3, counts);
  uint64_t before = solver->resources;
  for (unsigned s = 0; s < Z3_stats_size(z3, counts); s++)
    if (strcmp(Z3_stats_get_key(z3, counts, s), "rlimit count") == 0)
      solver->resources = Z3_stats_is_uint(z3, counts, s)
                              ? Z3_stats_get_uint_value(z3, counts, s)
                              : (uint64_t)Z3_stats_get_double_value(z3, counts, s);
  Z3_stats_dec_ref(z3, counts);
  return solver->resources - before;
}

static Z3_solver new_query(struct solver *solver, unsigned effort) {
  if (!solver->z3) {
    solver->z3 = Z3_mk_context(NULL);
    /* An error then shows as an unknown verdict. */
    Z3_set_error_handler(solver->z3, NULL);
  }
  Z3_context z3 = solver->z3;
  Z3_solver query = Z3_mk_simple_solver(z3);
  Z3_solver_inc_ref(z3, query);
  Z3_params limits = Z3_mk_params(z3);
  Z3_params_inc_ref(z3, limits);
  Z3_params_set_uint(z3, limits, Z3_mk_string_symbol(z3, "rlimit"), effort);
  Z3_params_set_uint(z3, limits, Z3_mk_string_symbol(z3, "timeout"), BACKSTOP_MILLISECONDS);
  Z3_params_set_uint(z3, limits, Z3_mk_string_symbol(z3, "relevancy"), 0);
  /* Z3 would take SIGINT from the program for as long as it runs. */
  Z3_params_set_bool(z3, limits, Z3_mk_string_symbol(z3, "ctrl_c"), false);
  Z3_solver_set_params(z3, query, limits);
  Z3_params_dec_ref(z3, limits);
  return query;
}

/* Returns about how many gates Z3 makes of the parts that this visit has not counted. */
static uint64_t count_gates(struct formulas *pool, formula f) {
  enum { GATES_OF_FLOAT_BIT = 4 };
  if (f->visit == pool->visit || f->kind <= F_VARIABLE)
    return 0;
  f->visit = pool->visit;
  uint64_t width = MAX(f->width, f->operands[0]->width), gates = width;
  bool has_constant = f->operands[1] && f->operands[1]->kind == F_CONSTANT;
  if ((f->kind >= F_FLOAT_ADD && f->kind <= F_FLOAT_DIVIDE) || f->kind >= F_FLOAT_NARROW)
    gates = width * width * GATES_OF_FLOAT_BIT;
  else if (f->kind == F_PRODUCT_OVERFLOWS)
    gates = width * width * (has_constant ? 1 : 4);
  else if (f->kind == F_MULTIPLY)
    gates = width *
            (has_constant ? 1UL + (unsigned)__builtin_popcountll(f->operands[1]->number) : width);
  else if (f->kind >= F_DIVIDE && f->kind <= F_REMAINDER_SIGNED)
    gates = width * width * 2;
  else if (f->kind >= F_SHIFT_LEFT && f->kind <= F_SHIFT_RIGHT_SIGNED && !has_constant)
    gates = width * g_bit_storage(width);
  for (int o = 0; o < 3 && f->operands[o]; o++)
    gates += count_gates(pool, f->operands[o]);
  return gates;
}

uint64_t solver_size(struct solver *solver, const GPtrArray *formulas) {
  uint64_t gates = 0;
  solver->pool->visit++;
  for (guint f = 0; f < formulas->len; f++)
    gates += count_gates(solver->pool, formulas->pdata[f]);
  return gates;
}

enum solution solver_check(struct solver *solver, const GPtrArray *formulas, unsigned effort,
                           GPtrArray *core) {
  uint64_t gates = solver_size(solver, formulas);
  uint64_t rate = WORK_OF_RESOURCE + gates / GATES_PER_WORK;
  if (gates > effort)
    return SOLUTION_UNKNOWN;
  Z3_solver query =
      new_query(solver, (unsigned)MIN(effort, (uint64_t)effort * MOST_WORK_OF_RESOURCE / rate));
  Z3_context z3 = solver->z3;
  g_autoptr(GPtrArray) tracked = g_ptr_array_new();
  for (guint f = 0; f < formulas->len; f++) {
    formula member = formulas->pdata[f];
    if (core && member->kind == F_VARIABLE)
      g_ptr_array_add(tracked, translate(z3, member));
    else
      Z3_solver_assert(z3, query, translate(z3, member));
  }
  Z3_lbool answer = Z3_solver_check_assumptions(z3, query, tracked->len, (Z3_ast *)tracked->pdata);
  if (answer == Z3_L_TRUE)
    take_model(solver, query, formulas);
  if (answer == Z3_L_FALSE && core)
    take_core(z3, query, formulas, core);
  solver->pool->work += WORK_OF_QUERY + gates * WORK_OF_GATE + resources_used(solver, query) * rate;
  Z3_solver_dec_ref(z3, query);
  if (answer == Z3_L_UNDEF)
    return SOLUTION_UNKNOWN;
  return answer == Z3_L_TRUE ? SOLUTION_POSSIBLE : SOLUTION_IMPOSSIBLE;
}
