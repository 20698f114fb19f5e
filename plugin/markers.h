/* Markers as the parser meets them, and the calls that stand for them until GIMPLE is walked. */
#ifndef PLUGIN_MARKERS_H
#define PLUGIN_MARKERS_H

#include "plugin/gcc.h"

/* The first argument of an event call; two numbers follow. */
enum event_kind {
  EVENT_MARK,      /* the mark */
  EVENT_ARM,       /* an arm of ?: begins, or the store of its value */
  EVENT_CONDITION, /* the decision's mark, and the condition that begins */
  EVENT_USE,       /* the object */
  EVENT_DEFINE,    /* the object */
  EVENT_EDGE       /* the edge; only in an export */
};

struct marker_functions {
  tree event;    /* void (event_kind, int, int) */
  tree decision; /* int (mark, truth value of each condition...): a whole decision */
  tree test;     /* bool (mark, condition, bool value): a condition, just before its branch */
};
extern marker_functions marker_calls;

void declare_markers();

/* The name that the rewritten tokens call. */
tree marker_name();

tree build_event(location_t at, event_kind kind, uint32_t index = 0, uint32_t part = 0);
tree build_number(uint32_t number);

/* Returns (first, second), which is never dropped for having no effect. */
tree build_sequence(tree first, tree second);

inline bool is_call_of(const gimple *statement, tree function) {
  return statement && is_gimple_call(statement) && gimple_call_fndecl(statement) == function;
}

/* Leaves a function's GIMPLE as if it had never been marked. */
void remove_markers(tree function);

/* Whether this wraps a bit-field read only to keep the front end from folding it. */
inline bool is_shield(tree expression) {
  return TREE_CODE(expression) == PAREN_EXPR && INTEGRAL_TYPE_P(TREE_TYPE(expression));
}

#endif
