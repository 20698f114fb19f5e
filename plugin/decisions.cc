#include "plugin/decisions.h"

#include "plugin/markers.h"
#include "plugin/state.h"

#include "gimple-expr.h"
#include "gimplify.h"

namespace {

decltype(lang_hooks.gimplify_expr) front_end_gimplifier;
std::set<tree> inner_selections;

bool is_decision_call(tree expression) {
  return TREE_CODE(expression) == CALL_EXPR &&
         get_callee_fndecl(expression) == marker_calls.decision;
}

const model::mark &mark_of(tree call) { return mark_at(tree_to_uhwi(CALL_EXPR_ARG(call, 0))); }

/* Looks through what the front end makes of testing a value. Returns the call, or NULL_TREE. */
tree tested_decision(tree test, bool &is_negated) {
  for (;; test = TREE_OPERAND(test, 0)) {
    tree_code code = TREE_CODE(test);
    bool compares_to_zero =
        (code == NE_EXPR || code == EQ_EXPR) && integer_zerop(TREE_OPERAND(test, 1));
    if (code == TRUTH_NOT_EXPR || (compares_to_zero && code == EQ_EXPR))
      is_negated = !is_negated;
    else if (!compares_to_zero && !CONVERT_EXPR_CODE_P(code) && code != NON_LVALUE_EXPR &&
             code != ANNOTATE_EXPR)
      return is_decision_call(test) ? test : NULL_TREE;
  }
}

tree build_condition(tree call, uint32_t index, bool is_negated) {
  uint32_t mark = tree_to_uhwi(CALL_EXPR_ARG(call, 0));
  tree truth = CALL_EXPR_ARG(call, index + 1);
  location_t at = EXPR_LOC_OR_LOC(truth, EXPR_LOCATION(call));
  int8_t expected = mark_at(mark).conditions[index].expected;
  if (expected >= 0 && !TREE_CONSTANT(truth))
    truth = build_call_nary(long_integer_type_node,
                            build_fold_addr_expr(builtin_decl_explicit(BUILT_IN_EXPECT)), 2,
                            fold_convert(long_integer_type_node, truth),
                            build_int_cst(long_integer_type_node, expected));
  if (COMPARISON_CLASS_P(truth))
    truth = build2_loc(at, TREE_CODE(truth), boolean_type_node, TREE_OPERAND(truth, 0),
                       TREE_OPERAND(truth, 1));
  else if (TREE_CODE(truth) == INTEGER_CST)
    truth = constant_boolean_node(integer_nonzerop(truth), boolean_type_node);
  else
    truth = build2_loc(at, NE_EXPR, boolean_type_node, truth, build_zero_cst(TREE_TYPE(truth)));
  tree test =
      build_call_expr_loc(at, marker_calls.test, 3, build_number(mark), build_number(index),
                          build_sequence(build_event(at, EVENT_CONDITION, mark, index), truth));
  return build2_loc(at, is_negated ? EQ_EXPR : NE_EXPR, boolean_type_node, test,
                    boolean_false_node);
}

/* Negations go down to the conditions, since the gimplifier short-circuits only && and ||. */
tree build_term(tree call, const model::term &term, bool is_negated) {
  const model::term *terms = decision_of(mark_of(call)).terms;
  if (term.kind == model::TERM_CONDITION)
    return build_condition(call, term.left, is_negated);
  if (term.kind == model::TERM_NOT)
    return build_term(call, terms[term.left], !is_negated);
  tree_code code =
      (term.kind == model::TERM_AND) != is_negated ? TRUTH_ANDIF_EXPR : TRUTH_ORIF_EXPR;
  return build2_loc(EXPR_LOCATION(call), code, boolean_type_node,
                    build_term(call, terms[term.left], is_negated),
                    build_term(call, terms[term.right], is_negated));
}

tree build_arm(location_t at, tree arm) {
  return build_sequence(build_event(EXPR_LOC_OR_LOC(arm, at), EVENT_ARM), arm);
}

void expand_test(tree conditional, tree call, bool is_negated) {
  const model::decision &decision = decision_of(mark_of(call));
  if (decision.is_constant) {
    COND_EXPR_COND(conditional) = constant_boolean_node(
        integer_nonzerop(CALL_EXPR_ARG(call, 1)) != is_negated, boolean_type_node);
    return;
  }
  COND_EXPR_COND(conditional) =
      build_term(call, decision.terms[decision.term_count - 1], is_negated);
  if (decision.kind != model::DECISION_SELECT)
    return;
  for (int arm = 1; arm <= 2; arm++)
    if (TREE_OPERAND(conditional, arm))
      TREE_OPERAND(conditional, arm) =
          build_arm(EXPR_LOCATION(call), TREE_OPERAND(conditional, arm));
}

/* The front end folds  c ? x : 0  to  c && x,  c ? 1 : x  to  c || x,  and  c ? 1 : 0  to  c. */
tree as_conditional(tree expression) {
  tree type = TREE_TYPE(expression);
  location_t at = EXPR_LOCATION(expression);
  tree_code code = TREE_CODE(expression);
  bool is_negated = false;
  if (is_decision_call(expression))
    return build3_loc(at, COND_EXPR, type, expression, build_one_cst(type), build_zero_cst(type));
  if ((code != TRUTH_ANDIF_EXPR && code != TRUTH_ORIF_EXPR) ||
      !tested_decision(TREE_OPERAND(expression, 0), is_negated))
    return expression;
  tree right = fold_convert(type, TREE_OPERAND(expression, 1));
  return build3_loc(at, COND_EXPR, type, TREE_OPERAND(expression, 0),
                    code == TRUTH_ANDIF_EXPR ? right : build_one_cst(type),
                    code == TRUTH_ANDIF_EXPR ? build_zero_cst(type) : right);
}

/* Returns the user's ?: that gives the value, or NULL_TREE. */
tree selection_in(tree value) {
  while (TREE_CODE(value) == COMPOUND_EXPR || CONVERT_EXPR_P(value) ||
         TREE_CODE(value) == NON_LVALUE_EXPR)
    value = TREE_OPERAND(value, TREE_CODE(value) == COMPOUND_EXPR);
  bool is_negated = false;
  return TREE_CODE(value) == COND_EXPR && tested_decision(COND_EXPR_COND(value), is_negated)
             ? value
             : NULL_TREE;
}

/* In  v = c ? a : b  the store follows the join. GCC would store in each arm if v is a structure,
   and GCC 16 also if it is a local, which leaves the join without code and so without a node. */
void keep_join(tree assignment, gimple_seq *after) {
  tree &value = TREE_OPERAND(assignment, 1);
  tree selection = selection_in(value), base = get_base_address(TREE_OPERAND(assignment, 0));
  if (!selection || TREE_CODE(base) == SSA_NAME || (DECL_P(base) && DECL_ARTIFICIAL(base)))
    return;
  if (is_gimple_reg_type(TREE_TYPE(value))) {
    value = build1_loc(EXPR_LOCATION(value), SAVE_EXPR, TREE_TYPE(value), value);
    TREE_SIDE_EFFECTS(value) = true;
    return;
  }
  /* A temporary might not fit on the stack, so the arms get GCC's own assignments. */
  for (int arm = 1; arm <= 2; arm++)
    inner_selections.insert(selection_in(TREE_OPERAND(selection, arm)));
  if (!inner_selections.contains(selection))
    gimplify_and_add(build_event(EXPR_LOCATION(assignment), EVENT_ARM), after);
}

int gimplify_expression(tree *expression, gimple_seq *before, gimple_seq *after) {
  if (is_shield(*expression)) {
    *expression = TREE_OPERAND(*expression, 0);
    return GS_OK;
  }
  if (TREE_CODE(*expression) == MODIFY_EXPR || TREE_CODE(*expression) == INIT_EXPR)
    keep_join(*expression, after);
  *expression = as_conditional(*expression);
  bool is_negated = false;
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): GCC gimplifies no null tree. */
  if (TREE_CODE(*expression) == COND_EXPR)
    if (tree call = tested_decision(COND_EXPR_COND(*expression), is_negated))
      expand_test(*expression, call, is_negated);
  return front_end_gimplifier(expression, before, after);
}

} // namespace

void gimplify_marked_function(tree function) {
  front_end_gimplifier = lang_hooks.gimplify_expr;
  lang_hooks.gimplify_expr = gimplify_expression;
  gimplify_function_tree(function);
  inner_selections.clear();
  lang_hooks.gimplify_expr = front_end_gimplifier;
}
