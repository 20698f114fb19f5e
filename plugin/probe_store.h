/* The unit's bytes, and the store that records one probe in them. */
#ifndef PLUGIN_PROBE_STORE_H
#define PLUGIN_PROBE_STORE_H

#include "plugin/gcc.h"

/* Where statements go. */
class statement_sink {
public:
  virtual void emit(gimple *statement) = 0;
  /* Emits an operation, and returns the temporary that holds its result. */
  virtual tree compute(tree_code operation, tree left, tree right = NULL_TREE,
                       tree type = sizetype) = 0;

protected:
  ~statement_sink() = default;
};

/* Takes the value of the argument `probes`. Reports a bad one and returns false. */
bool choose_probe_size(const char *value);
bool probes_are_bits();

/* Marks a declaration as that of a symbol which the runtime's assembly defines. */
void declare_hidden(tree declaration);

tree hits_array();
tree sets_array();

gimple *build_byte_store(tree index);

/* Records the probe `index`, a constant or a temporary. `first_probe` is its function's first. */
void emit_probe_store(statement_sink &out, tree index, uint32_t first_probe);

/* Names the unit's bytes, before any function is compiled. */
void name_probe_stores(const char *hits_symbol);

/* Returns the assembly that defines the unit's bytes and the runtime for this target, as
   linkage_assembly does, or NULL with an error. */
char *runtime_assembly(const model::unit *unit, const char *symbol, GBytes *sidecar,
                       GError **error);

#endif
