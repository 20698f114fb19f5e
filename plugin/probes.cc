#include "plugin/probes.h"

#include "plugin/globals.h"
#include "plugin/markers.h"
#include "plugin/probe_store.h"
#include "plugin/state.h"

#include "gimple-expr.h"
#include "stor-layout.h"

namespace {

tree record_vector;

tree record_vector_function() {
  if (!record_vector) {
    record_vector = keep(build_fn_decl(
        RECORD_VECTOR_SYMBOL,
        build_function_type_list(void_type_node, ptr_type_node, unsigned_type_node,
                                 const_ptr_type_node, unsigned_type_node, NULL_TREE)));
    declare_hidden(record_vector);
  }
  return record_vector;
}

tree element_of(tree array, tree index) {
  return build4(ARRAY_REF, TREE_TYPE(TREE_TYPE(array)), array, index, NULL_TREE, NULL_TREE);
}

/* One string is far cheaper to compile and assemble than a list of numbers. */
tree build_table(const GArray *numbers) {
  const uint32_t *first = reinterpret_cast<const uint32_t *>(numbers->data);
  uint32_t largest = *std::max_element(first, first + numbers->len);
  unsigned width = largest <= UINT8_MAX ? 1 : largest <= UINT16_MAX ? 2 : 4;
  std::string bytes;
  for (uint32_t n = 0; n < numbers->len; n++)
    for (unsigned b = 0; b < width; b++)
      bytes += char(first[n] >> 8 * (BYTES_BIG_ENDIAN ? width - 1 - b : b));
  tree type = build_array_type_nelts(build_nonstandard_integer_type(HOST_WIDE_INT(8) * width, true),
                                     numbers->len);
  tree table =
      build_decl(BUILTINS_LOCATION, VAR_DECL, create_tmp_var_name("structcov_table"), type);
  DECL_INITIAL(table) = build_string(bytes.size(), bytes.data());
  TREE_TYPE(DECL_INITIAL(table)) = type;
  TREE_STATIC(table) = TREE_READONLY(table) = DECL_ARTIFICIAL(table) = DECL_IGNORED_P(table) = true;
  DECL_USER_ALIGN(table) = true;
  varpool_node::finalize_decl(table);
  return table;
}

class inserter final : statement_sink {
public:
  inserter(const model::plan &plan, const model::body &body, const model::code &code)
      : m_plan(plan), m_body(body), m_code(code) {}
  void add(const model::action &action, const anchor &where);
  void insert_at(anchor &where);

private:
  enum variable_kind { REGISTER, TEMPORARY, KEY };
  tree variable(variable_kind kind, uint32_t index, tree type);
  tree compute(tree_code operation, tree left, tree right = NULL_TREE,
               tree type = sizetype) override;
  tree read(uint32_t source);
  void write(uint32_t target, tree value);
  void add_probe(const model::action &action);
  void add_to_set(model::vector_set set, tree key, uint32_t key_size);
  void add_key_action(const model::action &action);
  void add_tag_action(const model::action &action);
  void emit(gimple *statement) override {
    gimple_seq_add_stmt_without_update(&m_sequence, statement);
  }

