/* Which variable, in the sense of data flow, an expression names. */
#ifndef PLUGIN_OBJECTS_H
#define PLUGIN_OBJECTS_H

#include "plugin/gcc.h"

class object_table {
public:
  object_table(tree function, const model::body &body, model::code &code)
      : m_function(function), m_body(body), m_code(code) {}

  /* Each returns an index among the code's objects, or model::none. */
  uint32_t named_by(tree reference);
  uint32_t pointed_to_by(tree address);

private:
  uint32_t of_declaration(tree declaration);
  uint32_t of_member(tree reference);
  uint32_t of_pointee(tree reference);
  uint32_t add(uint32_t whole, tree key, tree type, const std::string &name);
  model::object &at(uint32_t index) { return element<model::object>(m_code.objects, index); }

  tree m_function;
  const model::body &m_body;
  model::code &m_code;
  std::map<std::pair<uint32_t, tree>, uint32_t> m_known;
  std::vector<tree> m_variables; /* for each object, the one that it is part of or reached from */
};

#endif
