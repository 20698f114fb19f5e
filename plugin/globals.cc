#include "plugin/globals.h"

#include "plugin/sources.h"
#include "plugin/state.h"

#include "varasm.h"

namespace {

/* A structure with more members counts as one global, as an array does. */
constexpr size_t max_members = 64;

/* By name, which is interned; a unit has only one global of each. */
std::map<const char *, tree> words;

void list_members(const std::string &name, tree type, std::vector<std::string> &names) {
  if (TREE_CODE(type) != RECORD_TYPE) {
    names.push_back(name);
    return;
  }
  for (tree field = TYPE_FIELDS(type); field && names.size() <= max_members;
       field = DECL_CHAIN(field))
    if (DECL_NAME(field))
      list_members(name + "." + IDENTIFIER_POINTER(DECL_NAME(field)), TREE_TYPE(field), names);
    else if (RECORD_OR_UNION_TYPE_P(TREE_TYPE(field)))
      list_members(TREE_CODE(TREE_TYPE(field)) == UNION_TYPE ? name + ".(union)" : name,
                   TREE_TYPE(field), names);
}

/* It is shared exactly as far as the global is: every unit defines it, and the linker keeps one. */
tree declare_word(const char *name, tree variable) {
  std::string symbol = std::string("__structcov_latest.") + name;
  std::replace_if(symbol.begin(), symbol.end(), [](char c) { return c == '(' || c == ')'; }, '.');
  tree word = keep(
      build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(symbol.c_str()), uint32_type_node));
  TREE_STATIC(word) = true;
  TREE_ADDRESSABLE(word) = true;
  DECL_ARTIFICIAL(word) = true;
  DECL_IGNORED_P(word) = true;
  if (TREE_PUBLIC(variable)) {
    TREE_PUBLIC(word) = true;
    DECL_WEAK(word) = true;
    /* -fvisibility does not hide what a unit only declares. */
    if (DECL_EXTERNAL(variable) && !DECL_VISIBILITY_SPECIFIED(variable))
      DECL_VISIBILITY(word) = VISIBILITY_DEFAULT;
    else
      DECL_VISIBILITY(word) = DECL_VISIBILITY(variable);
  }
  if (DECL_THREAD_LOCAL_P(variable))
    set_decl_tls_model(word, decl_default_tls_model(word));
  varpool_node::finalize_decl(word);
  return word;
}

} // namespace

void add_globals(model::code &code, model::object &object, tree variable, tree type) {
  if (!(structcov.unit->groups & model::GROUP_COUPLING) || !VAR_P(variable) ||
      !is_global_var(variable) || (TREE_STATIC(variable) && decl_function_context(variable)))
    return;
  std::string whole = IDENTIFIER_POINTER(DECL_NAME(variable));
  std::vector<std::string> names;
  list_members(whole, TREE_TYPE(variable), names);
  bool is_one = names.size() > max_members;
  names.assign(is_one, whole);
  if (!is_one)
    list_members(object.name, type, names);

  object.first_global = code.globals->len;
  object.global_count = names.size();
  for (const std::string &name : names) {
    model::global global = {keep(name.c_str()), TREE_PUBLIC(variable)
                                                    ? model::place{}
                                                    : place_of(DECL_SOURCE_LOCATION(variable))};
    tree &word = words[global.name];
    if (!word)
      word = declare_word(global.name, variable);
    g_array_append_val(code.globals, global);
  }
}

tree word_of(const model::global &global) { return words.at(global.name); }
