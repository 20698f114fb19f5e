#include "plugin/export.h"

#include "plugin/export_trees.h"
#include "plugin/markers.h"
#include "plugin/sources.h"
#include "plugin/state.h"
#include "plugin/walk.h"

#include "gimplify.h"
#include "internal-fn.h"

using model::none;

namespace {

tree_exporter *trees;
std::vector<model::program_statement> statements;
std::vector<model::program_jump> jumps;
std::vector<model::program_function> functions;

model::program_operator operator_of(tree_code code) {
  switch (code) {
#define OPERATOR_CASE(name, gcc_name)                                                              \
  case gcc_name:                                                                                   \
    return model::OPERATOR_##name;
    PROGRAM_OPERATORS(OPERATOR_CASE)
  case CONVERT_EXPR:
  case PAREN_EXPR:
    return model::OPERATOR_CONVERT;
  default:
    return get_gimple_rhs_class(code) == GIMPLE_SINGLE_RHS ? model::OPERATOR_COPY
                                                           : model::OPERATOR_OTHER;
  }
}

class function_exporter {
public:
  explicit function_exporter(tree function)
      : m_function(function), m_at(DECL_SOURCE_LOCATION(function)) {}
  void add(const model::fingerprint &fingerprint);

private:
  void add_sequence(gimple_seq sequence);
  void add_statement(gimple *statement);
  void add_assignment(gimple *assignment);
  void add_call(gcall *call);
  void add_event(gcall *call);
  void add_goto(tree destination);
  void add_switch(gswitch *statement);
  void add_asm(gasm *statement);
  model::program_statement &emit(model::statement_kind kind, tree result,
                                 const std::vector<tree> &operands);
  void add_jump(tree label, tree low = NULL_TREE, tree high = NULL_TREE);
  void resolve_jumps(uint32_t first_jump);

