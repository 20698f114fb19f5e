/* Translates types, declarations and operands for the export. */
#ifndef PLUGIN_EXPORT_TREES_H
#define PLUGIN_EXPORT_TREES_H

#include "plugin/gcc.h"

class tree_exporter {
public:
  /* Each returns an index, and adds what is new. */
  model::text_id text_of(const char *string);
  uint32_t type_of(tree type);
  uint32_t symbol_of(tree declaration);
  uint32_t expression_of(tree operand);

  model::items operands_of(const std::vector<tree> &trees);

  /* Exports the initialisers of static storage, which may bring in more symbols. */
  void add_initialisers();

  /* Returns the exported names that are now macros. */
  std::vector<model::text_id> hidden_names();

  std::string text = std::string(1, '\0');
  std::vector<model::program_type> types;
  std::vector<model::program_member> members;
  std::vector<model::program_symbol> symbols;
  std::vector<model::program_expression> expressions;
  std::vector<uint32_t> operands;
  std::vector<tree> declarations; /* for each symbol */

private:
  model::items members_of(tree type);
  model::program_expression translate(tree operand);
  model::program_expression translate_braces(tree constructor);
  uint32_t add(model::program_expression expression);

  std::map<std::string, model::text_id> m_texts;
  hash_map<tree, uint32_t> m_types, m_symbols, m_fields, m_expressions;
  std::map<tree, model::items> m_members;
  size_t m_initialised = 0;
};

#endif
