/* Walks a function's GIMPLE, as the gimplifier leaves it: no CFG has deleted unreachable code yet,
   and nested functions and OpenMP regions are still as written. */
#ifndef PLUGIN_WALK_H
#define PLUGIN_WALK_H

#include "plugin/gcc.h"

/* Where code for an instruction or arc can be inserted. */
struct anchor {
  gimple_stmt_iterator statement; /* code goes before it; or after it, if there is a label */
  gbind *scope;                   /* a variable declared here is the running thread's own */
  tree *label;                    /* the statement's operand that has to lead to the code */
};

inline void declare_in_scope(tree variable, gbind *scope) {
  DECL_CONTEXT(variable) = current_function_decl;
  DECL_SEEN_IN_BIND_EXPR_P(variable) = true;
  DECL_CHAIN(variable) = gimple_bind_vars(scope);
  gimple_bind_set_vars(scope, variable);
}

struct walked_function {
  std::vector<anchor> anchors;            /* by instruction.anchor */
  std::map<uint32_t, anchor> arc_anchors; /* for arcs that do not start at their instruction */
};

/* Whether leaving this scope runs code that might not return. */
bool has_cleanup_call(gimple *statement);

/* Fills the code, and adds the calls to the body. Walk nested functions before their parents. */
walked_function walk_function(tree function, model::body &body, model::code &code);

#endif
