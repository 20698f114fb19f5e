/* The pass runs once a function has its CFG, which tells where the ways of each branch join, and
   before any optimisation. Probes are already there, so they stay as in any other build. */
#include "plugin/trace.h"

#include "plugin/integrity.h"
#include "plugin/state.h"
#include "plugin/trace_steps.h"
#include "plugin/unit.h"

#include "context.h"
#include "gimple-expr.h"
#include "tree-cfg.h"
#include "tree-pass.h"

namespace {

constexpr uint32_t default_limit = 256, largest_limit = 2048;
uint32_t limit; /* in MiB; 0 if this is no trace build */
unsigned first_added, last_added = UINT_MAX;

bool is_added(tree operand) {
  tree base = operand ? get_base_address(operand) : NULL_TREE;
  if (!base || !DECL_P(base))
    return false;
  return (DECL_UID(base) > first_added && DECL_UID(base) < last_added) ||
         (DECL_NAME(base) && g_str_has_prefix(IDENTIFIER_POINTER(DECL_NAME(base)), "__structcov"));
}

bool has_whole_bytes(tree reference) {
  return TREE_CODE(reference) != BIT_FIELD_REF && !contains_bitfld_component_ref_p(reference);
}

/* GCC turns a small memcpy into a load and a store. Returns the load of such a store, so that each
   byte can keep its history; else the statement. */
gimple *source_of_copy(gimple *statement) {
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  gsi_prev(&at);
  gimple *load = gsi_stmt(at);
  bool is_copy =
      load && gimple_assign_load_p(load) && gimple_assign_single_p(statement) &&
      gimple_store_p(statement) && gimple_assign_lhs(load) == gimple_assign_rhs1(statement) &&
      is_gimple_reg(gimple_assign_lhs(load)) &&
      (TREE_CODE(gimple_assign_lhs(load)) == SSA_NAME ||
       DECL_ARTIFICIAL(gimple_assign_lhs(load))) &&
      gimple_lineno(load) == gimple_lineno(statement) &&
      has_whole_bytes(gimple_assign_rhs1(load)) && has_whole_bytes(gimple_assign_lhs(statement));
  return is_copy ? load : statement;
}

class function_tracer {
public:
  void trace();

private:
  void add_entry();
  void add_block(basic_block block);
  void add_statement(gimple *statement);
  void add_computation(gimple *statement, tree result, unsigned first_operand);
  void add_branch(gimple *statement);
  void add_call(gcall *call);
  void add_result(gcall *call);
  void add_asm(gasm *statement);
  void insert_before(gimple *statement);
  void insert_after(gimple *statement);

