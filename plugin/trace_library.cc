/* What functions of the C library do to memory, which no trace shows. */
#include "plugin/trace.h"
#include "plugin/trace_steps.h"

#include "gimple-expr.h"

namespace {

/* Operands are arguments by their position, or: */
enum { NO = -1, RESULT = -2 };

enum extent {
  BYTES,    /* a bytes */
  PRODUCT,  /* a times b bytes */
  RETURNED, /* as many items of a bytes as the call returned */
  STRING,   /* the string a, up to b bytes */
  COMPARED, /* what comparing the first two arguments reads, up to b bytes */
  FOUND,    /* the first argument up to the result; without one, the string or its b bytes */
  APPENDED, /* the string a, at the end of `to` */
  FRESH     /* a bytes without a value */
};

/* With both `to` and `from` it copies, unless they are the same. */
const struct effect {
  const char *functions;
  int to, from;
  extent size;
  int a, b;
} effects[] = {{" memcpy memmove mempcpy ", 0, 1, BYTES, 2, NO},
               {" bcopy ", 1, 0, BYTES, 2, NO},
               {" memset strncpy ", 0, NO, BYTES, 2, NO},
               {" bzero explicit_bzero ", 0, NO, BYTES, 1, NO},
               {" memcmp bcmp ", NO, 0, BYTES, 2, NO},
               {" memcmp bcmp write send ", NO, 1, BYTES, 2, NO},
               {" strcpy stpcpy ", 0, 1, STRING, 0, NO},
               {" strncpy ", 0, 1, STRING, 0, 2},
               {" strcat ", 0, 1, APPENDED, 1, NO},
               {" strdup ", RESULT, 0, STRING, 0, NO},
               {" strlen strrchr strstr strspn strcspn strpbrk strcasecmp atoi atol atof puts "
                "fputs ",
                NO, 0, STRING, 0, NO},
               {" strstr strspn strcspn strpbrk strcasecmp ", NO, 1, STRING, 1, NO},
               {" strnlen ", NO, 0, STRING, 0, 1},
               {" strchr ", NO, 0, FOUND, NO, NO},
               {" memchr ", NO, 0, FOUND, NO, 2},
               {" strcmp ", NO, 0, COMPARED, NO, NO},
               {" strcmp ", NO, 1, COMPARED, NO, NO},
               {" strncmp ", NO, 0, COMPARED, NO, 2},
               {" strncmp ", NO, 1, COMPARED, NO, 2},
               {" malloc alloca alloca_with_align ", RESULT, NO, FRESH, 0, NO},
               {" calloc ", RESULT, NO, PRODUCT, 0, 1},
               {" realloc ", RESULT, 0, BYTES, 1, NO},
               {" free va_start va_end va_copy stack_restore ", NO, NO, BYTES, NO, NO},
               {" qsort ", 0, 0, PRODUCT, 1, 2},
               {" fwrite ", NO, 0, PRODUCT, 1, 2},
               {" fread ", 0, NO, RETURNED, 1, NO},
               {" read recv ", 1, NO, RETURNED, NO, NO},
               {" fgets ", RESULT, NO, STRING, RESULT, NO}};

class call_operands {
public:
  /* `before` holds what the result held before the call, which may be an argument. */
  call_operands(gcall *call, tree result, tree before)
      : m_call(call), m_result(result), m_before(before) {}

  /* Returns the operand as a size, or `otherwise` if the call has none such. */
  tree at(int position, tree otherwise = size_zero_node) const {
    tree operand = position == RESULT ? m_result
                   : unsigned(position) < gimple_call_num_args(m_call)
                       ? gimple_call_arg(m_call, position)
                       : NULL_TREE;
    if (position != RESULT && operand == m_result)
      operand = m_before;
    bool is_number =
        operand && (INTEGRAL_TYPE_P(TREE_TYPE(operand)) || POINTER_TYPE_P(TREE_TYPE(operand)));
    return is_number ? fold_convert(sizetype, operand) : otherwise;
  }

  tree string_size(int string, int most) const {
    return fold_convert(sizetype, call_tracer("__structcov_trace_string", true,
                                              {at(string), at(most, TYPE_MAX_VALUE(sizetype))}));
  }

  tree size_of(const effect &effect) const;

