#include "plugin/objects.h"

#include "plugin/globals.h"
#include "plugin/state.h"

namespace {

bool is_constant_initialiser(tree value) {
  if (TREE_CODE(value) != CONSTRUCTOR)
    return value != error_mark_node && !TREE_SIDE_EFFECTS(value) &&
           TREE_CONSTANT(c_fully_fold(value, true, nullptr));
  unsigned index;
  tree part;
  FOR_EACH_CONSTRUCTOR_VALUE(CONSTRUCTOR_ELTS(value), index, part)
  if (!is_constant_initialiser(part))
    return false;
  return true;
}

/* Remembered, because marking and gimplifying a local take its initialiser apart. */
bool is_constant(tree declaration) {
  static std::map<unsigned, bool> known;
  tree type = strip_array_types(TREE_TYPE(declaration));
  if (!VAR_P(declaration) || !TYPE_READONLY(type) || TYPE_VOLATILE(type))
    return false;
  auto [entry, is_new] = known.emplace(DECL_UID(declaration), false);
  if (is_new && DECL_INITIAL(declaration))
    entry->second = TREE_STATIC(declaration) || is_constant_initialiser(DECL_INITIAL(declaration));
  return entry->second;
}

/* It is an array, a structure or a pointer as the target pleases, so figures would differ. */
bool is_va_list(tree type) {
  if (TREE_CODE(va_list_type_node) == ARRAY_TYPE && POINTER_TYPE_P(type))
    return TYPE_MAIN_VARIANT(TREE_TYPE(type)) == TYPE_MAIN_VARIANT(TREE_TYPE(va_list_type_node));
  for (tree name; type && (name = TYPE_NAME(type)) && TREE_CODE(name) == TYPE_DECL;
       type = DECL_ORIGINAL_TYPE(name))
    if (DECL_NAME(name) && id_equal(DECL_NAME(name), "__builtin_va_list"))
      return true;
  return false;
}

/* A store to half of a complex number or to a vector's element leaves the rest to be read. */
bool has_unseen_reads(tree type) {
  return TYPE_VOLATILE(type) || TREE_CODE(type) == COMPLEX_TYPE || VECTOR_TYPE_P(type);
}

/* Whether other functions or pointers can reach the variable. */
bool is_shared(tree declaration) {
  return is_global_var(declaration) || TREE_ADDRESSABLE(declaration) || DECL_NONLOCAL(declaration);
}

tree without_conversions(tree expression) {
  while (CONVERT_EXPR_P(expression) || TREE_CODE(expression) == NON_LVALUE_EXPR)
    expression = TREE_OPERAND(expression, 0);
  return expression;
}

} // namespace

uint32_t object_table::add(uint32_t whole, tree key, tree type, const std::string &name) {
  auto [entry, is_new] = m_known.emplace(std::make_pair(whole, key), m_code.objects->len);
  if (!is_new)
    return entry->second;
  model::object object = {keep(name.c_str()),
                          whole,
                          key == NULL_TREE,
                          TREE_CODE(type) == ARRAY_TYPE || TREE_CODE(type) == UNION_TYPE,
                          whole != model::none
                              ? at(whole).holds_value_on_entry
                              : TREE_CODE(key) == PARM_DECL || !auto_var_in_fn_p(key, m_function),
                          key == NULL_TREE || has_unseen_reads(type) ||
                              (whole != model::none ? at(whole).has_unseen_reads : is_shared(key)),
                          0,
                          0};
  m_variables.push_back(whole == model::none ? key : m_variables[whole]);
  if (key && (whole == model::none || VAR_P(m_variables[whole])))
    add_globals(m_code, object, m_variables.back(), type);
  g_array_append_val(m_code.objects, object);
  return entry->second;
}

uint32_t object_table::of_declaration(tree declaration) {
  auto known = m_known.find({model::none, declaration});
  if (known != m_known.end())
    return known->second;
  const char *name = DECL_NAME(declaration) ? IDENTIFIER_POINTER(DECL_NAME(declaration)) : "";
  if (DECL_ARTIFICIAL(declaration) || !g_hash_table_contains(m_body.written_names, name) ||
      is_constant(declaration) || is_va_list(TREE_TYPE(declaration)))
    return model::none;
  return add(model::none, declaration, TREE_TYPE(declaration), name);
}

uint32_t object_table::of_member(tree reference) {
  uint32_t whole = named_by(TREE_OPERAND(reference, 0));
  if (whole == model::none || (at(whole).is_approximate && !at(whole).is_pointee))
    return whole;
  tree field = TREE_OPERAND(reference, 1);
  if (TREE_CODE(DECL_CONTEXT(field)) == UNION_TYPE) /* *p, of a union */
    return add(whole, DECL_CONTEXT(field), DECL_CONTEXT(field),
               "*" + std::string(at(at(whole).whole).name));
  std::string name = at(whole).name;
  if (!at(whole).is_pointee && !g_str_has_suffix(at(whole).name, "->"))
    name += DECL_NAME(field) ? "." : "";
  if (DECL_NAME(field))
    name += IDENTIFIER_POINTER(DECL_NAME(field));
  else if (TREE_CODE(TREE_TYPE(field)) == UNION_TYPE)
    name += g_str_has_suffix(name.c_str(), "->") ? "(union)" : ".(union)";
  return add(whole, field, TREE_TYPE(field), name);
}

uint32_t object_table::of_pointee(tree reference) {
  tree pointer = without_conversions(TREE_OPERAND(reference, 0));
  if (TREE_CODE(pointer) == PARM_DECL && RECORD_OR_UNION_TYPE_P(TREE_TYPE(reference))) {
    uint32_t whole = of_declaration(pointer);
    return whole == model::none
               ? whole
               : add(whole, NULL_TREE, TREE_TYPE(reference), at(whole).name + std::string("->"));
  }
  uint32_t array = pointed_to_by(pointer);
  return array != model::none && at(array).is_approximate ? array : model::none;
}

uint32_t object_table::named_by(tree reference) {
  switch (TREE_CODE(reference)) {
  case VAR_DECL:
  case PARM_DECL:
    return of_declaration(reference);
  case COMPONENT_REF:
    return of_member(reference);
  case INDIRECT_REF:
    return of_pointee(reference);
  default:
    return handled_component_p(reference) ? named_by(TREE_OPERAND(reference, 0)) : model::none;
  }
}

uint32_t object_table::pointed_to_by(tree address) {
  address = without_conversions(address);
  if (TREE_CODE(address) == POINTER_PLUS_EXPR)
    return pointed_to_by(TREE_OPERAND(address, 0));
  return TREE_CODE(address) == ADDR_EXPR ? named_by(TREE_OPERAND(address, 0)) : model::none;
}
