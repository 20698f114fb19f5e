#include "plugin/export_trees.h"

#include "plugin/compat.h"
#include "plugin/sources.h"

#include "calls.h"
#include "real.h"

using model::none;

namespace {

const char *name_of(tree declaration) {
  return declaration && DECL_NAME(declaration) ? IDENTIFIER_POINTER(DECL_NAME(declaration)) : "";
}

std::string spelling_of(tree type) {
  tree name = TYPE_NAME(type);
  if (!name || TREE_CODE(name) == TYPE_DECL)
    return name_of(name);
  const char *tag = TREE_CODE(type) == RECORD_TYPE  ? "struct "
                    : TREE_CODE(type) == UNION_TYPE ? "union "
                                                    : "enum ";
  return std::string(tag) + IDENTIFIER_POINTER(name);
}

bool is_local(tree type) {
  tree name = TYPE_NAME(type), context = TYPE_CONTEXT(TYPE_MAIN_VARIANT(type));
  if (name && TREE_CODE(name) == TYPE_DECL)
    context = DECL_CONTEXT(name);
  return context && TREE_CODE(context) != TRANSLATION_UNIT_DECL;
}

/* A narrow bit-field's type has lost the qualifier. */
tree type_of_access(tree operand) {
  tree type = TREE_TYPE(operand);
  return REFERENCE_CLASS_P(operand) && TREE_THIS_VOLATILE(operand) && INTEGRAL_TYPE_P(type)
             ? build_qualified_type(type, TYPE_QUALS(type) | TYPE_QUAL_VOLATILE)
             : type;
}

bool has_asm_label(tree declaration) {
  return VAR_P(declaration) && is_global_var(declaration) &&
         DECL_ASSEMBLER_NAME_SET_P(declaration) &&
         *IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(declaration)) == '*';
}

bool is_exposed(tree declaration) {
  return VAR_P(declaration) && is_global_var(declaration) &&
         (DECL_SECTION_NAME(declaration) || DECL_PRESERVE_P(declaration) ||
          has_asm_label(declaration));
}

model::type_kind kind_of(tree type) {
  switch (TREE_CODE(type)) {
  case VOID_TYPE:
    return model::TYPE_KIND_VOID;
  case REAL_TYPE:
    return model::TYPE_KIND_FLOAT;
  case POINTER_TYPE:
    return model::TYPE_KIND_POINTER;
  case ARRAY_TYPE:
    return model::TYPE_KIND_ARRAY;
  case RECORD_TYPE:
    return model::TYPE_KIND_STRUCT;
  case UNION_TYPE:
    return model::TYPE_KIND_UNION;
  case FUNCTION_TYPE:
    return model::TYPE_KIND_FUNCTION;
  default:
    return INTEGRAL_TYPE_P(type) ? model::TYPE_KIND_INTEGER : model::TYPE_KIND_OTHER;
  }
}

model::symbol_kind kind_of_symbol(tree declaration) {
  if (TREE_CODE(declaration) == FUNCTION_DECL)
    return model::SYMBOL_FUNCTION;
  if (TREE_CODE(declaration) == PARM_DECL)
    return model::SYMBOL_PARAMETER;
  if (VAR_P(declaration) && is_global_var(declaration))
    return TREE_STATIC(declaration) && decl_function_context(declaration)
               ? model::SYMBOL_STATIC_LOCAL
               : model::SYMBOL_GLOBAL;
  return VAR_P(declaration) && !DECL_ARTIFICIAL(declaration) ? model::SYMBOL_LOCAL
                                                             : model::SYMBOL_TEMPORARY;
}

int64_t bits_of_double(tree constant) {
  REAL_VALUE_TYPE value;
  long halves[2];
  real_convert(&value, DFmode, TREE_REAL_CST_PTR(constant));
  real_to_target(halves, &value, DFmode);
  bool is_high_first = FLOAT_WORDS_BIG_ENDIAN;
  return int64_t(uint64_t(uint32_t(halves[!is_high_first])) << 32 |
                 uint32_t(halves[is_high_first]));
}

bool has_fixed_place(tree field) { return TREE_CODE(DECL_FIELD_OFFSET(field)) == INTEGER_CST; }

} // namespace

model::text_id tree_exporter::text_of(const char *string) {
  auto [entry, is_new] = m_texts.emplace(string, *string ? text.size() : 0);
  if (is_new && *string)
    text.append(string, strlen(string) + 1);
  return entry->second;
}

