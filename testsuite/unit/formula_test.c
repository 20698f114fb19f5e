/* What the search and the proofs assume of formulas, against trying values one by one. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>

#include "assist/symbolic/operations.h"
#include "assist/symbolic/propagation.h"
#include "testsuite/unit/harness.h"

enum { WIDTH = 6, VALUES = 1 << WIDTH };

static formula random_term(struct formulas *pool, GRand *random, const formula *variables,
                           int depth) {
  int choice = g_rand_int_range(random, 0, depth > 0 ? 8 : 2);
  if (choice < 2)
    return variables[choice];
  formula left = random_term(pool, random, variables, depth - 1);
  formula right = g_rand_boolean(random) ? f_constant(pool, WIDTH, g_rand_int(random) % 8)
                                         : random_term(pool, random, variables, depth - 1);
  return f_binary(pool, (enum formula_kind)g_rand_int_range(random, F_ADD, F_FLOAT_ADD), left,
                  right);
}

static formula random_truth(struct formulas *pool, GRand *random, const formula *variables) {
  formula term = random_term(pool, random, variables, 2);
  enum formula_kind kind = (enum formula_kind)g_rand_int_range(random, F_EQUAL, F_LESS_SIGNED + 1);
  formula truth = f_with(pool, kind, term, g_rand_int(random));
  return g_rand_boolean(random) ? truth : f_not(pool, truth);
}

static bool has_solution(struct formulas *pool, formula truth, const formula *variables) {
  for (uint64_t both = 0; both < (uint64_t)VALUES * VALUES; both++) {
    f_assign(pool, variables[0], both);
    f_assign(pool, variables[1], both / VALUES);
    if (f_evaluate(pool, truth))
      return true;
  }
  return false;
}

static void test_propagation_solves_most_and_else_changes_nothing(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  struct formulas *pool = formulas_new();
  const formula variables[] = {f_variable(pool, WIDTH), f_variable(pool, WIDTH)};
  unsigned solvable = 0, solved = 0, wrong = 0;
  for (int round = 0; round < 3000; round++) {
    g_autoptr(GPtrArray) formulas = g_ptr_array_new(), leaves = g_ptr_array_new();
    g_ptr_array_add(formulas, random_truth(pool, random, variables));
    g_ptr_array_add(formulas, random_truth(pool, random, variables));
    formula both = f_and(pool, formulas->pdata[0], formulas->pdata[1]);
    bool is_solvable = has_solution(pool, both, variables);
    f_reset_variables(pool);
    if (f_evaluate(pool, both))
      continue;
    f_leaves(pool, (formula *)formulas->pdata, formulas->len, leaves);
    bool is_solved = propagate(pool, random, formulas, leaves);
    solvable += is_solvable;
    solved += is_solved;
    wrong += is_solved ? !f_evaluate(pool, both) : variables[0]->value || variables[1]->value;
  }
  printf("%u of %u solved, %u wrongly\n", solved, solvable, wrong);
  CU_ASSERT(wrong == 0 && solvable > 500 && solved * 4 >= solvable * 3);
  formulas_free(pool);
}

/* Mostly with exponents close to the other's, or to an end of the range. */
static double random_double(GRand *random, double other) {
  static const double special[] = {0, 1, 0.999999, INFINITY, NAN, DBL_MAX, DBL_MIN, DBL_TRUE_MIN};
  double sign = g_rand_boolean(random) ? 1 : -1, scale = g_rand_double_range(random, 0.5, 1);
  int choice = g_rand_int_range(random, 0, 4);
  if (choice == 0)
    return sign * special[g_rand_int_range(random, 0, G_N_ELEMENTS(special))];
  return sign * (choice == 1 ? ldexp(scale, g_rand_int_range(random, -1080, 1025))
                             : ldexp(scale * other, g_rand_int_range(random, -8, 3)));
}

static void test_bounds_hold_every_rounded_result(void) {
  static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  static const struct program_type real = {TYPE_KIND_FLOAT, .size = 8, .precision = 64};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  struct formulas *pool = formulas_new();
  formula x = f_variable(pool, 64), any = f_variable(pool, 64);
  unsigned narrowed = 0, wrong = 0;
  for (int round = 0; round < 20000; round++) {
    volatile double a = random_double(random, 1), b = random_double(random, a), result;
    enum program_operator operation = round % 2 ? OPERATOR_ADD : OPERATOR_SUBTRACT;
    int fixed = round / 2 % 2;
    struct operand operands[3] = {{x, &real}, {x, &real}};
    operands[fixed].value = f_constant(pool, 64, float_bits(a, 64));
    f_assign(pool, x, float_bits(b, 64));
    fesetround(modes[g_rand_int_range(random, 0, G_N_ELEMENTS(modes))]);
    result = operation == OPERATOR_ADD ? a + b : fixed ? b - a : a - b;
    fesetround(FE_TONEAREST);
    formula bounded = bound_rounded(pool, operation, operands, any);
    f_assign(pool, any, float_bits(result, 64));
    wrong += f_evaluate(pool, bounded) != any->value;
    f_assign(pool, any, 0);
    narrowed += f_evaluate(pool, bounded) != 0;
    formula whole = bound_rounded(pool, OPERATOR_TO_INTEGER, &operands[!fixed], any);
    f_assign(pool, any, fabs(b) < 1e18 ? (uint64_t)(int64_t)b : 1);
    wrong += f_evaluate(pool, whole) != any->value;
  }
  printf("%u narrowed, %u wrongly\n", narrowed, wrong);
  CU_ASSERT(wrong == 0 && narrowed > 1000);
  formulas_free(pool);
}

const CU_TestInfo unit_tests[] = {UNIT_TEST(test_propagation_solves_most_and_else_changes_nothing),
                                  UNIT_TEST(test_bounds_hold_every_rounded_result),
                                  CU_TEST_INFO_NULL};
