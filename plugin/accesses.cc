#include "plugin/accesses.h"

#include "plugin/markers.h"
#include "plugin/objects.h"

#include "tree-iterator.h"

namespace {

struct passing {
  bool reads, writes;
};

bool is_named(tree function, std::initializer_list<const char *> names) {
  const char *name = function && DECL_NAME(function) ? IDENTIFIER_POINTER(DECL_NAME(function)) : "";
  if (g_str_has_prefix(name, "__builtin_"))
    name += strlen("__builtin_");
  return std::any_of(names.begin(), names.end(),
                     [name](const char *other) { return strcmp(name, other) == 0; });
}

/* What a callee does with the variable whose address is its argument. */
passing passing_to(tree call, unsigned argument) {
  tree function = get_callee_fndecl(call), type = TREE_TYPE(TREE_TYPE(CALL_EXPR_FN(call)));
  tree parameter = chain_index(int(argument), TYPE_ARG_TYPES(type));
  tree pointer = parameter ? TREE_VALUE(parameter) : void_type_node;
  if (POINTER_TYPE_P(pointer) && TYPE_READONLY(strip_array_types(TREE_TYPE(pointer))))
    return {true, false};
  rdwr_map accesses;
  init_attr_rdwr_indices(&accesses, TYPE_ATTRIBUTES(type));
  const attr_access *access = accesses.get(int(argument));
  bool only_writes =
      (access && access->mode == access_write_only && access->ptrarg == argument) ||
      (argument == 0 &&
       is_named(function, {"memset", "memcpy", "memmove", "__memset_chk", "__memcpy_chk",
                           "__memmove_chk", "__atomic_store", "__atomic_store_1",
                           "__atomic_store_2", "__atomic_store_4", "__atomic_store_8"})) ||
      (!parameter &&
       is_named(function, {"scanf", "fscanf", "sscanf", "wscanf", "fwscanf", "swscanf"}));
  return {!only_writes, true};
}

bool is_reference(tree expression) { return DECL_P(expression) || REFERENCE_CLASS_P(expression); }

bool is_fixed_place(tree reference) {
  while (TREE_CODE(reference) == COMPONENT_REF)
    reference = TREE_OPERAND(reference, 0);
  return DECL_P(reference);
}

class access_marker {
public:
  access_marker(tree function, const model::body &body, model::code &code)
      : m_objects(function, body, code), m_at(DECL_SOURCE_LOCATION(function)) {}

  void mark(tree &expression, bool is_used = true);

private:
  void mark_by_kind(tree &expression, bool is_used);
  void mark_address(tree &reference);
  void mark_read(tree &reference);
  uint32_t mark_source(tree &value);
  void mark_write(tree &assignment, bool is_used);
  void mark_declaration(tree &statement);
  void mark_call(tree &call, bool is_used);
  void mark_asm(tree &statement);
  void add_before(tree &expression, event_kind kind, uint32_t object);
  void add_after(tree &expression, event_kind kind, uint32_t object, bool is_used);