std::vector<model::text_id> tree_exporter::hidden_names() {
  std::vector<model::text_id> names;
  for (const auto &[spelling, id] : m_texts) {
    size_t word = spelling.rfind(' ') + 1; /* after "struct" */
    const auto *name = reinterpret_cast<const unsigned char *>(spelling.c_str() + word);
    if (*name && cpp_defined(parse_in, name, int(spelling.size() - word)))
      names.push_back(id + word);
  }
  return names;
}

/* They are added together and typed afterwards, since typing one may add other members. */
model::items tree_exporter::members_of(tree type) {
  auto known = m_members.find(type);
  if (known != m_members.end())
    return known->second;
  uint32_t first = members.size();
  std::vector<tree> member_types;
  auto add_member = [&](const char *name, tree member_type, int64_t position, bool is_bit_field) {
    members.push_back({text_of(name), none, position, is_bit_field});
    member_types.push_back(member_type);
  };
  if (RECORD_OR_UNION_TYPE_P(type))
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field)) {
      m_fields.put(field, members.size());
      add_member(name_of(field), TREE_TYPE(field),
                 has_fixed_place(field) ? int_bit_position(field) : 0, DECL_BIT_FIELD_TYPE(field));
    }
  if (TREE_CODE(type) == FUNCTION_TYPE)
    for (tree entry = TYPE_ARG_TYPES(type); entry && !VOID_TYPE_P(TREE_VALUE(entry));
         entry = TREE_CHAIN(entry))
      add_member("", TREE_VALUE(entry), 0, false);
  if (TREE_CODE(type) == ENUMERAL_TYPE)
    for (tree entry = TYPE_VALUES(type); entry; entry = TREE_CHAIN(entry)) {
      tree value = DECL_P(TREE_VALUE(entry)) ? DECL_INITIAL(TREE_VALUE(entry)) : TREE_VALUE(entry);
      add_member(IDENTIFIER_POINTER(TREE_PURPOSE(entry)), type, int64_t(TREE_INT_CST_LOW(value)),
                 false);
    }
  model::items items = m_members[type] = {first, uint32_t(member_types.size())};
  for (uint32_t m = 0; m < items.count; m++) {
    uint32_t member_type = type_of(member_types[m]);
    members[first + m].type = member_type;
  }
  return items;
}

uint32_t tree_exporter::type_of(tree type) {
  if (const uint32_t *known = m_types.get(type))
    return *known;
  uint32_t index = types.size();
  m_types.put(type, index);
  types.emplace_back();
  model::program_type entry = {};
  entry.kind = kind_of(type);
  entry.name = text_of(spelling_of(type).c_str());
  entry.size =
      tree_fits_uhwi_p(TYPE_SIZE_UNIT(type)) ? tree_to_uhwi(TYPE_SIZE_UNIT(type)) : SIZE_UNKNOWN;
  bool is_scalar = entry.kind >= model::TYPE_KIND_INTEGER && entry.kind <= model::TYPE_KIND_POINTER;
  entry.precision = is_scalar ? TYPE_PRECISION(type) : 0;
  entry.is_signed = entry.kind == model::TYPE_KIND_INTEGER && !TYPE_UNSIGNED(type);
  entry.is_bool = TREE_CODE(type) == BOOLEAN_TYPE;
  entry.is_const = TYPE_READONLY(type);
  entry.is_volatile = TYPE_VOLATILE(type);
  entry.is_variadic = entry.kind == model::TYPE_KIND_FUNCTION && stdarg_p(type);
  entry.alignment = uint16_t(MIN(TYPE_ALIGN_UNIT(type), 1U << 15));
  entry.is_local = is_local(type);
  entry.is_reversed = AGGREGATE_TYPE_P(type) && TYPE_REVERSE_STORAGE_ORDER(type);
  entry.target = TREE_TYPE(type) && !INTEGRAL_TYPE_P(type) ? type_of(TREE_TYPE(type)) : none;
  entry.members = members_of(TYPE_MAIN_VARIANT(type));
  types[index] = entry;
  return index;
}

