#include "plugin/integrity_rule.h"

#include "gimple-expr.h"
#include "gimplify.h"
#include "stor-layout.h"

namespace {

tree wide(tree value) { return fold_convert(uint64_type_node, value); }
tree wide(uint64_t number) { return build_int_cst(uint64_type_node, int64_t(number)); }

tree compute(tree_code operation, tree left, tree right) {
  return fold_build2(operation, TREE_TYPE(left), left, right);
}

tree compare(tree_code operation, tree left, tree right) {
  return fold_build2(operation, boolean_type_node, left, right);
}

tree is_nonzero(tree value) { return compare(NE_EXPR, value, build_zero_cst(TREE_TYPE(value))); }

tree choose(tree condition, tree if_true, tree if_false) {
  return fold_build3(COND_EXPR, TREE_TYPE(if_true), condition, if_true, if_false);
}

tree address_of(tree object) {
  mark_addressable(object);
  return fold_convert(sizetype, build_fold_addr_expr(unshare_expr(object)));
}

tree type_of(model::number_kind kind) {
  return kind == model::NUMBER_DOUBLE   ? double_type_node
         : kind == model::NUMBER_SIGNED ? long_long_integer_type_node
                                        : long_long_unsigned_type_node;
}

tree_code code_of(model::program_operator operation) {
#define OPERATOR_CODE(name, gcc_name) gcc_name,
  static const tree_code codes[] = {NOP_EXPR, PROGRAM_OPERATORS(OPERATOR_CODE)};
  return codes[operation];
}

/* No operation traps or is undefined: integers wrap, and dividing one by zero gives zero. */
tree operate(tree_code code, tree left, tree right) {
  tree type = TREE_TYPE(left), zero = build_zero_cst(type);
  if (TREE_CODE_CLASS(code) == tcc_comparison)
    return compare(code, left, right);
  if (FLOAT_TYPE_P(type))
    return compute(code, left, right);
  if (code == LSHIFT_EXPR || code == RSHIFT_EXPR)
    return compute(code, left, compute(BIT_AND_EXPR, wide(right), wide(63)));
  if (code != TRUNC_DIV_EXPR && code != TRUNC_MOD_EXPR)
    return fold_convert(type, compute(code, wide(left), wide(right)));
  tree result = compute(code, left, right);
  if (!TYPE_UNSIGNED(type))
    result = choose(compare(EQ_EXPR, right, build_minus_one_cst(type)),
                    code == TRUNC_MOD_EXPR ? zero : operate(MINUS_EXPR, zero, left), result);
  return choose(is_nonzero(right), result, zero);
}

uint64_t width_of(const model::program_type &type, const model::input_place &place) {
  return place.is_bit_field ? type.precision : type.size * BITS_PER_UNIT;
}

} // namespace

bit_range bits_at(tree address, tree size) {
  return {compute(MULT_EXPR, wide(address), wide(BITS_PER_UNIT)),
          compute(MULT_EXPR, wide(size), wide(BITS_PER_UNIT))};
}

bit_range bits_of(tree reference) {
  poly_int64 count, position;
  tree offset;
  machine_mode mode;
  int is_unsigned, is_reversed, is_volatile = 0;
  tree address = address_of(get_inner_reference(reference, &count, &position, &offset, &mode,
                                                &is_unsigned, &is_reversed, &is_volatile));
  if (offset)
    address = compute(PLUS_EXPR, address, fold_convert(sizetype, offset));
  return {compute(PLUS_EXPR, bits_at(address, size_zero_node).first,
                  wide(constant_lower_bound(position))),
          wide(MAX(constant_lower_bound(count), 0))};
}

/* The parser sees the variables as the parameters of a program's only function. */
bound_rule::bound_rule(const char *path, const model::integrity_rule &rule,
                       std::vector<tree> variables, const std::vector<tree> &enumerations)
    : text(rule.text), m_variables(std::move(variables)) {
  std::vector<model::program_symbol> symbols(m_variables.size());
  for (size_t v = 0; v < symbols.size(); v++) {
    symbols[v].name = m_trees.text_of(IDENTIFIER_POINTER(DECL_NAME(m_variables[v])));
    symbols[v].type = m_trees.type_of(TREE_TYPE(m_variables[v]));
  }
  for (tree enumeration : enumerations)
    m_trees.type_of(enumeration);
  model::program_function function = {};
  function.parameters.count = symbols.size();
  model::program program = {};
  program.text = m_trees.text.c_str();
  program.types = m_trees.types.data();
  program.types_count = m_trees.types.size();
  program.members = m_trees.members.data();
  program.symbols = symbols.data();
  program.functions = &function;
  g_autoptr(GError) failure = nullptr;
  m_assumption = model::assumption_parse(&program, 0, rule.condition, &failure);
  if (!m_assumption && failure->code == model::ASSUMPTION_MALFORMED && !seen_error())
    error_at(UNKNOWN_LOCATION, "structcov: %s:%u: %s", path, rule.line, failure->message);
  if (m_assumption)
    add_places(m_assumption->whole);
  /* Even finding what lies behind a second pointer could fault. */
  if (std::any_of(places.begin(), places.end(), [](auto watched) { return !watched.place; })) {
    if (!seen_error())
      error_at(UNKNOWN_LOCATION, "structcov: %s:%u: a name in a rule can follow only one pointer",
               path, rule.line);
    places.clear();
  }
}

