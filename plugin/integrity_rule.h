/* A rule's condition, with its names bound to variables, as expressions that GCC can compile. */
#ifndef PLUGIN_INTEGRITY_RULE_H
#define PLUGIN_INTEGRITY_RULE_H

#include "plugin/export_trees.h"

namespace model {
extern "C" {
#include "model/assumption.h"
#include "model/integrity.h"
}
} // namespace model

/* Some bits of a variable; or, if `pointer` is set, of what that part of the variable points to. */
struct watched_place {
  tree variable;
  const model::input_place *place, *pointer;
};

/* Bits of memory, as expressions. */
struct bit_range {
  tree first, count;
};
bit_range bits_at(tree address, tree size);
bit_range bits_of(tree reference);

class bound_rule {
public:
  /* Binds names to the first of `variables` that has them. Reports a malformed rule. */
  bound_rule(const char *path, const model::integrity_rule &rule, std::vector<tree> variables,
             const std::vector<tree> &enumerations);
  bound_rule(const bound_rule &) = delete;
  bound_rule &operator=(const bound_rule &) = delete;
  ~bound_rule() { model::assumption_free(m_assumption); }

  /* Each returns a truth value. */
  tree overlaps(const watched_place &watched, bit_range written) const;
  tree is_evaluable() const;
  tree holds() const;

  const char *text;
  std::vector<watched_place> places; /* none if a name is unknown here */

private:
  void add_places(const model::clause *clause);
  watched_place place_of(const model::clause *clause) const;
  tree base_of(const watched_place &watched) const;
  tree value_at(const watched_place &watched) const;
  tree value_of(const model::clause *clause) const;

  std::vector<tree> m_variables;
  tree_exporter m_trees;
  model::assumption *m_assumption = nullptr;
  bool m_tests_pointer = false;
};

#endif
