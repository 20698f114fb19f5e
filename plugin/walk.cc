/* Walks scopes, marks, calls and assignments. Labels and jumps are in walk_jumps.cc. */
#include "plugin/walker.h"

#include "plugin/markers.h"
#include "plugin/sources.h"
#include "plugin/state.h"

#include "gimple-expr.h"
#include "gimple-walk.h"
#include "tree-eh.h"

using model::none;

namespace {

tree find_cleanup_call(gimple_stmt_iterator *at, bool *is_done, walk_stmt_info *) {
  *is_done = has_cleanup_call(gsi_stmt(*at));
  return *is_done ? integer_one_node : NULL_TREE;
}

bool is_users(const gimple *statement) {
  location_t at = gimple_location(statement);
  return LOCATION_LOCUS(at) >= RESERVED_LOCATION_COUNT && !in_system_header_at(at);
}

/* Many are macros at -O0 and inline functions otherwise; to the user they are built-ins. */
bool is_intrinsic(tree function) {
  if (!DECL_IN_SYSTEM_HEADER(function))
    return false;
  const char *header = lbasename(DECL_SOURCE_FILE(function));
  return g_str_has_suffix(header, "intrin.h") || g_str_has_prefix(header, "arm_");
}

bool is_division(const gimple *assignment) {
  tree_code code = gimple_assign_rhs_code(assignment);
  return (code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR) &&
         INTEGRAL_TYPE_P(TREE_TYPE(gimple_assign_lhs(assignment)));
}

/* GCC would put off a division until its result is needed, and so run later probes before it
   faults. This empty statement needs the result. */
gimple *build_use(tree value) {
  vec<tree, va_gc> *inputs = nullptr;
  vec_safe_push(inputs, build_tree_list(build_tree_list(NULL_TREE, build_string(2, "g")), value));
  gasm *use = gimple_build_asm_vec("", inputs, nullptr, nullptr, nullptr);
  gimple_asm_set_volatile(use, true);
  return use;
}

} // namespace

uint32_t walker::add(model::operation operation, uint32_t index, uint32_t part, location_t at) {
  model::instruction instruction = {};
  instruction.operation = operation;
  instruction.index = index;
  instruction.part = part;
  instruction.condition = m_conditions.empty() ? none : m_conditions.back();
  instruction.at = place_of(at);
  instruction.anchor = m_walked.anchors.size();
  m_walked.anchors.push_back(gsi_stmt(m_tail_call.statement) ? m_tail_call : m_here);
  return model::code_add(&m_code, instruction);
}

void walker::begin_condition(uint32_t index, uint32_t part, location_t at) {
  m_conditions.push_back(add(model::OP_CONDITION, index, part, at));
}

void walker::walk_mark(const model::mark &mark, location_t at) {
  if (mark.kind <= model::MARK_SWITCH && mark.index != none)
    add(model::OP_STATEMENT, mark.index, 0, at);
  switch (mark.kind) {
  case model::MARK_RETURN:
    m_exits.push_back(mark.part);
    break;
  case model::MARK_SWITCH:
    m_switches.push_back(&mark);
    if (mark.part != none)
      begin_condition(none, 0, at);
    break;
  case model::MARK_CASE: {
    gimple_stmt_iterator label = m_here.statement;
    do
      gsi_prev(&label);
    while (gimple_code(gsi_stmt(label)) != GIMPLE_LABEL);
    m_cases[gimple_label_label(as_a<glabel *>(gsi_stmt(label)))] = mark.part;
    break;
  }
  case model::MARK_CLOSING_BRACE:
    add(model::OP_CLOSING_BRACE, mark.index, 0, at);
    break;
  case model::MARK_ASSERT:
    m_assert_depth++;
    break;
  case model::MARK_ASSERT_END:
    m_assert_depth--;
    break;
  default:
    break;
  }
}

void walker::walk_event(gimple *call) {
  uint32_t index = number_argument(call, 1);
  location_t at = gimple_location(call);
  event_kind kind = event_kind(number_argument(call, 0));
  if (kind == EVENT_MARK)
    walk_mark(mark_at(index), at);
  else if (kind == EVENT_ARM)
    add(model::OP_ARM, none, 0, at);
  else if (kind == EVENT_CONDITION)
    begin_condition(mark_at(index).index, number_argument(call, 2), at);
  else if (m_assert_depth == 0)
    add(kind == EVENT_USE ? model::OP_USE : model::OP_DEFINE, index, 0, at);
  else
    element<model::object>(m_code.objects, index).has_unseen_reads = true;
}

