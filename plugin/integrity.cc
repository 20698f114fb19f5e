/* After each statement that may write what a rule names:

     if (it did) { note that a local has a value;  if (all have one) check (condition); }  */
#include "plugin/integrity.h"

#include "plugin/integrity_rule.h"
#include "plugin/sources.h"
#include "plugin/state.h"
#include "plugin/trace.h"
#include "plugin/trace_steps.h"

#include "gimple-expr.h"
#include "gimplify.h"

namespace {

using bound_rules = std::vector<std::shared_ptr<bound_rule>>;

const char *rules_path;
GArray *rules;
std::vector<tree> globals, enumerations;

bool mentions(const model::integrity_rule &rule, tree name) {
  if (!name || !strstr(rule.condition, IDENTIFIER_POINTER(name)))
    return false;
  g_auto(GStrv) words = g_regex_split_simple("(?:\\.\\.|(?:\\.|->)\\s*\\w+|\\W)", rule.condition,
                                             G_REGEX_RAW, GRegexMatchFlags(0));
  return g_strv_contains(words, IDENTIFIER_POINTER(name));
}

bool is_mentioned(tree name) {
  for (uint32_t r = 0; r < rules->len; r++)
    if (mentions(element<model::integrity_rule>(rules, r), name))
      return true;
  return false;
}

void note_global(void *data, void *) {
  tree declaration = static_cast<tree>(data);
  if (VAR_P(declaration) && !current_function_decl && is_mentioned(DECL_NAME(declaration)))
    globals.push_back(keep(declaration));
}

void note_enumeration(void *data, void *) {
  tree type = static_cast<tree>(data);
  if (!type || TREE_CODE(type) != ENUMERAL_TYPE)
    return;
  for (tree entry = TYPE_VALUES(type); entry; entry = TREE_CHAIN(entry))
    if (is_mentioned(TREE_PURPOSE(entry)))
      return enumerations.push_back(keep(type));
}

/* The variables come innermost first. */
bound_rules bind_rules(const char *function, std::vector<tree> variables) {
  variables.insert(variables.end(), globals.begin(), globals.end());
  bound_rules bound;
  for (uint32_t r = 0; r < rules->len; r++) {
    const model::integrity_rule &rule = element<model::integrity_rule>(rules, r);
    if (strcmp(rule.function, function) != 0)
      continue;
    bound.push_back(std::make_shared<bound_rule>(rules_path, rule, variables, enumerations));
    if (!*function && bound.back()->places.empty() && !seen_error() &&
        std::any_of(globals.begin(), globals.end(),
                    [&](tree global) { return mentions(rule, DECL_NAME(global)); }))
      inform(UNKNOWN_LOCATION,
             "structcov: %s:%u is not checked in %s, which lacks one of its names", rules_path,
             rule.line, main_input_filename);
  }
  return bound;
}

tree either(tree a, tree b) { return fold_build2(TRUTH_OR_EXPR, boolean_type_node, a, b); }
tree both(tree a, tree b) { return fold_build2(TRUTH_ANDIF_EXPR, boolean_type_node, a, b); }

bool may_be_pointed_to(tree variable) {
  return TREE_ADDRESSABLE(variable) || TREE_PUBLIC(variable);
}

/* Returns whether a store to `target` writes the place. */
tree is_stored(const bound_rule &rule, const watched_place &watched, tree target) {
  tree base = get_base_address(target);
  if (!base || TREE_CODE(base) == SSA_NAME || is_gimple_reg(base) ||
      (VAR_P(base) && DECL_HARD_REGISTER(base)))
    return constant_boolean_node(base == watched.variable && !watched.pointer, boolean_type_node);
  bool is_possible = !DECL_P(base)     ? watched.pointer || may_be_pointed_to(watched.variable)
                     : watched.pointer ? is_global_var(base) || TREE_ADDRESSABLE(base)
                                       : base == watched.variable;
  return is_possible ? rule.overlaps(watched, bits_of(target)) : boolean_false_node;
}

tree is_written(const bound_rule &rule, const watched_place &watched, gimple *statement) {
  tree target = gimple_get_lhs(statement);
  tree written = target ? is_stored(rule, watched, target) : boolean_false_node;
  gcall *call = dyn_cast<gcall *>(statement);
  if (!call || gimple_call_internal_p(call))
    return written;
  /* The user's own functions check the globals that they write. */
  tree callee = gimple_call_fndecl(call);
  bool is_library = callee && (DECL_IN_SYSTEM_HEADER(callee) || fndecl_built_in_p(callee));
  if (is_library || (!watched.pointer && !is_global_var(watched.variable)))
    for (tree object : objects_written(call))
      written = either(written, is_stored(rule, watched, object));
  if (watched.pointer || may_be_pointed_to(watched.variable))
    for (auto [address, size] : ranges_written(call))
      written = either(written, rule.overlaps(watched, bits_at(address, size)));
  return written;
}

class checker {
public:
  void check_function();

private:
  void check_scope(gbind *scope, std::vector<tree> variables);
  void check_sequence(gimple_seq *sequence, const std::vector<tree> &variables,
                      const bound_rules &bound);
  void add_check(const bound_rule &rule, gimple *statement, location_t at);
  void add_check(const bound_rule &rule, tree is_due, location_t at);
  tree flag_of(const watched_place &watched);
  void add(tree code);
  void prepend(gbind *scope);