uint32_t tree_exporter::symbol_of(tree declaration) {
  if (const uint32_t *known = m_symbols.get(declaration))
    return *known;
  model::program_symbol symbol = {};
  symbol.kind = kind_of_symbol(declaration);
  symbol.type = type_of(TREE_TYPE(declaration));
  symbol.function = symbol.initial = none;
  symbol.is_defined = true;
  if (DECL_P(declaration)) {
    symbol.name = text_of(name_of(declaration));
    symbol.at = place_of(DECL_SOURCE_LOCATION(declaration));
    symbol.is_system = DECL_IN_SYSTEM_HEADER(declaration);
    symbol.is_address_taken = TREE_ADDRESSABLE(declaration) || is_exposed(declaration);
    symbol.is_thread_local = VAR_P(declaration) && DECL_THREAD_LOCAL_P(declaration);
    symbol.is_register = VAR_P(declaration) && DECL_HARD_REGISTER(declaration);
    symbol.is_public = TREE_PUBLIC(declaration);
    symbol.is_defined = !DECL_EXTERNAL(declaration);
    symbol.is_weak = VAR_OR_FUNCTION_DECL_P(declaration) && DECL_WEAK(declaration);
    if (symbol.is_public || has_asm_label(declaration))
      symbol.link_name = text_of(
          targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(declaration))));
  }
  if (symbol.kind == model::SYMBOL_FUNCTION) {
    int flags = flags_from_decl_or_type(declaration);
    symbol.is_gnu_inline =
        flag_gnu89_inline || lookup_attribute("gnu_inline", DECL_ATTRIBUTES(declaration));
    symbol.is_inline_only = DECL_EXTERNAL(declaration) && DECL_INITIAL(declaration);
    symbol.is_built_in = fndecl_built_in_p(declaration);
    symbol.never_returns = flags & ECF_NORETURN;
    symbol.returns_twice = flags & ECF_RETURNS_TWICE;
    symbol.is_pure = flags & (ECF_CONST | ECF_PURE);
  }
  m_symbols.put(declaration, symbols.size());
  symbols.push_back(symbol);
  declarations.push_back(declaration);
  return symbols.size() - 1;
}

void tree_exporter::add_initialisers() {
  for (; m_initialised < symbols.size(); m_initialised++) {
    tree declaration = declarations[m_initialised];
    if (!VAR_P(declaration) || !is_global_var(declaration) || !DECL_INITIAL(declaration))
      continue;
    uint32_t initial = expression_of(DECL_INITIAL(declaration));
    symbols[m_initialised].initial = initial;
  }
}

uint32_t tree_exporter::add(model::program_expression expression) {
  expressions.push_back(expression);
  return expressions.size() - 1;
}

model::program_expression tree_exporter::translate_braces(tree constructor) {
  std::vector<uint32_t> parts;
  int64_t next = 0;
  tree type = TREE_TYPE(constructor);
  tree field = RECORD_OR_UNION_TYPE_P(type) ? TYPE_FIELDS(type) : NULL_TREE;
  for (unsigned e = 0; e < CONSTRUCTOR_NELTS(constructor); e++) {
    tree index = CONSTRUCTOR_ELT(constructor, e)->index,
         value = CONSTRUCTOR_ELT(constructor, e)->value;
    auto add_part = [&](tree part, int64_t bit) {
      parts.push_back(
          add({model::EXPRESSION_PART, type_of(TREE_TYPE(part)), expression_of(part), 0, bit}));
    };
    index = index ? index : field; /* UBSan's tables name no fields */
    if (index && TREE_CODE(index) == FIELD_DECL) {
      field = DECL_CHAIN(index);
      add_part(value, int_bit_position(index));
      continue;
    }
    bool is_range = index && TREE_CODE(index) == RANGE_EXPR;
    next = index ? tree_to_shwi(is_range ? TREE_OPERAND(index, 0) : index) : next;
    for (int64_t last = is_range ? tree_to_shwi(TREE_OPERAND(index, 1)) : next; next <= last;)
      for (tree element : elements_in(value, TREE_TYPE(type)))
        add_part(element, next++ * int_size_in_bytes(TREE_TYPE(type)) * BITS_PER_UNIT);
  }
  operands.insert(operands.end(), parts.begin(), parts.end());
  return {model::EXPRESSION_BRACES, 0, uint32_t(operands.size() - parts.size()),
          uint32_t(parts.size()), 0};
}

