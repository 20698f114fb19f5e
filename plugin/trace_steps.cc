#include "plugin/trace_steps.h"

#include "plugin/sources.h"
#include "plugin/state.h"
#include "plugin/trace.h"

#include "gimple-expr.h"
#include "gimplify-me.h"
#include "gimplify.h"

namespace {

bool is_register(tree operand) {
  return TREE_CODE(operand) == SSA_NAME ||
         (DECL_P(operand) &&
          (is_gimple_reg(operand) || (VAR_P(operand) && DECL_HARD_REGISTER(operand))));
}

tree without_size(tree operand) {
  return TREE_CODE(operand) == WITH_SIZE_EXPR ? TREE_OPERAND(operand, 0) : operand;
}

bool is_in_memory(tree operand) {
  tree base = get_base_address(without_size(operand));
  return base && !is_register(base) &&
         (TREE_CODE(base) == MEM_REF || VAR_P(base) || TREE_CODE(base) == PARM_DECL ||
          TREE_CODE(base) == RESULT_DECL);
}

/* As a user would name it, without subscripts: "a.b" or "p->b". */
std::string path_of(tree reference) {
  if (DECL_P(reference))
    return DECL_NAME(reference) && !DECL_ARTIFICIAL(reference)
               ? IDENTIFIER_POINTER(DECL_NAME(reference))
               : "";
  if (!handled_component_p(reference) && TREE_CODE(reference) != MEM_REF &&
      TREE_CODE(reference) != ADDR_EXPR)
    return "";
  tree inner = TREE_OPERAND(reference, 0);
  std::string path = path_of(inner);
  if (TREE_CODE(reference) != COMPONENT_REF || path.empty() ||
      !DECL_NAME(TREE_OPERAND(reference, 1)))
    return path;
  return path + (TREE_CODE(inner) == MEM_REF ? "->" : ".") + path_of(TREE_OPERAND(reference, 1));
}

template <typename T> GVariant *words_of(const std::vector<T> &items) {
  return g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, items.data(),
                                   items.size() * sizeof(T) / sizeof(uint32_t), sizeof(uint32_t));
}

} // namespace

step_writer::step_writer()
    : m_description(create_tmp_reg(pointer_sized_int_node)),
      m_frame(create_tmp_reg(pointer_sized_int_node)) {}

void step_writer::move_to(basic_block block, location_t at) {
  m_block = block->index;
  m_at = LOCATION_LOCUS(at) >= RESERVED_LOCATION_COUNT ? place_of(at) : model::place{};
  if (m_at.source >= structcov.unit->source_count)
    m_at = {};
}

uint32_t step_writer::name_index(const std::string &name) {
  auto [entry, is_new] = m_name_indexes.emplace(name, m_names.size());
  if (is_new)
    m_names.push_back(name);
  return entry->second;
}

uint32_t step_writer::register_of(tree variable) {
  auto [entry, is_new] = m_registers.emplace(variable, m_names.size());
  if (is_new)
    m_names.push_back(path_of(variable));
  return entry->second;
}

void step_writer::read_registers(planned_step &step, tree expression) {
  if (!expression)
    return;
  if (is_register(expression))
    step.reads.push_back(register_of(expression));
  else if (TREE_CODE(expression) == CONSTRUCTOR)
    for (unsigned e = 0; e < CONSTRUCTOR_NELTS(expression); e++)
      read_registers(step, CONSTRUCTOR_ELT(expression, e)->value);
  else if (EXPR_P(expression))
    for (int o = 0; o < TREE_OPERAND_LENGTH(expression); o++)
      read_registers(step, TREE_OPERAND(expression, o));
}