  tree m_function;
  location_t m_at;
  const char *m_irregular = "";
  std::map<tree, uint32_t> m_labels;
  std::vector<tree> m_jump_labels;
  std::vector<uint32_t> m_computed_gotos;
};

model::program_statement &function_exporter::emit(model::statement_kind kind, tree result,
                                                  const std::vector<tree> &operands) {
  statements.push_back({kind,
                        model::OPERATOR_COPY,
                        place_of(m_at),
                        trees->expression_of(result),
                        trees->operands_of(operands),
                        {uint32_t(jumps.size()), 0},
                        none,
                        0});
  return statements.back();
}

void function_exporter::add_jump(tree label, tree low, tree high) {
  auto value = [](tree bound) { return bound ? int64_t(wi::to_widest(bound).elt(0)) : 0; };
  jumps.push_back({none, value(low), value(high ? high : low)});
  m_jump_labels.push_back(label);
  statements.back().jumps.count++;
}

void function_exporter::add_assignment(gimple *assignment) {
  if (gimple_clobber_p(assignment))
    return;
  tree *operands = gimple_op_ptr(assignment, 0);
  model::program_statement &statement = emit(model::STATEMENT_ASSIGN, operands[0],
                                             {operands + 1, operands + gimple_num_ops(assignment)});
  statement.operation = operator_of(gimple_assign_rhs_code(assignment));
  if (statement.operation == model::OPERATOR_OTHER)
    statement.what = trees->text_of(get_tree_code_name(gimple_assign_rhs_code(assignment)));
}

void function_exporter::add_event(gcall *call) {
  uint32_t kind = tree_to_uhwi(gimple_call_arg(call, 0)),
           index = tree_to_uhwi(gimple_call_arg(call, 1));
  if (kind == EVENT_EDGE)
    emit(model::STATEMENT_EDGE, NULL_TREE, {}).edge = index;
  else if (kind == EVENT_MARK && mark_at(index).kind <= model::MARK_SWITCH &&
           mark_at(index).index != none)
    emit(model::STATEMENT_BEGIN, NULL_TREE, {});
}

void function_exporter::add_call(gcall *call) {
  std::vector<tree> operands;
  if (!gimple_call_internal_p(call))
    operands.push_back(gimple_call_fn(call));
  for (unsigned a = 0; a < gimple_call_num_args(call); a++)
    operands.push_back(gimple_call_arg(call, a));
  if (is_call_of(call, marker_calls.event))
    add_event(call);
  else if (is_call_of(call, marker_calls.test))
    emit(model::STATEMENT_ASSIGN, gimple_call_lhs(call), {operands.back()});
  else if (!gimple_call_internal_p(call))
    emit(model::STATEMENT_CALL, gimple_call_lhs(call), operands);
  else if (gimple_call_internal_fn(call) != IFN_ASAN_MARK)
    emit(model::STATEMENT_OTHER, gimple_call_lhs(call), operands).what =
        trees->text_of(internal_fn_name(gimple_call_internal_fn(call)));
}

void function_exporter::add_goto(tree destination) {
  if (TREE_CODE(destination) != LABEL_DECL) {
    m_computed_gotos.push_back(statements.size());
    emit(model::STATEMENT_GOTO, NULL_TREE, {destination});
  } else if (DECL_CONTEXT(destination) != m_function) {
    m_irregular = "a jump out of a nested function";
    emit(model::STATEMENT_RETURN, NULL_TREE, {});
  } else {
    emit(model::STATEMENT_GOTO, NULL_TREE, {});
    add_jump(destination);
  }
}

void function_exporter::add_switch(gswitch *statement) {
  emit(model::STATEMENT_SWITCH, NULL_TREE, {gimple_switch_index(statement)});
  for (unsigned l = 0; l < gimple_switch_num_labels(statement); l++) {
    tree label = gimple_switch_label(statement, l);
    add_jump(CASE_LABEL(label), CASE_LOW(label), CASE_HIGH(label));
  }
}

void function_exporter::add_asm(gasm *statement) {
  std::vector<tree> operands;
  operands.reserve(gimple_asm_noutputs(statement) + gimple_asm_ninputs(statement));
  for (unsigned o = 0; o < gimple_asm_noutputs(statement); o++)
    operands.push_back(TREE_VALUE(gimple_asm_output_op(statement, o)));
  for (unsigned i = 0; i < gimple_asm_ninputs(statement); i++)
    operands.push_back(TREE_VALUE(gimple_asm_input_op(statement, i)));
  emit(model::STATEMENT_OTHER, NULL_TREE, operands).what = trees->text_of("asm");
  for (unsigned l = 0; l < gimple_asm_nlabels(statement); l++)
    add_jump(TREE_VALUE(gimple_asm_label_op(statement, l)));
}

void function_exporter::add_statement(gimple *statement) {
  switch (gimple_code(statement)) {
  case GIMPLE_BIND:
    return add_sequence(gimple_bind_body(as_a<gbind *>(statement)));
  case GIMPLE_TRY:
    add_sequence(gimple_try_eval(statement));
    if (has_cleanup_call(statement)) {
      m_irregular = "a cleanup function";
      add_sequence(gimple_try_cleanup(statement));
    }
    return;
  case GIMPLE_ASSIGN:
    return add_assignment(statement);
  case GIMPLE_CALL:
    return add_call(as_a<gcall *>(statement));
  case GIMPLE_LABEL:
    m_labels[gimple_label_label(as_a<glabel *>(statement))] = statements.size();
    return;
  case GIMPLE_GOTO:
    return add_goto(gimple_goto_dest(statement));
  case GIMPLE_COND:
    emit(model::STATEMENT_IF, NULL_TREE, {gimple_cond_lhs(statement), gimple_cond_rhs(statement)})
        .operation = operator_of(gimple_cond_code(statement));
    add_jump(gimple_cond_false_label(as_a<gcond *>(statement)));
    return add_jump(gimple_cond_true_label(as_a<gcond *>(statement)));
  case GIMPLE_SWITCH:
    return add_switch(as_a<gswitch *>(statement));
  case GIMPLE_ASM:
    return add_asm(as_a<gasm *>(statement));
  case GIMPLE_RETURN: {
    tree value = gimple_return_retval(as_a<greturn *>(statement));
    emit(model::STATEMENT_RETURN, NULL_TREE, std::vector<tree>(value ? 1 : 0, value));
    return;
  }
  default:
    if (!is_gimple_omp(statement))
      return;
    m_irregular = "OpenMP";
    emit(model::STATEMENT_OTHER, NULL_TREE, {}).what = trees->text_of(m_irregular);
    if (gimple_has_substatements(statement))
      add_sequence(gimple_omp_body(statement));
  }
}

/* What the compiler adds has no location, and belongs to what came before it. */
void function_exporter::add_sequence(gimple_seq sequence) {
  for (gimple *statement = gimple_seq_first_stmt(sequence); statement;
       statement = statement->next) {
    if (LOCATION_LOCUS(gimple_location(statement)) >= RESERVED_LOCATION_COUNT)
      m_at = gimple_location(statement);
    add_statement(statement);
  }
}

void function_exporter::resolve_jumps(uint32_t first_jump) {
  for (size_t j = 0; j < m_jump_labels.size(); j++)
    jumps[first_jump + j].to = m_labels.at(m_jump_labels[j]);
  std::vector<uint32_t> taken;
  for (auto [label, statement] : m_labels)
    if (FORCED_LABEL(label))
      taken.push_back(statement);
  std::sort(taken.begin(), taken.end());
  for (uint32_t computed : m_computed_gotos)
    statements[computed].jumps = {uint32_t(jumps.size()), uint32_t(taken.size())};
  for (uint32_t statement : taken)
    jumps.push_back({statement, 0, 0});
}

void function_exporter::add(const model::fingerprint &fingerprint) {
  uint32_t symbol = trees->symbol_of(m_function), first_jump = jumps.size();
  model::items parameters = {uint32_t(trees->symbols.size()), 0},
               code = {uint32_t(statements.size()), 0};
  for (tree parameter = DECL_ARGUMENTS(m_function); parameter; parameter = DECL_CHAIN(parameter)) {
    trees->symbol_of(parameter);
    parameters.count++;
  }
  if (decl_function_context(m_function))
    m_irregular = "a nested function";
  add_sequence(gimple_body(m_function));
  emit(model::STATEMENT_RETURN, NULL_TREE, {});
  resolve_jumps(first_jump);
  code.count = statements.size() - code.first;
  trees->symbols[symbol].function = functions.size();
  trees->symbols[symbol].is_defined = true;
  for (size_t s = parameters.first; s < trees->symbols.size(); s++)
    if (trees->symbols[s].kind < model::SYMBOL_GLOBAL)
      trees->symbols[s].function = functions.size();
  functions.push_back({symbol, parameters, code, fingerprint, trees->text_of(m_irregular)});
}

/* GCC has yet to enter them in its symbol table. */
std::vector<model::program_alias> list_aliases() {
  std::vector<model::program_alias> aliases;
  for (unsigned a = 0; a < vec_safe_length(alias_pairs); a++) {
    auto [alias, name] = (*alias_pairs)[a];
    symtab_node *target = symtab_node::get_for_asmname(name);
    aliases.push_back({trees->symbol_of(alias), target ? trees->symbol_of(target->decl) : none,
                       trees->text_of(IDENTIFIER_POINTER(name)),
                       lookup_attribute("ifunc", DECL_ATTRIBUTES(alias)) != NULL_TREE});
  }
  return aliases;
}

/* A system header's inline functions come in only when something uses them. */
void add_unmeasured_functions() {
  symtab_node *node;
  FOR_EACH_DEFINED_SYMBOL(node)
  if (!DECL_IN_SYSTEM_HEADER(node->decl))
    trees->symbol_of(node->decl);
  for (size_t s = 0; s < trees->symbols.size(); s++) {
    trees->add_initialisers();
    tree function = trees->declarations[s];
    if (TREE_CODE(function) != FUNCTION_DECL || !DECL_SAVED_TREE(function) ||
        fndecl_built_in_p(function))
      continue;
    gimplify_function_tree(function);
    export_function(function, {});
  }
}

} // namespace