  const model::plan &m_plan;
  const model::body &m_body;
  const model::code &m_code;
  gimple_seq m_sequence = nullptr;
  const anchor *m_where = nullptr;
  uint32_t m_scratch_count = 0;
  std::map<std::tuple<gbind *, variable_kind, uint32_t, tree>, tree> m_variables;
  std::map<uint32_t, tree> m_tables;
};

tree inserter::variable(variable_kind kind, uint32_t index, tree type) {
  tree &variable = m_variables[{m_where->scope, kind, index, type}];
  if (!variable) {
    variable = create_tmp_var_raw(type);
    declare_in_scope(variable, m_where->scope);
    /* longjmp restores machine registers to what they were at setjmp. */
    TREE_THIS_VOLATILE(variable) = kind == REGISTER && m_code.returns_twice;
    TREE_SIDE_EFFECTS(variable) = TREE_THIS_VOLATILE(variable);
    TREE_ADDRESSABLE(variable) = kind == KEY;
  }
  return variable;
}

tree inserter::compute(tree_code operation, tree left, tree right, tree type) {
  tree result = variable(TEMPORARY, m_scratch_count++, type);
  emit(right ? gimple_build_assign(result, operation, left, right)
             : gimple_build_assign(result, operation, left));
  return result;
}

tree inserter::read(uint32_t source) {
  if (source == SOURCE_OUTCOME)
    return compute(NOP_EXPR, gimple_call_arg(gsi_stmt(m_where->statement)->prev, 2));
  tree value = variable(REGISTER, source, sizetype);
  return TREE_THIS_VOLATILE(value) ? compute(VAR_DECL, value) : value;
}

void inserter::write(uint32_t target, tree value) {
  emit(gimple_build_assign(variable(REGISTER, target, sizetype), value));
}

void inserter::add_probe(const model::action &action) {
  tree index = size_int(HOST_WIDE_INT(m_body.function.first_probe) + action.value);
  for (uint32_t i = 0; i < action.index_count; i++) {
    tree term = read(action.indexes[i].source);
    if (action.indexes[i].stride > 1)
      term = compute(MULT_EXPR, term, size_int(action.indexes[i].stride));
    index = compute(PLUS_EXPR, term, index);
  }
  emit_probe_store(*this, index, m_body.function.first_probe);
}

void inserter::add_to_set(model::vector_set set, tree key, uint32_t key_size) {
  tree address = compute(POINTER_PLUS_EXPR, build_fold_addr_expr(sets_array()),
                         size_int(set.offset), ptr_type_node);
  emit(gimple_build_call(record_vector_function(), 4, address,
                         build_int_cst(unsigned_type_node, set.capacity), build_fold_addr_expr(key),
                         build_int_cst(unsigned_type_node, key_size)));
}

void inserter::add_key_action(const model::action &action) {
  const model::decision &decision = element<model::decision>(m_body.decisions, action.target);
  uint32_t size = model::vector_key_size(&decision);
  tree byte_type = unsigned_char_type_node;
  tree key = variable(KEY, action.target, build_array_type_nelts(byte_type, size));
  if (action.kind == model::ACTION_CLEAR_KEY) {
    emit(gimple_build_assign(key, build_constructor(TREE_TYPE(key), nullptr)));
  } else if (action.kind == model::ACTION_SET_KEY_BIT) {
    tree byte =
        compute(ARRAY_REF, element_of(key, size_int(action.value / 8)), NULL_TREE, byte_type);
    byte = compute(BIT_IOR_EXPR, byte, build_int_cst(byte_type, 1 << action.value % 8), byte_type);
    emit(gimple_build_assign(element_of(key, size_int(action.value / 8)), byte));
  } else {
    add_to_set(decision.set, key, size);
  }
}

void inserter::add_tag_action(const model::action &action) {
  const model::global_access &access = m_body.function.globals[action.target];
  tree word = word_of(element<model::global>(m_code.globals, action.source));
  if (action.kind == model::ACTION_RECORD_TAG)
    return add_to_set(access.set, word, TAG_SIZE);
  uint32_t tag = BYTES_BIG_ENDIAN ? GUINT32_SWAP_LE_BE(access.tag) : access.tag;
  emit(gimple_build_assign(word, build_int_cst(TREE_TYPE(word), tag)));
}

void inserter::add(const model::action &action, const anchor &where) {
  m_where = &where;
  m_scratch_count = 0;
  switch (action.kind) {
  case model::ACTION_PROBE:
    return add_probe(action);
  case model::ACTION_SET:
    return write(action.target, size_int(action.value));
  case model::ACTION_ADD:
    return write(action.target, compute(PLUS_EXPR, read(action.source), size_int(action.value)));
  case model::ACTION_LOOK_UP: {
    tree &table = m_tables[action.value];
    if (!table)
      table = build_table(static_cast<GArray *>(m_plan.tables->pdata[action.value]));
    tree entry = element_of(table, read(action.source));
    return write(action.target,
                 compute(NOP_EXPR, compute(ARRAY_REF, entry, NULL_TREE, TREE_TYPE(entry))));
  }
  case model::ACTION_NAME_EDGE:
    return emit(gimple_build_call(marker_calls.event, 3, build_number(EVENT_EDGE),
                                  build_number(action.target), build_number(0)));
  case model::ACTION_LEAVE_TAG:
  case model::ACTION_RECORD_TAG:
    return add_tag_action(action);
  default:
    return add_key_action(action);
  }
}

void inserter::insert_at(anchor &where) {
  gimple_stmt_iterator at = where.statement;
  location_t location = gsi_end_p(at) ? UNKNOWN_LOCATION : gimple_location(gsi_stmt(at));
  gimple_seq actions = std::exchange(m_sequence, nullptr);
  gimple_seq_set_location(actions, location);
  if (!where.label) {
    gsi_insert_seq_before_without_update(&at, actions, GSI_SAME_STMT);
    return;
  }
  /* branch to detour;  detour: actions; goto label;  and an asm goto can also fall through. */
  tree detour = create_artificial_label(location);
  tree past =
      gimple_code(gsi_stmt(at)) == GIMPLE_ASM ? create_artificial_label(location) : NULL_TREE;
  if (past)
    emit(gimple_build_goto(past));
  emit(gimple_build_label(detour));
  gimple_seq_add_seq_without_update(&m_sequence, actions);
  emit(gimple_build_goto(std::exchange(*where.label, detour)));
  if (past)
    emit(gimple_build_label(past));
  gsi_insert_seq_after_without_update(&at, std::exchange(m_sequence, nullptr), GSI_SAME_STMT);
}

} // namespace

void insert_probes(const model::plan &plan, const model::body &body, const model::code &code,
                   walked_function &walked) {
  inserter inserter(plan, body, code);
  for (uint32_t a = 0; a < plan.actions->len; a++) {
    const model::action *action = &element<model::action>(plan.actions, a);
    auto on_arc = walked.arc_anchors.find(action->arc);
    anchor &where = on_arc != walked.arc_anchors.end()
                        ? on_arc->second
                        : walked.anchors[model::instruction_at(&code, action->instruction)->anchor];
    inserter.add(*action, where);
    if (a + 1 == plan.actions->len || action[1].instruction != action->instruction ||
        action[1].arc != action->arc)
      inserter.insert_at(where);
  }
}
