/* The state of one walk, which walk.cc and walk_jumps.cc share. */
#ifndef PLUGIN_WALKER_H
#define PLUGIN_WALKER_H

#include "plugin/walk.h"

inline uint32_t number_argument(const gimple *call, unsigned index) {
  return tree_to_uhwi(gimple_call_arg(call, index));
}

class walker {
public:
  walker(tree function, model::body &body, model::code &code)
      : m_function(function), m_body(body), m_code(code) {}
  walked_function walk();

private:
  void walk_sequence(gimple_seq *sequence, bool ends_uncertainly = false);
  void walk_statement(gimple *statement);
  void walk_event(gimple *call);
  void walk_mark(const model::mark &mark, location_t at);
  void load_arguments(gcall *call);
  void walk_call(gcall *call);
  void walk_assignment(gimple *assignment);
  void walk_openmp(gimple *statement);
  uint32_t add(model::operation operation, uint32_t index = model::none, uint32_t part = 0,
               location_t at = UNKNOWN_LOCATION);
  void begin_condition(uint32_t index, uint32_t part, location_t at);

  /* In walk_jumps.cc. */
  void walk_label(tree label);
  void walk_goto(ggoto *jump);
  void walk_branch(gcond *branch);
  void walk_switch(gswitch *statement);
  void walk_asm(gasm *statement);
  void add_dispatcher();
  void add_target(tree *label, uint32_t case_index = model::none);
  void add_target_after_statement();
  uint32_t label_index(tree label);
  tree direct_label(tree label);

  tree m_function;
  model::body &m_body;
  model::code &m_code;
  walked_function m_walked;
  anchor m_here = {};
  anchor m_tail_call = {}; /* a musttail call whose return is still to come */
  bool m_needs_scope = true, m_has_cleanups = false;
  unsigned m_assert_depth = 0;
  std::vector<uint32_t> m_conditions, m_exits; /* begun and not yet finished, innermost last */
  std::vector<const model::mark *> m_switches;
  std::map<tree, uint32_t> m_labels;
  std::map<tree, tree> m_direct_labels;
  std::vector<std::pair<uint32_t, anchor>> m_computed_targets;
  uint32_t m_dispatcher = model::none;
  std::map<tree, uint32_t> m_cases; /* by label */
  std::vector<std::pair<uint32_t, tree>> m_case_arcs;
};

#endif