void export_function(tree function, const model::fingerprint &fingerprint) {
  if (!trees)
    trees = new tree_exporter;
  function_exporter(function).add(fingerprint);
}

void finish_export(const char *path) {
  if (!trees)
    trees = new tree_exporter;
  std::vector<model::program_alias> aliases = list_aliases();
  add_unmeasured_functions();
  std::vector<model::text_id> sources, macros = trees->hidden_names();
  for (const char *source : source_paths())
    sources.push_back(trees->text_of(source));
  std::vector<model::program_target> target = {
      {uint32_t(POINTER_SIZE / BITS_PER_UNIT), bool(BYTES_BIG_ENDIAN), bool(flag_wrapv),
       targetm.c.excess_precision(EXCESS_PRECISION_TYPE_IMPLICIT) !=
               FLT_EVAL_METHOD_PROMOTE_TO_FLOAT &&
           targetm.c.excess_precision(EXCESS_PRECISION_TYPE_IMPLICIT) !=
               FLT_EVAL_METHOD_PROMOTE_TO_FLOAT16,
       flag_finite_math_only || flag_unsafe_math_optimizations}};
  const auto &text = trees->text;
  const auto &types = trees->types;
  const auto &members = trees->members;
  const auto &symbols = trees->symbols;
  const auto &expressions = trees->expressions;
  const auto &operands = trees->operands;
#define ARRAY_VALUES(type, name) (name).data(), (name).size(),
  model::program program = {PROGRAM_ARRAYS(ARRAY_VALUES) nullptr};
  g_autoptr(GError) failure = nullptr;
  if (!model::program_write(&program, path, &failure))
    error("structcov: cannot write the export: %s", failure->message);
}