/* A structure is passed straight from memory, so a call could fault before it is made. */
void walker::load_arguments(gcall *call) {
  for (unsigned a = 0; a < gimple_call_num_args(call); a++) {
    tree argument = gimple_call_arg(call, a);
    if (!tree_could_trap_p(argument) || !tree_fits_uhwi_p(TYPE_SIZE(TREE_TYPE(argument))))
      continue;
    tree copy = create_tmp_var_raw(TYPE_MAIN_VARIANT(TREE_TYPE(argument)));
    /* Else GCC 16 would pass the original after all. */
    TREE_THIS_VOLATILE(copy) = TREE_SIDE_EFFECTS(copy) = true;
    declare_in_scope(copy, m_here.scope);
    gimple_call_set_arg(call, a, copy);
    gsi_insert_before_without_update(&m_here.statement, gimple_build_assign(copy, argument),
                                     GSI_NEW_STMT);
    add(model::OP_TRAP);
    gsi_next(&m_here.statement);
  }
}

void walker::walk_call(gcall *call) {
  tree callee = gimple_call_fndecl(call);
  if (callee == marker_calls.event)
    return walk_event(call);
  if (callee == marker_calls.test)
    return;
  int flags = gimple_call_flags(call);
  bool is_instruction = gimple_call_internal_p(call) || (callee && is_intrinsic(callee));
  bool is_built_in = is_instruction || (callee && fndecl_built_in_p(callee));
  bool returns_twice = (flags & ECF_RETURNS_TWICE) || gimple_call_builtin_p(call, BUILT_IN_SETJMP);
  if (is_built_in && !returns_twice && !(flags & ECF_NORETURN) &&
      (is_instruction || (flags & (ECF_LEAF | ECF_CONST | ECF_PURE)))) {
    if (!(flags & ECF_CONST))
      add(model::OP_TRAP);
    return;
  }

  uint32_t index = none;
  location_t at = UNKNOWN_LOCATION;
  /* A cast gives its location to the call in it, so a name is the better witness. */
  bool is_written =
      callee ? g_hash_table_contains(m_body.written_names, IDENTIFIER_POINTER(DECL_NAME(callee)))
             : is_users(call);
  if (!is_built_in && m_assert_depth == 0 && is_written) {
    at = gimple_location(call);
    model::call site = {place_of(at),
                        callee ? keep(IDENTIFIER_POINTER(DECL_NAME(callee))) : nullptr, FACT_NEVER};
    index = m_body.calls->len;
    g_array_append_val(m_body.calls, site);
  }
  if (index != none)
    load_arguments(call);
  add(model::OP_CALL, index, 0, at);
  if (flags & ECF_NORETURN) {
    add(model::OP_STOP);
  } else if (returns_twice) {
    m_code.returns_twice = true;
    add(model::OP_REENTER);
    add_target_after_statement();
  }
}

void walker::walk_assignment(gimple *assignment) {
  if (gimple_clobber_p(assignment))
    return;
  /* A sanitizer may stop the program at any operation. */
  if (flag_sanitize || gimple_has_volatile_ops(assignment) || gimple_could_trap_p(assignment))
    add(model::OP_TRAP);
  if (is_division(assignment) && gimple_could_trap_p(assignment) && !structcov.export_path)
    gsi_insert_after_without_update(&m_here.statement, build_use(gimple_assign_lhs(assignment)),
                                    GSI_NEW_STMT);
  tree base = get_base_address(gimple_assign_lhs(assignment));
  bool is_temporary = TREE_CODE(base) == SSA_NAME || (DECL_P(base) && DECL_ARTIFICIAL(base));
  if (!is_temporary && m_assert_depth == 0 && is_users(assignment))
    add(model::OP_STORE, none, 0, gimple_location(assignment));
}

