#include "plugin/markers.h"

#include "plugin/compat.h"
#include "plugin/state.h"
#include "plugin/tokens.h"

#include "gimple-walk.h"
#include "ssa.h"

marker_functions marker_calls;

namespace {

tree marker;
tree kept_value; /* of the ?: whose omitted operand comes next */

tree declare(const char *name, tree type) {
  tree function = keep(build_fn_decl(name, type));
  TREE_NOTHROW(function) = true;
  return function;
}

tree fold_fully(tree expression) { return c_fully_fold(expression, false, nullptr); }

/* As the parser does for a ?: b. */
tree keep_value(tree value) {
  bool has_excess = TREE_CODE(value) == EXCESS_PRECISION_EXPR;
  tree saved = default_conversion(has_excess ? TREE_OPERAND(value, 0) : value);
  if (saved != error_mark_node)
    saved = save_expr(saved);
  return has_excess ? build1(EXCESS_PRECISION_EXPR, TREE_TYPE(value), saved) : saved;
}

/* The conversion comes before folding, or excess precision would be rounded away. */
tree truth_of(location_t at, tree value, const model::marked_condition &marked) {
  tree type = TREE_TYPE(value);
  if (marked.becomes_long &&
      (SCALAR_FLOAT_TYPE_P(type) ||
       (INTEGRAL_TYPE_P(type) && TYPE_PRECISION(type) > TYPE_PRECISION(long_integer_type_node))))
    value = convert(long_integer_type_node, fold_fully(value));
  return fold_fully(c_objc_common_truthvalue_conversion(EXPR_LOC_OR_LOC(value, at), value));
}

void make_constant(model::decision &decision) {
  decision.is_constant = true;
  g_clear_pointer(&decision.terms, g_free);
  g_clear_pointer(&decision.conditions, g_free);
  decision.term_count = decision.condition_count = 0;
}

/* A constant decision stays a constant, so it may still size an array or select a built-in. */
tree resolve_decision(location_t at, uint32_t index, vec<tree, va_gc> &values) {
  const model::mark &mark = mark_at(index);
  model::decision &decision = decision_of(mark);
  kept_value = mark.keeps_value ? values[1] = keep_value(values[1]) : integer_one_node;

  auto_vec<tree> arguments;
  auto_vec<bool> constants;
  arguments.safe_push(build_number(index));
  for (uint32_t c = 0; c < decision.condition_count; c++) {
    const model::marked_condition &marked = mark.conditions[c];
    tree truth =
        values[c + 1] == error_mark_node ? error_mark_node : truth_of(at, values[c + 1], marked);
    if (truth == error_mark_node)
      return truth;
    arguments.safe_push(truth);
    /* Folding as for an initialiser gives the same at every -O. */
    tree folded = TREE_SIDE_EFFECTS(truth) ? truth : c_fully_fold(truth, true, nullptr);
    if (TREE_CODE(folded) != INTEGER_CST || (marked.asks_constant_p && !mark.prefers_value))
      continue;
    decision.conditions[c].is_constant = true;
    if (marked.asks_constant_p || !names_variable(marked.begin, marked.end))
      constants.safe_push(integer_nonzerop(folded));
  }
  if (constants.length() == decision.condition_count) {
    tree outcome =
        build_int_cst(integer_type_node, decision_outcome(&decision, constants.address()));
    make_constant(decision);
    if (!mark.guards_code)
      return outcome;
    arguments.truncate(1);
    arguments.safe_push(outcome);
  }
  return build_call_expr_loc_array(at, marker_calls.decision, int(arguments.length()),
                                   arguments.address());
}

tree shield(tree value) {
  if (TREE_CODE(value) != COMPONENT_REF || !DECL_C_BIT_FIELD(TREE_OPERAND(value, 1)))
    return value;
  value = fold_fully(value);
  return build1_loc(EXPR_LOCATION(value), PAREN_EXPR, TREE_TYPE(value), value);
}

/* The front end would fold  c ? x : x  to  c, x.  A constant has to stay one: it may be a null
 * pointer. */
tree keep_arm_apart(location_t at, tree arm, const model::decision &decision) {
  if (decision.is_constant || arm == error_mark_node || TREE_SIDE_EFFECTS(arm) ||
      VOID_TYPE_P(TREE_TYPE(arm)) || TREE_CONSTANT(c_fully_fold(arm, true, nullptr)))
    return arm;
  return build_compound_expr(at, build_event(at, EVENT_ARM), arm);
}

tree resolve_marker(location_t at, tree function, vec<tree, va_gc> *arguments) {
  if (function != marker)
    return NULL_TREE;
  uint32_t index = tree_to_uhwi((*arguments)[0]);
  switch (mark_at(index).kind) {
  case model::MARK_DECISION:
    return resolve_decision(at, index, *arguments);
  case model::MARK_KEPT_VALUE:
    return kept_value;
  case model::MARK_LAST_ARM:
    return keep_arm_apart(at, (*arguments)[1], decision_of(mark_at(mark_at(index).index)));
  case model::MARK_BIT_FIELD:
    return shield((*arguments)[1]);
  case model::MARK_CLOSING_BRACE:
    structcov.declarations[mark_at(index).body] = keep(current_function_decl);
    structcov.definitions[current_function_decl] = DECL_SOURCE_LOCATION(current_function_decl);
    break;
  default:
    break;
  }
  input_location = line_start_at_mark(index);
  return build_event(at, EVENT_MARK, index);
}

/* The value goes into the branch itself, so that even at -O0 no code is emitted behind a constant.
 */
void bypass_test(gimple *test) {
  gimple *branch = test->next;
  while (gimple_code(branch) != GIMPLE_COND)
    branch = branch->next;
  gimple_cond_set_lhs(as_a<gcond *>(branch), gimple_call_arg(test, 2));
}

tree remove_if_marker(gimple_stmt_iterator *at, bool *is_done, walk_stmt_info *info) {
  gimple *statement = gsi_stmt(*at);
  bool is_test = is_call_of(statement, marker_calls.test);
  if (is_test)
    bypass_test(statement);
  if (is_test || is_call_of(statement, marker_calls.event)) {
    gsi_remove(at, true);
    release_defs(statement);
    info->removed_stmt = true;
    *is_done = true;
  }
  return NULL_TREE;
}

} // namespace