  object_table m_objects;
  hash_set<tree> m_seen; /* trees that are evaluated once, wherever they are used */
  location_t m_at;
};

void access_marker::add_before(tree &expression, event_kind kind, uint32_t object) {
  if (object != model::none)
    expression = build_sequence(build_event(m_at, kind, object), expression);
}

void access_marker::add_after(tree &expression, event_kind kind, uint32_t object, bool is_used) {
  tree type = TREE_TYPE(expression);
  if (object == model::none)
    return;
  if (!is_used || VOID_TYPE_P(type)) {
    expression = build_sequence(expression, build_event(m_at, kind, object));
  } else if (TREE_CODE(TYPE_SIZE(type)) != INTEGER_CST) { /* no temporary can hold it */
    add_before(expression, kind, object);
  } else {
    tree saved = build1_loc(m_at, SAVE_EXPR, type, expression);
    TREE_SIDE_EFFECTS(saved) = true;
    m_seen.add(saved);
    expression = build_sequence(saved, build_sequence(build_event(m_at, kind, object), saved));
  }
}

/* Marks what is read to find an object, but not the object. */
void access_marker::mark_address(tree &reference) {
  if (handled_component_p(reference)) {
    mark_address(TREE_OPERAND(reference, 0));
    if (TREE_CODE(reference) == ARRAY_REF)
      mark(TREE_OPERAND(reference, 1));
  } else if (REFERENCE_CLASS_P(reference)) {
    mark(TREE_OPERAND(reference, 0));
  } else if (!DECL_P(reference)) {
    mark(reference);
  }
}

/* A read that may fault counts once it is over. */
void access_marker::mark_read(tree &reference) {
  uint32_t object = m_objects.named_by(reference);
  bool can_fail = !is_fixed_place(reference);
  mark_address(reference);
  if (can_fail)
    add_after(reference, EVENT_USE, object, true);
  else
    add_before(reference, EVENT_USE, object);
}

/* Marks a value that is stored. A structure goes straight from its place, since a temporary might
   not fit on the stack: it is returned, for its use to be marked after the store. */
uint32_t access_marker::mark_source(tree &value) {
  if (CONVERT_EXPR_P(value) && AGGREGATE_TYPE_P(TREE_TYPE(value))) /* it drops a qualifier */
    return mark_source(TREE_OPERAND(value, 0));
  if (!is_reference(value) || !AGGREGATE_TYPE_P(TREE_TYPE(value)) || is_fixed_place(value)) {
    mark(value);
    return model::none;
  }
  uint32_t object = m_objects.named_by(value);
  mark_address(value);
  return object;
}

void access_marker::mark_write(tree &assignment, bool is_used) {
  bool is_step = TREE_CODE(assignment) != MODIFY_EXPR && TREE_CODE(assignment) != INIT_EXPR;
  uint32_t object = m_objects.named_by(TREE_OPERAND(assignment, 0));
  mark_address(TREE_OPERAND(assignment, 0));
  if (TREE_CODE(TREE_OPERAND(assignment, 0)) == RESULT_DECL) /* nothing can follow a return */
    return mark(TREE_OPERAND(assignment, 1));
  uint32_t source = mark_source(TREE_OPERAND(assignment, 1));
  add_after(assignment, EVENT_USE, is_step ? object : source, is_used);
  add_after(assignment, EVENT_DEFINE, object, is_used);
}

void access_marker::mark_declaration(tree &statement) {
  tree variable = DECL_EXPR_DECL(statement);
  if (!VAR_P(variable) || is_global_var(variable) || !DECL_INITIAL(variable) ||
      m_seen.add(variable))
    return;
  uint32_t object = m_objects.named_by(variable);
  add_after(statement, EVENT_USE, mark_source(DECL_INITIAL(variable)), false);
  add_after(statement, EVENT_DEFINE, object, false);
}

void access_marker::mark_call(tree &call, bool is_used) {
  tree original = call;
  if (CALL_EXPR_FN(call) &&
      is_named(get_callee_fndecl(call), {"constant_p", "object_size", "dynamic_object_size",
                                         "va_start", "c23_va_start", "next_arg"}))
    return;
  int count = call_expr_nargs(call), last_effect = -1;
  std::vector<std::pair<uint32_t, passing>> passed;
  bool is_real = CALL_EXPR_FN(call) && get_callee_fndecl(call) != marker_calls.decision;
  for (int a = 0; a < count; a++) {
    tree &argument = CALL_EXPR_ARG(call, a);
    uint32_t object = is_real && POINTER_TYPE_P(TREE_TYPE(argument))
                          ? m_objects.pointed_to_by(argument)
                          : model::none;
    if (object != model::none)
      passed.emplace_back(object, passing_to(call, a));
    if (TREE_SIDE_EFFECTS(argument) && (last_effect < 0 || !PUSH_ARGS_REVERSED))
      last_effect = a;
    mark(argument);
  }
  mark(CALL_EXPR_FN(call));
  /* The callee reads only once the last argument that might not return has done so. */
  for (auto [object, how] : passed)
    if (how.reads && last_effect >= 0)
      add_after(CALL_EXPR_ARG(original, last_effect), EVENT_USE, object, true);
    else if (how.reads)
      add_before(call, EVENT_USE, object);
  for (auto [object, how] : passed)
    if (how.writes)
      add_after(call, EVENT_DEFINE, object, is_used);
}

/* An operand may have to stay an lvalue, so its events go around the statement. */
void access_marker::mark_asm(tree &statement) {
  tree original = statement;
  for (tree operands : {ASM_INPUTS(original), ASM_OUTPUTS(original)})
    for (tree operand = operands; operand; operand = TREE_CHAIN(operand)) {
      uint32_t object = m_objects.named_by(TREE_VALUE(operand));
      const char *constraint = TREE_STRING_POINTER(TREE_VALUE(TREE_PURPOSE(operand)));
      mark_address(TREE_VALUE(operand));
      if (!strchr(constraint, '='))
        add_before(statement, EVENT_USE, object);
      if (strpbrk(constraint, "=+"))
        add_after(statement, EVENT_DEFINE, object, false);
    }
}

void access_marker::mark_by_kind(tree &expression, bool is_used) {
  switch (TREE_CODE(expression)) {
  case MODIFY_EXPR:
  case INIT_EXPR:
  case PREINCREMENT_EXPR:
  case PREDECREMENT_EXPR:
  case POSTINCREMENT_EXPR:
  case POSTDECREMENT_EXPR:
    return mark_write(expression, is_used);
  case ADDR_EXPR:
    return mark_address(TREE_OPERAND(expression, 0));
  case CALL_EXPR:
    return mark_call(expression, is_used);
  case DECL_EXPR:
    return mark_declaration(expression);
  case ASM_EXPR:
    return mark_asm(expression);
  case STATEMENT_LIST:
    for (tree_stmt_iterator i = tsi_start(expression); !tsi_end_p(i); tsi_next(&i))
      mark(*tsi_stmt_ptr(i), tsi_one_before_end_p(i) && !VOID_TYPE_P(TREE_TYPE(expression)));
    return;
  case CONSTRUCTOR:
    for (unsigned e = 0; e < CONSTRUCTOR_NELTS(expression); e++)
      mark(CONSTRUCTOR_ELT(expression, e)->value);
    return;
  case SAVE_EXPR:
  case TARGET_EXPR:
    if (!m_seen.add(expression))
      mark(TREE_OPERAND(expression, TREE_CODE(expression) == TARGET_EXPR));
    return;
  case BIND_EXPR:
    return mark(BIND_EXPR_BODY(expression), !VOID_TYPE_P(TREE_TYPE(expression)));
  case COMPOUND_EXPR:
    mark(TREE_OPERAND(expression, 0), false);
    return mark(TREE_OPERAND(expression, 1), is_used);
  case COND_EXPR:
  case SWITCH_EXPR:
    for (int o = 0; o < TREE_OPERAND_LENGTH(expression); o++)
      mark(TREE_OPERAND(expression, o), o == 0 || !VOID_TYPE_P(TREE_TYPE(expression)));
    return;
  case RETURN_EXPR:
  case GOTO_EXPR:
    return mark(TREE_OPERAND(expression, 0));
  case TRY_FINALLY_EXPR: /* a cleanup is not in the user's text */
  case OMP_PARALLEL:
  case OMP_TASK:
  case OMP_FOR:
  case OMP_SIMD:
  case OMP_SINGLE:
  case OMP_CRITICAL:
    return mark(TREE_OPERAND(expression, 0), false);
  case VA_ARG_EXPR:
    return;
  default:
    if (is_reference(expression))
      mark_read(expression);
    else if (EXPR_P(expression) && !STATEMENT_CLASS_P(expression))
      for (int o = 0; o < TREE_OPERAND_LENGTH(expression); o++)
        mark(TREE_OPERAND(expression, o));
  }
}

void access_marker::mark(tree &expression, bool is_used) {
  if (!expression || TREE_CONSTANT(expression))
    return;
  location_t outer = m_at;
  m_at = EXPR_LOC_OR_LOC(expression, m_at);
  mark_by_kind(expression, is_used);
  m_at = outer;
}

} // namespace

void mark_accesses(tree function, const model::body &body, model::code &code) {
  access_marker(function, body, code).mark(DECL_SAVED_TREE(function), false);
}