  step_writer m_steps;
  std::map<basic_block, basic_block> m_joins;
  std::map<basic_block, bool> m_is_join;
};

void function_tracer::insert_before(gimple *statement) {
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  gsi_insert_seq_before(&at, m_steps.take_calls(), GSI_SAME_STMT);
}

void function_tracer::insert_after(gimple *statement) {
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  gimple_seq calls = m_steps.take_calls();
  if (!stmt_ends_bb_p(statement))
    gsi_insert_seq_after(&at, calls, GSI_SAME_STMT);
  else if (edge onward = find_fallthru_edge(gimple_bb(statement)->succs))
    gsi_insert_seq_on_edge(onward, calls);
}

void function_tracer::add_computation(gimple *statement, tree result, unsigned first_operand) {
  planned_step step = {};
  for (unsigned o = first_operand; o < gimple_num_ops(statement); o++)
    m_steps.read(step, gimple_op(statement, o));
  m_steps.write(step, result);
  m_steps.add(step);
}

void function_tracer::add_branch(gimple *statement) {
  planned_step step = {};
  m_steps.read(step, gimple_op(statement, 0));
  if (gimple_code(statement) == GIMPLE_COND)
    m_steps.read(step, gimple_cond_rhs(statement));
  step.to = model::TO_BRANCH;
  basic_block join = m_joins[gimple_bb(statement)];
  step.to_index = join ? join->index : EXIT_BLOCK;
  m_steps.add(step);
}

void function_tracer::add_result(gcall *call) {
  tree result = gimple_call_lhs(call);
  add_call_effects(m_steps, call);
  planned_step step = {};
  step.from = model::FROM_RESULT;
  m_steps.write(step, result);
  m_steps.add(step);
}

void function_tracer::add_call(gcall *call) {
  if (gimple_call_internal_p(call, IFN_VA_ARG)) {
    planned_step step = {};
    step.from = model::FROM_PARAMETER;
    step.from_index = model::none;
    m_steps.write(step, gimple_call_lhs(call));
    m_steps.add(step);
    return insert_before(call);
  }
  if (gimple_call_internal_p(call)) {
    if (gimple_call_lhs(call))
      add_computation(call, gimple_call_lhs(call), 3);
    return insert_before(call);
  }
  /* Nothing may come before setjmp in its block. */
  if (!(gimple_call_flags(call) & ECF_RETURNS_TWICE)) {
    for (unsigned a = 0; a < gimple_call_num_args(call); a++)
      m_steps.add(model::TO_ARGUMENT, gimple_call_arg(call, a));
    planned_step step = {};
    m_steps.read(step, gimple_call_fn(call));
    step.to = model::TO_CALL;
    step.to_index = m_steps.name_index(callee_name(call));
    step.flags = call_flags(call);
    m_steps.add(step);
    insert_before(call);
  }
  if (gimple_call_noreturn_p(call))
    return;
  add_result(call);
  insert_after(call);
}

void function_tracer::add_asm(gasm *statement) {
  for (unsigned o = 0; o < gimple_asm_noutputs(statement); o++) {
    planned_step step = {};
    step.flags = model::STEP_MIXES;
    for (unsigned i = 0; i < gimple_asm_ninputs(statement); i++)
      m_steps.read(step, TREE_VALUE(gimple_asm_input_op(statement, i)));
    m_steps.write(step, TREE_VALUE(gimple_asm_output_op(statement, o)));
    m_steps.add(step);
  }
}

/* A step is logged before its statement runs, so a trace ends with the statement that faulted. */
void function_tracer::add_statement(gimple *statement) {
  switch (gimple_code(statement)) {
  case GIMPLE_CALL:
    return add_call(as_a<gcall *>(statement));
  case GIMPLE_ASSIGN:
    if (!gimple_clobber_p(statement))
      add_computation(source_of_copy(statement), gimple_assign_lhs(statement), 1);
    break;
  case GIMPLE_COND:
  case GIMPLE_SWITCH:
  case GIMPLE_GOTO:
    add_branch(statement);
    break;
  case GIMPLE_ASM:
    add_asm(as_a<gasm *>(statement));
    break;
  case GIMPLE_RETURN:
    m_steps.add(model::TO_RETURN, gimple_return_retval(as_a<greturn *>(statement)));
    break;
  default:
    return;
  }
  insert_before(statement);
}

void function_tracer::add_block(basic_block block) {
  std::vector<gimple *> statements;
  for (gimple_stmt_iterator at = gsi_after_labels(block); !gsi_end_p(at); gsi_next(&at))
    if (!is_instrumentation(gsi_stmt(at)))
      statements.push_back(gsi_stmt(at));
  if (m_is_join[block] && !bb_has_abnormal_pred(block)) {
    m_steps.move_to(block, UNKNOWN_LOCATION);
    m_steps.add(model::TO_NOTHING, NULL_TREE);
    gimple_stmt_iterator start = gsi_after_labels(block);
    gsi_insert_seq_before(&start, m_steps.take_calls(), GSI_SAME_STMT);
  }
  for (gimple *statement : statements) {
    m_steps.move_to(block, gimple_location(statement));
    add_statement(statement);
  }
}

/* Locals must not inherit the writes of an earlier frame at their address. */
void function_tracer::add_entry() {
  basic_block entry = ENTRY_BLOCK_PTR_FOR_FN(cfun);
  m_steps.move_to(entry, UNKNOWN_LOCATION);
  m_steps.add_entry(limit);
  for (unsigned l = 0, count = vec_safe_length(cfun->local_decls); l < count; l++) {
    tree local = (*cfun->local_decls)[l];
    if (!VAR_P(local) || is_global_var(local) || is_gimple_reg(local) || is_added(local) ||
        DECL_HAS_VALUE_EXPR_P(local) || DECL_HARD_REGISTER(local))
      continue;
    planned_step step = {};
    m_steps.write(step, local);
    step.to = model::TO_FRESH;
    m_steps.add(step);
  }
  uint32_t position = 0;
  for (tree parameter = DECL_ARGUMENTS(cfun->decl); parameter; parameter = DECL_CHAIN(parameter)) {
    planned_step step = {};
    step.from = model::FROM_PARAMETER;
    step.from_index = position++;
    m_steps.move_to(entry, DECL_SOURCE_LOCATION(parameter));
    m_steps.write(step, parameter);
    m_steps.add(step);
  }
  gsi_insert_seq_on_edge(single_succ_edge(entry), m_steps.take_calls());
}

void function_tracer::trace() {
  basic_block block;
  calculate_dominance_info(CDI_POST_DOMINATORS);
  FOR_EACH_BB_FN(block, cfun)
  if (EDGE_COUNT(block->succs) > 1)
    m_is_join[m_joins[block] = get_immediate_dominator(CDI_POST_DOMINATORS, block)] = true;
  free_dominance_info(CDI_POST_DOMINATORS);
  add_entry();
  FOR_EACH_BB_FN(block, cfun)
  add_block(block);
  m_steps.finish();
  gsi_commit_edge_inserts();
}

const pass_data trace_pass_data = {
    GIMPLE_PASS, "structcov_trace", OPTGROUP_NONE, TV_NONE, PROP_cfg, 0, 0, 0, 0};

class trace_pass final : public gimple_opt_pass {
public:
  trace_pass() : gimple_opt_pass(trace_pass_data, g) {}

