/* The unit being compiled. GCC compiles one in each process, so its callbacks share one of these.
 */
#ifndef PLUGIN_STATE_H
#define PLUGIN_STATE_H

#include "plugin/gcc.h"

struct plugin_state {
  model::unit *unit;
  model::marking marking;
  std::map<const model::body *, tree> declarations; /* known once a body has been parsed */
  std::map<tree, location_t> definitions;           /* where each of those was defined */
  const char *export_path;      /* if set, the unit is exported and not compiled */
  const char *mirror;           /* if set, a folder that stands for the root in every path */
  uint32_t planned_probe_count; /* without joint probes */
};

extern plugin_state structcov;

inline model::mark &mark_at(uint32_t index) {
  return element<model::mark>(structcov.marking.marks, index);
}

inline model::decision &decision_of(const model::mark &mark) {
  return element<model::decision>(mark.body->decisions, mark.index);
}

/* Returns a copy that lives as long as the unit. */
inline const char *keep(const char *text) {
  return g_string_chunk_insert_const(structcov.unit->strings, text);
}

/* Saves a tree from the garbage collector for good. */
tree keep(tree node);

#endif