watched_place bound_rule::place_of(const model::clause *clause) const {
  const model::input_place *first = &element<model::input_place>(clause->places, 0);
  tree variable = m_variables[first->index];
  if (clause->places->len == 1)
    return {variable, first, nullptr};
  return {variable, clause->places->len == 2 ? first + 1 : nullptr, first};
}

void bound_rule::add_places(const model::clause *clause) {
  m_tests_pointer |= clause->kind == model::NUMBER_POINTER;
  if (clause->places) {
    places.push_back(place_of(clause));
  } else if (clause->left) {
    add_places(clause->left);
    add_places(clause->right);
  }
}

tree bound_rule::base_of(const watched_place &watched) const {
  return watched.pointer
             ? fold_convert(sizetype, value_at({watched.variable, watched.pointer, nullptr}))
             : address_of(watched.variable);
}

tree bound_rule::value_at(const watched_place &watched) const {
  if (!watched.pointer && is_gimple_reg(watched.variable))
    return watched.variable;
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a name in a rule has a place. */
  const model::program_type &described = m_trees.types[watched.place->type];
  uint64_t width = width_of(described, *watched.place), bit = watched.place->bit % BITS_PER_UNIT;
  tree type = described.kind != model::TYPE_KIND_FLOAT
                  ? build_nonstandard_integer_type(HOST_WIDE_INT(width), !described.is_signed)
              : described.size == sizeof(float) ? float_type_node
                                                : double_type_node;
  tree stored = watched.place->is_bit_field
                    ? build_array_type_nelts(char_type_node, CEIL(bit + width, BITS_PER_UNIT))
                    : build_aligned_type(type, BITS_PER_UNIT);
  tree value = build2(MEM_REF, stored, fold_convert(ptr_type_node, base_of(watched)),
                      build_int_cst(build_pointer_type(char_type_node),
                                    int64_t(watched.place->bit / BITS_PER_UNIT)));
  if (watched.place->is_bit_field)
    value = build3(BIT_FIELD_REF, type, value, bitsize_int(width), bitsize_int(bit));
  value = fold_convert(type, value);
  return watched.pointer ? choose(is_nonzero(base_of(watched)), value, build_zero_cst(type))
                         : value;
}

tree bound_rule::value_of(const model::clause *clause) const {
  tree type = type_of(clause->kind);
  if (clause->places)
    return fold_convert(type, value_at(place_of(clause)));
  if (!clause->left)
    return fold_build1(VIEW_CONVERT_EXPR, type, wide(clause->bits));
  tree common = type_of(MAX(clause->left->kind, clause->right->kind));
  return fold_convert(type, operate(code_of(clause->operation),
                                    fold_convert(common, value_of(clause->left)),
                                    fold_convert(common, value_of(clause->right))));
}

tree bound_rule::overlaps(const watched_place &watched, bit_range written) const {
  tree first =
      compute(PLUS_EXPR, bits_at(base_of(watched), size_zero_node).first, wide(watched.place->bit));
  tree count = wide(width_of(m_trees.types[watched.place->type], *watched.place));
  return compare(TRUTH_AND_EXPR,
                 compare(LT_EXPR, first, compute(PLUS_EXPR, written.first, written.count)),
                 compare(LT_EXPR, written.first, compute(PLUS_EXPR, first, count)));
}

/* A rule that tests a pointer says itself what a null one means. */
tree bound_rule::is_evaluable() const {
  tree all = boolean_true_node;
  for (const watched_place &watched : places)
    if (watched.pointer && !m_tests_pointer)
      all = compare(TRUTH_AND_EXPR, all, is_nonzero(base_of(watched)));
  return all;
}

tree bound_rule::holds() const { return is_nonzero(value_of(m_assumption->whole)); }
