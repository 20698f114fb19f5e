/* Lists one function's steps, and emits the calls that log them. */
#ifndef PLUGIN_TRACE_STEPS_H
#define PLUGIN_TRACE_STEPS_H

#include "plugin/gcc.h"

namespace model {
#include "model/trace_steps.h"
}

/* A step, with expressions for what only a run knows. */
struct planned_step : model::trace_step {
  tree to_address, from_address, size;
  std::vector<uint32_t> reads;
};

class step_writer {
public:
  step_writer();
  /* The steps that follow are in this block, at this place. */
  void move_to(basic_block block, location_t at);

  /* Each makes an operand, or the registers in it, part of a step. */
  void read(planned_step &step, tree operand);
  void write(planned_step &step, tree operand);
  uint32_t name_index(const std::string &name);

  void add_entry(uint32_t limit);
  void add(planned_step step);
  void add(model::step_target to, tree operand);

  /* Returns the calls for the steps that were added since the last time. */
  gimple_seq take_calls();

  /* Gives the calls the function's description. */
  void finish();

private:
  uint32_t register_of(tree variable);
  void read_registers(planned_step &step, tree expression);
  tree locate(planned_step &step, tree reference, uint32_t &name);
  void list(planned_step &step);
  void emit(tree expression);

  tree m_description, m_frame;
  gimple *m_describing = nullptr;
  gimple_seq m_calls = nullptr;
  uint32_t m_block = 0;
  model::place m_at = {};
  std::vector<model::trace_step> m_steps;
  std::vector<uint32_t> m_reads;
  std::vector<std::string> m_names = {""};
  std::map<std::string, uint32_t> m_name_indexes = {{"", 0}};
  std::map<tree, uint32_t> m_registers;
  std::map<uint32_t, uint32_t> m_sources; /* from the unit's numbers to the description's */
};

/* Returns the name of a call's callee, without what makes it a built-in or a checked variant. */
std::string callee_name(const gcall *call);

/* Adds, after a call, what its callee did to memory if that has no trace. */
void add_call_effects(step_writer &steps, gcall *call);

/* What a call may write: by address and size if its callee is known, and otherwise the objects
   whose address it gets. */
std::vector<std::pair<tree, tree>> ranges_written(gcall *call);
std::vector<tree> objects_written(gcall *call);

/* Returns the flags of a call's own step. */
uint32_t call_flags(gcall *call);

#endif