  gimple_seq m_code = nullptr;
  /* Whether a part of a local has a value. */
  std::vector<std::tuple<tree, uint64_t, tree>> m_flags;
};

void checker::add(tree code) {
  push_gimplify_context();
  gimplify_and_add(unshare_expr(code), &m_code);
  pop_gimplify_context(nullptr);
}

void checker::prepend(gbind *scope) {
  gimple_seq_add_seq(&m_code, gimple_bind_body(scope));
  gimple_bind_set_body(scope, std::exchange(m_code, nullptr));
}

/* Returns NULL_TREE for what always has a value. */
tree checker::flag_of(const watched_place &watched) {
  if (is_global_var(watched.variable) || TREE_CODE(watched.variable) == PARM_DECL)
    return NULL_TREE;
  uint64_t bit = (watched.pointer ? watched.pointer : watched.place)->bit;
  for (auto [variable, first, flag] : m_flags)
    if (variable == watched.variable && first == bit)
      return flag;
  m_flags.emplace_back(watched.variable, bit, create_tmp_var(boolean_type_node));
  return std::get<2>(m_flags.back());
}

void checker::add_check(const bound_rule &rule, tree is_due, location_t at) {
  if (integer_zerop(is_due))
    return;
  for (const watched_place &watched : rule.places)
    if (tree flag = flag_of(watched))
      is_due = both(flag, is_due);
  model::place place = place_of(at);
  g_autofree char *text =
      g_strdup_printf(CHECK_FORMAT, rule.text, place.line, source_checksum(place.source),
                      source_paths()[place.source]);
  tree call = call_tracer("__structcov_check", false,
                          {build_string_literal(strlen(text) + 1, text), rule.holds()});
  add(build3(COND_EXPR, void_type_node, both(is_due, rule.is_evaluable()), call, NULL_TREE));
}

void checker::add_check(const bound_rule &rule, gimple *statement, location_t at) {
  tree is_due = boolean_false_node;
  for (const watched_place &watched : rule.places) {
    is_due = either(is_due, is_written(rule, watched, statement));
    tree flag = flag_of(watched);
    if (!flag)
      continue;
    tree gives_value = is_written(
        rule, {watched.variable, watched.pointer ? watched.pointer : watched.place, nullptr},
        statement);
    if (!integer_zerop(gives_value))
      add(build2(MODIFY_EXPR, void_type_node, flag, either(flag, gives_value)));
  }
  add_check(rule, is_due, at);
}

void checker::check_sequence(gimple_seq *sequence, const std::vector<tree> &variables,
                             const bound_rules &bound) {
  location_t place = DECL_SOURCE_LOCATION(current_function_decl);
  for (gimple_stmt_iterator at = gsi_start(*sequence); !gsi_end_p(at); gsi_next(&at)) {
    gimple *statement = gsi_stmt(at);
    if (LOCATION_LOCUS(gimple_location(statement)) >= RESERVED_LOCATION_COUNT)
      place = gimple_location(statement);
    if (gbind *scope = dyn_cast<gbind *>(statement)) {
      check_scope(scope, variables);
    } else if (gimple_code(statement) == GIMPLE_TRY) {
      check_sequence(gimple_try_eval_ptr(statement), variables, bound);
    } else if (!gimple_clobber_p(statement) && !is_instrumentation(statement)) {
      for (const auto &rule : bound)
        add_check(*rule, statement, place);
      gsi_insert_seq_after_without_update(&at, std::exchange(m_code, nullptr),
                                          GSI_CONTINUE_LINKING);
    }
  }
}

void checker::check_scope(gbind *scope, std::vector<tree> variables) {
  static const bound_rules global_rules = bind_rules("", {});
  for (tree local = gimple_bind_vars(scope); local; local = DECL_CHAIN(local))
    if (VAR_P(local) && DECL_NAME(local) && !DECL_ARTIFICIAL(local) && !DECL_HARD_REGISTER(local))
      variables.insert(variables.begin(), local);
  bound_rules bound = bind_rules(IDENTIFIER_POINTER(DECL_NAME(current_function_decl)), variables);
  bound.insert(bound.end(), global_rules.begin(), global_rules.end());
  check_sequence(gimple_bind_body_ptr(scope), variables, bound);
  for (auto [variable, bit, flag] : m_flags)
    if (chain_member(variable, gimple_bind_vars(scope)))
      add(build2(MODIFY_EXPR, void_type_node, flag, boolean_false_node));
  prepend(scope);
}

/* Entering a function defines its parameters. */
void checker::check_function() {
  gbind *body = as_a<gbind *>(gimple_seq_first_stmt(gimple_body(current_function_decl)));
  std::vector<tree> parameters;
  for (tree each = DECL_ARGUMENTS(current_function_decl); each; each = DECL_CHAIN(each))
    if (DECL_NAME(each))
      parameters.push_back(each);
  check_scope(body, parameters);
  for (auto [variable, bit, flag] : m_flags)
    add(build2(MODIFY_EXPR, void_type_node, flag, boolean_false_node));
  for (const auto &rule :
       bind_rules(IDENTIFIER_POINTER(DECL_NAME(current_function_decl)), parameters))
    if (std::any_of(rule->places.begin(), rule->places.end(), [](const watched_place &watched) {
          return TREE_CODE(watched.variable) == PARM_DECL && !watched.pointer;
        }))
      add_check(*rule, boolean_true_node, DECL_SOURCE_LOCATION(current_function_decl));
  prepend(body);
}

} // namespace

bool read_integrity_rules(const char *path) {
  g_autoptr(GError) failure = nullptr;
  rules_path = path;
  rules = model::integrity_rules_read(path, &failure);
  if (!rules)
    error("structcov: %s", failure->message);
  return rules;
}

bool has_integrity_rules() { return rules; }

void watch_declarations(const char *plugin_name) {
  if (!rules)
    return;
  register_callback(plugin_name, PLUGIN_FINISH_DECL, note_global, nullptr);
  register_callback(plugin_name, PLUGIN_FINISH_TYPE, note_enumeration, nullptr);
}

void insert_integrity_checks() {
  if (rules)
    checker().check_function();
}
