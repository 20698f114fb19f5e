/* Walks labels and jumps, and notes for each arc where its probe can go. */
#include "plugin/walker.h"

#include "plugin/markers.h"
#include "plugin/state.h"

#include "gimple-expr.h"

using model::none;

static std::vector<tree> labels_entered_by_nested_functions;

uint32_t walker::label_index(tree label) {
  auto [entry, is_new] = m_labels.emplace(label, 0);
  if (is_new)
    entry->second = model::code_new_label(&m_code);
  return entry->second;
}

/* A label whose address is taken is split, to tell a computed goto from other ways in:
     goto direct; label: ...; direct:                                                     */
tree walker::direct_label(tree label) {
  if (!FORCED_LABEL(label))
    return label;
  tree &direct = m_direct_labels[label];
  return direct ? direct : direct = create_artificial_label(DECL_SOURCE_LOCATION(label));
}

void walker::add_target(tree *label, uint32_t case_index) {
  *label = direct_label(*label);
  m_walked.arc_anchors[m_code.targets->len] = {m_here.statement, m_here.scope, label};
  model::code_add_target(&m_code, label_index(*label), case_index);
}

void walker::add_target_after_statement() {
  anchor after = m_here;
  gsi_next(&after.statement);
  m_walked.arc_anchors[m_code.targets->len] = after;
  uint32_t label = model::code_new_label(&m_code);
  model::code_add_target(&m_code, label, none);
  add(model::OP_LABEL, label);
}

void walker::walk_label(tree label) {
  const std::vector<tree> &entered = labels_entered_by_nested_functions;
  bool is_entered = std::find(entered.begin(), entered.end(), label) != entered.end();
  if (is_entered)
    m_code.irregular_flow = "a nested function jumps into it";
  tree direct = direct_label(label);
  if (direct != label) {
    gsi_insert_before_without_update(&m_here.statement, gimple_build_goto(direct), GSI_NEW_STMT);
    add(model::OP_JUMP);
    model::code_add_target(&m_code, label_index(direct), none);
    gsi_next(&m_here.statement);
    gsi_insert_after_without_update(&m_here.statement, gimple_build_label(direct), GSI_NEW_STMT);
    m_computed_targets.emplace_back(label_index(direct), m_here);
  }
  add(model::OP_LABEL, label_index(direct), is_entered ? model::LABEL_ENTRY : model::LABEL_PLAIN);
  if (m_has_cleanups) { /* one may have run on the way here */
    anchor at_label = m_here;
    gsi_next(&m_here.statement);
    add(model::OP_CALL);
    m_here = at_label;
  }
}

void walker::walk_goto(ggoto *jump) {
  tree destination = gimple_goto_dest(jump);
  bool is_computed = TREE_CODE(destination) != LABEL_DECL;
  if (!is_computed && DECL_CONTEXT(destination) != m_function) {
    labels_entered_by_nested_functions.push_back(destination);
    add(model::OP_STOP);
    return;
  }
  if (m_has_cleanups)
    add(model::OP_CALL);
  else if (is_computed)
    add(model::OP_TRAP);
  if (is_computed && m_dispatcher == none)
    m_dispatcher = model::code_new_label(&m_code);
  if (!is_computed)
    gimple_goto_set_dest(jump, destination = direct_label(destination));
  add(model::OP_JUMP);
  model::code_add_target(&m_code, is_computed ? m_dispatcher : label_index(destination), none);
}

void walker::walk_branch(gcond *branch) {
  tree *if_true = gimple_op_ptr(branch, 2), *if_false = gimple_op_ptr(branch, 3);
  tree left = gimple_cond_lhs(branch), right = gimple_cond_rhs(branch);
  gimple_stmt_iterator previous = m_here.statement;
  gsi_prev(&previous);
  if (is_call_of(gsi_stmt(previous), marker_calls.test)) {
    gimple *test = gsi_stmt(previous);
    gcc_assert(left == gimple_call_lhs(test) && TREE_CODE(right) == INTEGER_CST);
    if ((gimple_cond_code(branch) == NE_EXPR) != integer_zerop(right))
      std::swap(if_true, if_false);
    add(model::OP_TEST, mark_at(number_argument(test, 0)).index, number_argument(test, 1));
    m_conditions.pop_back();
    add_target(if_false);
    add_target(if_true);
    return;
  }
  tree known = CONSTANT_CLASS_P(left) && CONSTANT_CLASS_P(right)
                   ? fold_binary(gimple_cond_code(branch), boolean_type_node, left, right)
                   : NULL_TREE;
  add(model::OP_JUMP);
  if (!known || !integer_onep(known))
    add_target(if_false);
  if (!known || !integer_zerop(known))
    add_target(if_true);
}

void walker::walk_switch(gswitch *statement) {
  /* One in a statement expression that is not marked, such as in an assert, has no mark. */
  bool is_marked = !m_switches.empty() && m_assert_depth == 0;
  uint32_t index = is_marked ? m_switches.back()->part : none;
  if (is_marked)
    m_switches.pop_back();
  add(index == none ? model::OP_JUMP : model::OP_SWITCH, index);
  if (index != none)
    m_conditions.pop_back();
  for (unsigned l = 0; l < gimple_switch_num_labels(statement); l++) {
    tree label = gimple_switch_label(statement, l);
    uint32_t case_index = none;
    if (index != none && CASE_LOW(label))
      m_case_arcs.emplace_back(m_code.targets->len, CASE_LABEL(label));
    else if (index != none)
      case_index =
          model::default_case(element<model::switch_statement>(m_body.switches, index).cases,
                              element<model::switch_statement>(m_body.switches, index).case_count);
    add_target(&CASE_LABEL(label), case_index);
  }
}

void walker::walk_asm(gasm *statement) {
  add(gimple_asm_volatile_p(statement) ? model::OP_CALL : model::OP_TRAP);
  if (gimple_asm_nlabels(statement) == 0)
    return;
  add(model::OP_JUMP);
  for (unsigned l = 0; l < gimple_asm_nlabels(statement); l++)
    add_target(&TREE_VALUE(gimple_asm_label_op(statement, l)));
  add_target_after_statement();
}

/* As in GCC, all computed gotos go through one jump, so the arcs are not their product. */
void walker::add_dispatcher() {
  add(model::OP_LABEL, m_dispatcher);
  add(model::OP_JUMP);
  for (auto &[label, landing] : m_computed_targets) {
    m_walked.arc_anchors[m_code.targets->len] = landing;
    model::code_add_target(&m_code, label, none);
  }
}