/* Leaves the type to the caller. */
model::program_expression tree_exporter::translate(tree operand) {
  auto base = [&] { return expression_of(TREE_OPERAND(operand, 0)); };
  auto number = [&](int index) { return int64_t(int_cst_value(TREE_OPERAND(operand, index))); };
  switch (TREE_CODE(operand)) {
  case INTEGER_CST:
    if (tree_fits_shwi_p(operand) || tree_fits_uhwi_p(operand))
      return {model::EXPRESSION_INTEGER, 0, none, 0, int64_t(wi::to_widest(operand).elt(0))};
    break;
  case REAL_CST:
    return {model::EXPRESSION_FLOAT, 0, none, 0, bits_of_double(operand)};
  case STRING_CST:
    text.append(TREE_STRING_POINTER(operand), TREE_STRING_LENGTH(operand)).push_back('\0');
    return {model::EXPRESSION_STRING, 0, none,
            uint32_t(text.size() - TREE_STRING_LENGTH(operand) - 1), TREE_STRING_LENGTH(operand)};
  case SSA_NAME:
  case VAR_DECL:
  case PARM_DECL:
  case RESULT_DECL:
  case FUNCTION_DECL:
    return {model::EXPRESSION_SYMBOL, 0, none, symbol_of(operand), 0};
  case COMPOUND_LITERAL_EXPR:
    return translate(COMPOUND_LITERAL_EXPR_DECL(operand));
  case ADDR_EXPR:
    return {model::EXPRESSION_ADDRESS, 0, base(), 0, 0};
  case MEM_REF:
  case INDIRECT_REF:
    return {model::EXPRESSION_POINTEE, 0, base(), 0, TREE_CODE(operand) == MEM_REF ? number(1) : 0};
  case COMPONENT_REF:
    type_of(DECL_CONTEXT(TREE_OPERAND(operand, 1)));
    if (const uint32_t *field = m_fields.get(TREE_OPERAND(operand, 1));
        field && has_fixed_place(TREE_OPERAND(operand, 1))) {
      uint32_t member = *field;
      return {model::EXPRESSION_MEMBER, 0, base(), member, 0};
    }
    break;
  case ARRAY_REF:
    return {model::EXPRESSION_ELEMENT, 0, base(), expression_of(TREE_OPERAND(operand, 1)), 0};
  case BIT_FIELD_REF:
    return {model::EXPRESSION_BITS, 0, base(), uint32_t(number(1)), number(2)};
  case VIEW_CONVERT_EXPR:
  case REALPART_EXPR:
  case IMAGPART_EXPR: {
    uint32_t bits = int_size_in_bytes(TREE_TYPE(operand)) * BITS_PER_UNIT;
    return {model::EXPRESSION_BITS, 0, base(), bits,
            TREE_CODE(operand) == IMAGPART_EXPR ? bits : 0};
  }
  case NOP_EXPR:
  case CONVERT_EXPR:
  case NON_LVALUE_EXPR:
  case WITH_SIZE_EXPR:
    return translate(TREE_OPERAND(operand, 0));
  case POINTER_PLUS_EXPR:
  case PLUS_EXPR:
    if (TREE_CODE(TREE_OPERAND(operand, 1)) == INTEGER_CST)
      return {model::EXPRESSION_SUM, 0, base(), 0, number(1)};
    break;
  case CONSTRUCTOR:
    return translate_braces(operand);
  default:
    break;
  }
  /* Whatever it is made from stays visible, for an analysis that must not miss an access. */
  uint32_t inner = EXPR_P(operand) && TREE_OPERAND_LENGTH(operand) > 0 ? base() : none;
  return {model::EXPRESSION_OTHER, 0, inner, text_of(get_tree_code_name(TREE_CODE(operand))), 0};
}

uint32_t tree_exporter::expression_of(tree operand) {
  if (!operand)
    return none;
  if (const uint32_t *known = m_expressions.get(operand))
    return *known;
  model::program_expression expression = translate(operand);
  expression.type = type_of(type_of_access(operand));
  m_expressions.put(operand, expressions.size());
  return add(expression);
}

model::items tree_exporter::operands_of(const std::vector<tree> &trees) {
  std::vector<uint32_t> indexes;
  indexes.reserve(trees.size());
  for (tree operand : trees)
    indexes.push_back(expression_of(operand));
  operands.insert(operands.end(), indexes.begin(), indexes.end());
  return {uint32_t(operands.size() - indexes.size()), uint32_t(indexes.size())};
}