  bool gate(function *code) override {
    tree attributes = DECL_ATTRIBUTES(code->decl);
    return first_added > 0 && !lookup_attribute("naked", attributes) &&
           !lookup_attribute(OPT_OUT_ATTRIBUTE, attributes);
  }

  unsigned execute(function *) override {
    function_tracer().trace();
    return 0;
  }
};

} // namespace

bool choose_trace(const char *value) {
  guint64 number = default_limit;
  if (g_ascii_strcasecmp(value, "on") != 0 &&
      !g_ascii_string_to_unsigned(value, 10, 1, largest_limit, &number, nullptr)) {
    error("structcov: %qs is %qs or a size from 1 to %u MiB, not %qs", "trace", "on", largest_limit,
          value);
    return false;
  }
  limit = number;
  return true;
}

void register_trace_pass(const char *plugin_name) {
  if (limit == 0)
    return;
  register_pass_info place = {new trace_pass, "*build_cgraph_edges", 1, PASS_POS_INSERT_BEFORE};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
}

bool is_instrumentation(gimple *statement) {
  if (gimple_code(statement) == GIMPLE_COND)
    return is_added(gimple_cond_lhs(statement));
  return is_added(gimple_get_lhs(statement)) ||
         (is_gimple_call(statement) && is_added(gimple_call_fndecl(statement)));
}

void begin_instrumentation() { first_added = allocate_decl_uid(); }

void end_instrumentation() {
  last_added = allocate_decl_uid();
  if (limit == 0 && !has_integrity_rules())
    return;
  g_autofree char *assembly =
      STRUCTCOV_BARE_METAL ? nullptr : model::linkage_tracer_assembly(POINTER_SIZE / BITS_PER_UNIT);
  if (assembly)
    symtab->finalize_toplevel_asm(build_string(strlen(assembly) + 1, assembly));
  else
    error("structcov: %qs and %qs need a Linux target; build these tests for the host", "trace",
          "integrity");
}

tree call_tracer(const char *name, bool has_result, std::vector<tree> arguments) {
  static std::map<std::string, tree> functions;
  tree word = pointer_sized_int_node;
  tree &function = functions[name];
  if (!function) {
    std::vector<tree> types(arguments.size(), word);
    function =
        keep(build_fn_decl(name, build_function_type_array(has_result ? word : void_type_node,
                                                           int(types.size()), types.data())));
    /* So a call of it need not end a block, even beside setjmp. */
    DECL_ATTRIBUTES(function) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
  }
  for (tree &argument : arguments)
    argument = fold_convert(word, argument ? argument : size_zero_node);
  return build_call_expr_loc_array(UNKNOWN_LOCATION, function, int(arguments.size()),
                                   arguments.data());
}