  tree target_of(const effect &effect) const {
    if (effect.size != APPENDED)
      return at(effect.to);
    return size_binop(PLUS_EXPR, at(0),
                      size_binop(MINUS_EXPR, string_size(0, NO), size_of(effect)));
  }

private:
  gcall *m_call;
  tree m_result, m_before;
};

tree call_operands::size_of(const effect &effect) const {
  switch (effect.size) {
  case PRODUCT:
    return size_binop(MULT_EXPR, at(effect.a), at(effect.b));
  case RETURNED: {
    tree count = size_binop(MAX_EXPR, fold_convert(ssizetype, at(RESULT)), ssize_int(0));
    return size_binop(MULT_EXPR, fold_convert(sizetype, count), at(effect.a, size_one_node));
  }
  case STRING:
  case APPENDED:
    return string_size(effect.a, effect.b);
  case COMPARED:
    return call_tracer("__structcov_trace_compared", true,
                       {at(0), at(1), at(effect.b, TYPE_MAX_VALUE(sizetype))});
  case FOUND: /* from a null result, the distance wraps around */
    return size_binop(
        MIN_EXPR, effect.b == NO ? string_size(0, NO) : at(effect.b),
        size_binop(PLUS_EXPR, size_binop(MINUS_EXPR, at(RESULT), at(0)), size_one_node));
  default:
    return at(effect.a);
  }
}

void add_effect(step_writer &steps, const effect &effect, const call_operands &operands) {
  planned_step step = {};
  step.flags = model::STEP_IS_EFFECT | (effect.to == effect.from ? model::STEP_MIXES : 0);
  step.from = effect.from == NO ? model::FROM_REGISTERS : model::FROM_MEMORY;
  step.to = effect.size == FRESH ? model::TO_FRESH
            : effect.to == NO    ? model::TO_ARGUMENT
                                 : model::TO_MEMORY;
  step.from_address = operands.at(effect.from);
  step.to_address = operands.target_of(effect);
  step.size = operands.size_of(effect);
  steps.add(step);
}

std::vector<const effect *> effects_of(const gcall *call) {
  std::vector<const effect *> found;
  std::string name = " " + callee_name(call) + " ";
  for (const effect &effect : effects)
    if (strstr(effect.functions, name.c_str()))
      found.push_back(&effect);
  return found;
}

/* Returns x for an argument &x, and the array for the address of one of its elements. */
tree object_of(tree argument) {
  if (TREE_CODE(argument) != ADDR_EXPR)
    return NULL_TREE;
  tree object = TREE_OPERAND(argument, 0);
  if (TREE_CODE(object) == ARRAY_REF)
    object = TREE_OPERAND(object, 0);
  return object;
}

bool is_writable(const gcall *call, unsigned position, tree object) {
  tree parameter = TYPE_ARG_TYPES(gimple_call_fntype(call));
  for (; parameter && position > 0; position--)
    parameter = TREE_CHAIN(parameter);
  if (!parameter && g_str_has_suffix(callee_name(call).c_str(), "printf"))
    return false;
  return !TREE_READONLY(object) && !(gimple_call_flags(call) & (ECF_CONST | ECF_PURE)) &&
         !(parameter && POINTER_TYPE_P(TREE_VALUE(parameter)) &&
           TYPE_READONLY(TREE_TYPE(TREE_VALUE(parameter))));
}

std::vector<tree> objects_passed(const gcall *call, bool only_writable) {
  std::vector<tree> objects;
  for (unsigned a = 0; a < gimple_call_num_args(call) && effects_of(call).empty(); a++) {
    tree object = object_of(gimple_call_arg(call, a));
    if (object && !CONSTANT_CLASS_P(object) && TREE_CODE(object) != FUNCTION_DECL &&
        TREE_CODE(object) != LABEL_DECL && (!only_writable || is_writable(call, a, object)))
      objects.push_back(object);
  }
  return objects;
}

tree register_result(const gcall *call) {
  tree result = gimple_call_lhs(call);
  return result && is_gimple_reg(result) ? result : NULL_TREE;
}

/* Returns NULL_TREE unless the variable is an argument, as in p = realloc(p, size). */
tree copy_before(gcall *call, tree variable) {
  for (unsigned a = 0; a < gimple_call_num_args(call) && !effects_of(call).empty(); a++)
    if (gimple_call_arg(call, a) == variable) {
      tree copy = create_tmp_reg(TREE_TYPE(variable));
      gimple_stmt_iterator at = gsi_for_stmt(call);
      gsi_insert_before(&at, gimple_build_assign(copy, variable), GSI_SAME_STMT);
      return copy;
    }
  return NULL_TREE;
}

} // namespace

std::string callee_name(const gcall *call) {
  tree callee = gimple_call_fndecl(call);
  std::string name = callee && DECL_NAME(callee) ? IDENTIFIER_POINTER(DECL_NAME(callee)) : "";
  if (g_str_has_prefix(name.c_str(), "__builtin_"))
    name.erase(0, strlen("__builtin_"));
  if (g_pattern_match_simple("__?*_chk", name.c_str()))
    name = name.substr(strlen("__"), name.size() - strlen("___chk"));
  return name;
}

std::vector<std::pair<tree, tree>> ranges_written(gcall *call) {
  std::vector<std::pair<tree, tree>> ranges;
  call_operands operands(call, register_result(call), register_result(call));
  for (const effect *effect : effects_of(call))
    if (effect->to != NO && effect->size != FRESH)
      ranges.emplace_back(operands.target_of(*effect), operands.size_of(*effect));
  return ranges;
}

std::vector<tree> objects_written(gcall *call) { return objects_passed(call, true); }

/* Any other function is taken to read each object whose address it gets, and then to change it. */
void add_call_effects(step_writer &steps, gcall *call) {
  tree result = register_result(call), before = result ? copy_before(call, result) : NULL_TREE;
  for (const effect *effect : effects_of(call))
    add_effect(steps, *effect, {call, result, before});
  for (bool writes : {false, true})
    for (tree object : objects_passed(call, writes)) {
      planned_step step = {};
      step.flags = model::STEP_IS_EFFECT;
      step.to = model::TO_ARGUMENT;
      if (writes)
        steps.write(step, object);
      else
        steps.read(step, object);
      steps.add(step);
    }
}

uint32_t call_flags(gcall *call) {
  if (!effects_of(call).empty())
    return strstr(" write send fwrite puts fputs ", (" " + callee_name(call) + " ").c_str())
               ? model::STEP_IS_OUTPUT
               : 0;
  uint32_t flags = gimple_call_flags(call) & (ECF_CONST | ECF_PURE) && !gimple_call_noreturn_p(call)
                       ? 0
                       : model::STEP_IS_OUTPUT;
  for (unsigned a = 0; a < gimple_call_num_args(call); a++) {
    tree argument = gimple_call_arg(call, a);
    if (POINTER_TYPE_P(TREE_TYPE(argument)) && !object_of(argument) && !CONSTANT_CLASS_P(argument))
      flags |= model::STEP_HIDES_MEMORY;
  }
  return flags;
}