/* A region may run any number of times, on any thread: nothing is inferred into or out of it. */
void walker::walk_openmp(gimple *statement) {
  m_code.irregular_flow = "it has OpenMP or OpenACC regions";
  if (gimple_code(statement) == GIMPLE_OMP_ATOMIC_STORE)
    return;
  add(model::OP_CALL);
  if (!gimple_has_substatements(statement) && gimple_code(statement) != GIMPLE_OMP_SCAN)
    return;
  anchor outer = m_here;
  m_needs_scope = true;
  walk_sequence(gimple_omp_body_ptr(statement), true);
  m_needs_scope = false;
  m_here = outer;
}

void walker::walk_statement(gimple *statement) {
  switch (gimple_code(statement)) {
  case GIMPLE_BIND:
    if (m_needs_scope)
      m_here.scope = as_a<gbind *>(statement);
    m_needs_scope = false;
    return walk_sequence(gimple_bind_body_ptr(as_a<gbind *>(statement)));
  case GIMPLE_TRY:
    return walk_sequence(gimple_try_eval_ptr(statement), has_cleanup_call(statement));
  case GIMPLE_CALL:
    /* The function is left by the call, so the probes of its return go before it. */
    if (gimple_call_must_tail_p(as_a<gcall *>(statement)))
      m_tail_call = m_here;
    return walk_call(as_a<gcall *>(statement));
  case GIMPLE_ASSIGN:
    return walk_assignment(statement);
  case GIMPLE_LABEL:
    return walk_label(gimple_label_label(as_a<glabel *>(statement)));
  case GIMPLE_GOTO:
    return walk_goto(as_a<ggoto *>(statement));
  case GIMPLE_COND:
    return walk_branch(as_a<gcond *>(statement));
  case GIMPLE_SWITCH:
    return walk_switch(as_a<gswitch *>(statement));
  case GIMPLE_ASM:
    return walk_asm(as_a<gasm *>(statement));
  case GIMPLE_RETURN:
    add(model::OP_RETURN, m_exits.empty() ? none : m_exits.back());
    m_tail_call = {};
    if (!m_exits.empty())
      m_exits.pop_back();
    return;
  default:
    if (is_gimple_omp(statement))
      walk_openmp(statement);
  }
}

void walker::walk_sequence(gimple_seq *sequence, bool ends_uncertainly) {
  gimple_stmt_iterator outer = m_here.statement;
  for (m_here.statement = gsi_start(*sequence); !gsi_end_p(m_here.statement);
       gsi_next(&m_here.statement))
    walk_statement(gsi_stmt(m_here.statement));
  if (ends_uncertainly)
    add(model::OP_CALL);
  m_here.statement = outer;
}

walked_function walker::walk() {
  gimple_seq body = gimple_body(m_function);
  walk_stmt_info info = {};
  walk_gimple_seq(body, find_cleanup_call, nullptr, &info);
  m_has_cleanups = info.callback_result;

  m_here.scope = as_a<gbind *>(gimple_seq_first_stmt(body));
  m_needs_scope = false;
  gimple_seq *statements = gimple_bind_body_ptr(m_here.scope);
  add(model::OP_LABEL, model::code_new_label(&m_code), model::LABEL_ENTRY,
      DECL_SOURCE_LOCATION(m_function));
  walk_sequence(statements);
  m_here.statement = gsi_last(*statements);
  if (!gsi_end_p(m_here.statement))
    gsi_next(&m_here.statement);
  add(model::OP_RETURN);
  if (m_dispatcher != none)
    add_dispatcher();
  for (auto [arc, label] : m_case_arcs)
    element<model::target>(m_code.targets, arc).case_index = m_cases.at(label);
  return std::move(m_walked);
}

bool has_cleanup_call(gimple *statement) {
  if (gimple_code(statement) != GIMPLE_TRY)
    return false;
  for (gimple *s = gimple_seq_first_stmt(gimple_try_cleanup(statement)); s; s = s->next)
    if (is_gimple_call(s) && !gimple_call_internal_p(s) &&
        !gimple_call_builtin_p(s, BUILT_IN_STACK_RESTORE))
      return true;
  return false;
}

walked_function walk_function(tree function, model::body &body, model::code &code) {
  return walker(function, body, code).walk();
}