/* Returns the address, and gives the step its size. */
tree step_writer::locate(planned_step &step, tree reference, uint32_t &name) {
  poly_int64 bit_count, bit_position;
  tree offset;
  machine_mode mode;
  int is_unsigned, is_reversed, is_volatile = 0;
  tree base = get_inner_reference(without_size(reference), &bit_count, &bit_position, &offset,
                                  &mode, &is_unsigned, &is_reversed, &is_volatile);
  name = name_index(path_of(without_size(reference)));
  HOST_WIDE_INT bits = MAX(constant_lower_bound(bit_count), 0),
                first = constant_lower_bound(bit_position);
  if (first % BITS_PER_UNIT || bits % BITS_PER_UNIT) {
    step.first_bit = first & (BITS_PER_UNIT - 1);
    step.bit_count = bits;
  }
  if (TREE_CODE(reference) == WITH_SIZE_EXPR)
    step.size = TREE_OPERAND(reference, 1);
  else if (!step.size)
    step.size = size_int(bits / BITS_PER_UNIT);
  mark_addressable(base);
  tree address = fold_convert(sizetype, build_fold_addr_expr(unshare_expr(base)));
  if (offset)
    address = size_binop(PLUS_EXPR, address, fold_convert(sizetype, unshare_expr(offset)));
  return size_binop(PLUS_EXPR, address, size_int(first >> LOG2_BITS_PER_UNIT));
}

void step_writer::read(planned_step &step, tree operand) {
  read_registers(step, operand);
  if (operand && is_in_memory(operand)) {
    step.from = model::FROM_MEMORY;
    step.from_address = locate(step, operand, step.from_index);
  }
}

void step_writer::write(planned_step &step, tree operand) {
  if (!operand)
    return;
  if (!is_register(operand))
    read_registers(step, operand);
  if (is_in_memory(operand)) {
    step.to = model::TO_MEMORY;
    step.to_address = locate(step, operand, step.to_index);
  } else if (tree base = get_base_address(operand)) {
    step.to = model::TO_REGISTER;
    step.to_index = register_of(base);
  }
}

void step_writer::list(planned_step &step) {
  step.source = m_sources.emplace(m_at.source, m_sources.size()).first->second;
  step.line = m_at.line;
  step.block = m_block;
  step.first_read = m_reads.size();
  step.read_count = step.reads.size();
  m_reads.insert(m_reads.end(), step.reads.begin(), step.reads.end());
  m_steps.push_back(step);
}

void step_writer::emit(tree expression) {
  push_gimplify_context();
  gimplify_and_add(unshare_expr(expression), &m_calls);
  pop_gimplify_context(nullptr);
}

void step_writer::add_entry(uint32_t limit) {
  planned_step step = {};
  step.to = model::TO_ENTRY;
  list(step);
  m_describing = gimple_build_assign(m_description, NOP_EXPR, null_pointer_node);
  gimple_seq_add_stmt_without_update(&m_calls, m_describing);
  emit(build2(MODIFY_EXPR, void_type_node, m_frame,
              call_tracer("__structcov_trace_enter", true, {m_description, size_int(limit)})));
}

void step_writer::add(planned_step step) {
  emit(call_tracer("__structcov_trace_step", false,
                   {m_description, m_frame, size_int(m_steps.size()), step.to_address,
                    step.from_address, step.size}));
  list(step);
}

void step_writer::add(model::step_target to, tree operand) {
  planned_step step = {};
  step.to = to;
  read(step, operand);
  add(step);
}

gimple_seq step_writer::take_calls() { return std::exchange(m_calls, nullptr); }

void step_writer::finish() {
  std::vector<GVariant *> sources(m_sources.size());
  for (auto [in_unit, index] : m_sources) {
    const model::source &source = structcov.unit->sources[in_unit];
    sources[index] = g_variant_new("(^ay^ay)", source.path, source.sha256 ? source.sha256 : "");
  }
  std::vector<const char *> names(m_names.size());
  std::transform(m_names.begin(), m_names.end(), names.begin(),
                 [](const std::string &name) { return name.c_str(); });
  g_autofree char *name = g_utf8_make_valid(path_of(current_function_decl).c_str(), -1);
  GVariant *parts[] = {g_variant_new_string(name),
                       g_variant_new_uint32(list_length(DECL_ARGUMENTS(current_function_decl))),
                       g_variant_new_array(nullptr, sources.data(), sources.size()),
                       g_variant_new_bytestring_array(names.data(), gssize(names.size())),
                       words_of(m_steps),
                       words_of(m_reads)};
  g_autoptr(GVariant) all = g_variant_ref_sink(g_variant_new_tuple(parts, G_N_ELEMENTS(parts)));
  g_autofree char *text = g_base64_encode(static_cast<const guchar *>(g_variant_get_data(all)),
                                          g_variant_get_size(all));
  gimple_assign_set_rhs1(m_describing, build_string_literal(strlen(text) + 1, text));
}