void remove_markers(tree function) {
  walk_stmt_info info = {};
  walk_gimple_seq(gimple_body(function), remove_if_marker, nullptr, &info);
}

void declare_markers() {
  tree number = long_long_unsigned_type_node;
  marker = keep(add_builtin_function_ext_scope(
      "__builtin_structcov_mark", build_varargs_function_type_list(integer_type_node, NULL_TREE), 0,
      BUILT_IN_MD, nullptr, NULL_TREE));
  marker_calls = {
      declare("__structcov_event",
              build_function_type_list(void_type_node, number, number, number, NULL_TREE)),
      declare("__structcov_decision",
              build_varargs_function_type_list(integer_type_node, number, NULL_TREE)),
      declare("__structcov_test", build_function_type_list(boolean_type_node, number, number,
                                                           boolean_type_node, NULL_TREE))};
  intercept_builtin_calls(resolve_marker);
}

tree marker_name() { return DECL_NAME(marker); }

tree build_number(uint32_t number) { return build_int_cst(long_long_unsigned_type_node, number); }

tree build_event(location_t at, event_kind kind, uint32_t index, uint32_t part) {
  return build_call_expr_loc(at, marker_calls.event, 3, build_number(kind), build_number(index),
                             build_number(part));
}

tree build_sequence(tree first, tree second) {
  tree both = build2_loc(EXPR_LOCATION(second), COMPOUND_EXPR, TREE_TYPE(second), first, second);
  TREE_SIDE_EFFECTS(both) = true;
  return both;
}
