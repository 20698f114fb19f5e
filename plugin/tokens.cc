#include "plugin/tokens.h"

#include "plugin/compat.h"
#include "plugin/markers.h"
#include "plugin/sources.h"
#include "plugin/state.h"

namespace {

std::vector<cpp_token> original, rewritten;
std::vector<model::token> tokens;

/* What input_location was when each token, and the token of each mark, was read. */
std::vector<location_t> line_of_token, line_of_mark;

/* The front end keeps every identifier while it parses, so these are safe from the collector. */
std::vector<std::pair<tree, location_t>> recent_parameters;
hash_set<tree> *bit_field_names;
std::vector<bool> is_type_noted;

tree identifier_of(const cpp_token &token) {
  return HT_IDENT_TO_GCC_IDENT(HT_NODE(token.val.node.node));
}

bool is_typedef(tree name) {
  tree declaration = lookup_name(name);
  return declaration && TREE_CODE(declaration) == TYPE_DECL;
}

/* By the names that the user wrote, which every compiler and target agree on. */
std::string spelling_of(tree type) {
  std::string text =
      std::string(TYPE_READONLY(type) ? " const" : "") + (TYPE_VOLATILE(type) ? " volatile" : "");
  if (tree name = TYPE_IDENTIFIER(type))
    return text + " " + IDENTIFIER_POINTER(name);
  if (TREE_CODE(type) == FUNCTION_TYPE)
    for (tree parameter = TYPE_ARG_TYPES(type); parameter; parameter = TREE_CHAIN(parameter))
      text += "," + spelling_of(TREE_VALUE(parameter));
  return TREE_TYPE(type) && !INTEGRAL_TYPE_P(type) ? text + "(" + spelling_of(TREE_TYPE(type)) + ")"
                                                   : text;
}

/* Reads up to the brace that closes the body, or to the end of the file. */
void read_body() {
  original.clear();
  line_of_token.clear();
  location_t parser_at = input_location;
  _cpp_backup_tokens(parse_in, 1);
  int depth = 0;
  for (bool is_in_body = false; !is_in_body || depth > 0;) {
    location_t at;
    cpp_token token = *cpp_get_token_with_location(parse_in, &at);
    if (token.type == CPP_PADDING)
      continue;
    token.src_loc = at;
    if (token.type == CPP_NAME)
      token.flags |= NO_EXPAND;
    /* An old-style parameter declaration can hold braces too. */
    is_in_body |= token.type == CPP_OPEN_BRACE && depth == 0 &&
                  (original.empty() || original.back().type == CPP_SEMICOLON);
    depth += (token.type == CPP_OPEN_BRACE) - (token.type == CPP_CLOSE_BRACE);
    original.push_back(token);
    line_of_token.push_back(input_location);
    if (token.type == CPP_EOF) /* the error that follows points at the last line */
      return;
  }
  input_location = parser_at;
}

const line_map_macro *macro_map_of(location_t at) {
  return linemap_check_macro(linemap_lookup(line_table, at));
}

const char *macro_name(const line_map_macro *map) {
  return reinterpret_cast<const char *>(NODE_NAME(MACRO_MAP_MACRO(map)));
}

bool is_from_macro(location_t at) {
  return linemap_location_from_macro_expansion_p(line_table, at);
}

const char *outermost_macro(location_t at) {
  const char *name = nullptr;
  while (is_from_macro(at)) {
    const line_map_macro *map = macro_map_of(at);
    name = macro_name(map);
    at = macro_expansion_point(map);
  }
  return name;
}

/* Returns the system or built-in macro that the user's text used and that spelled the token. */
const char *foreign_macro(location_t at) {
  const char *name = nullptr;
  while (is_from_macro(at)) {
    const line_map_macro *map = macro_map_of(at);
    location_t spelled = linemap_macro_map_loc_unwind_toward_spelling(line_table, map, at);
    if (is_from_macro(spelled)) { /* in an argument that another macro gave */
      at = spelled;
      continue;
    }
    if (spelled >= RESERVED_LOCATION_COUNT && !in_system_header_at(spelled))
      break;
    name = macro_name(map);
    at = macro_expansion_point(map);
  }
  return name;
}

void classify(const cpp_token &from, model::token &token) {
  if (from.type == CPP_NAME) {
    tree name = identifier_of(from);
    token.text = IDENTIFIER_POINTER(name);
    token.kind = model::token_kind_of_word(token.text, C_IS_RESERVED_WORD(name) &&
                                                           C_RID_CODE(name) != RID_CXX_COMPAT_WARN);
    token.is_typedef = token.kind == model::TOKEN_NAME && is_typedef(name);
    token.is_bit_field = bit_field_names && bit_field_names->contains(name);
  } else if (from.type == CPP_PRAGMA) {
    classify_pragma(from.val.pragma, token);
  } else if (cpp_token_val_index(&from) == CPP_TOKEN_FLD_STR) {
    token.text = reinterpret_cast<const char *>(from.val.str.text);
    bool is_string = from.type >= CPP_STRING && from.type <= CPP_UTF8STRING;
    token.kind = from.type == CPP_OTHER ? model::TOKEN_UNKNOWN
                 : is_string            ? model::TOKEN_STRING
                                        : model::TOKEN_CONSTANT;
  } else {
    token.text = cpp_type2name(from.type, 0);
    token.kind = from.type == CPP_PRAGMA_EOL ? model::TOKEN_PRAGMA_END
                                             : model::token_kind_of_punctuator(token.text);
  }
}

/* Outside any other macro, GCC keeps no record that these were expanded. */
const char *bare_position_macro(const model::token &token) {
  bool is_literal = token.kind == model::TOKEN_STRING || token.kind == model::TOKEN_CONSTANT;
  const char *written = is_literal ? text_at(token.at) : nullptr;
  for (const char *name : {"__FILE__", "__LINE__"})
    if (written && strncmp(written, name, strlen(name)) == 0)
      return name;
  return nullptr;
}

void describe_tokens() {
  tokens.assign(original.size() + 1, {});
  for (size_t t = 0; t < original.size(); t++) {
    model::token &token = tokens[t];
    location_t at = original[t].src_loc;
    classify(original[t], token);
    token.at = place_of(at);
    token.is_system = in_system_header_at(at);
    token.macro = outermost_macro(at);
    token.unexpanded = token.macro ? foreign_macro(at) : bare_position_macro(token);
    token.follows_whitespace = original[t].flags & (PREV_WHITE | BOL);
  }
  tokens.back().text = "";
}

cpp_token &add_token(cpp_ttype type, location_t at) {
  rewritten.emplace_back();
  rewritten.back().type = type;
  rewritten.back().src_loc = at;
  return rewritten.back();
}

void add_marker(uint32_t mark, location_t at) {
  cpp_token &name = add_token(CPP_NAME, at);
  name.val.node.node = name.val.node.spelling = CPP_HASHNODE(GCC_IDENT_TO_HT_IDENT(marker_name()));
  add_token(CPP_OPEN_PAREN, at);
  std::string digits = std::to_string(mark);
  add_token(CPP_NUMBER, at).val.str = {
      unsigned(digits.size()), reinterpret_cast<const unsigned char *>(
                                   g_string_chunk_insert(structcov.unit->strings, digits.c_str()))};
}

void write_pieces(GArray *pieces) {
  static const std::map<model::piece_kind, cpp_ttype> punctuators = {
      {model::PIECE_OPEN_PAREN, CPP_OPEN_PAREN}, {model::PIECE_CLOSE_PAREN, CPP_CLOSE_PAREN},
      {model::PIECE_OPEN_BRACE, CPP_OPEN_BRACE}, {model::PIECE_CLOSE_BRACE, CPP_CLOSE_BRACE},
      {model::PIECE_COMMA, CPP_COMMA},           {model::PIECE_SEMICOLON, CPP_SEMICOLON}};
  rewritten.clear();
  line_of_mark.resize(structcov.marking.marks->len);
  for (uint32_t p = 0; p < pieces->len; p++) {
    const model::piece &piece = element<model::piece>(pieces, p);
    const cpp_token &token = original[piece.token];
    if (piece.kind == model::PIECE_MARKER)
      line_of_mark[piece.mark] = line_of_token[piece.token];
    if (piece.kind == model::PIECE_TOKEN)
      rewritten.push_back(token);
    else if (piece.kind == model::PIECE_MARKER)
      add_marker(piece.mark, token.src_loc);
    else
      add_token(punctuators.at(piece.kind), token.src_loc);
  }
  /* The parser already has the first. */
  push_tokens(rewritten.data() + 1, rewritten.size() - 1);
}

} // namespace

void note_declaration(tree declaration) {
  if (TREE_CODE(declaration) != PARM_DECL)
    recent_parameters.clear();
  else if (DECL_NAME(declaration))
    recent_parameters.emplace_back(DECL_NAME(declaration), DECL_SOURCE_LOCATION(declaration));
}

void note_type(tree type) {
  if (!structcov.marking.shields_bit_fields || !RECORD_OR_UNION_TYPE_P(type) ||
      !COMPLETE_TYPE_P(type))
    return;
  is_type_noted.resize(MAX(is_type_noted.size(), TYPE_UID(type) + size_t(1)));
  if (is_type_noted[TYPE_UID(type)])
    return;
  is_type_noted[TYPE_UID(type)] = true;
  if (!bit_field_names)
    bit_field_names = new hash_set<tree>;
  for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
    if (DECL_C_BIT_FIELD(field) && DECL_NAME(field))
      bit_field_names->add(DECL_NAME(field));
}

bool mark_body(tree function) {
  location_t at = DECL_SOURCE_LOCATION(function);
  g_autoptr(GPtrArray) parameters = g_ptr_array_new();
  std::string signature = spelling_of(TREE_TYPE(function));
  for (auto [name, declared_at] : recent_parameters) {
    if (!linemap_location_before_p(line_table, at, declared_at))
      continue;
    signature += std::string(" ") + IDENTIFIER_POINTER(name);
    if (is_typedef(name))
      g_ptr_array_add(parameters, const_cast<char *>(IDENTIFIER_POINTER(name)));
  }
  recent_parameters.clear();

  current_function_decl = function; /* for the heading of the preprocessor's errors */
  read_body();
  current_function_decl = NULL_TREE;
  describe_tokens();
  model::function_text text = {IDENTIFIER_POINTER(DECL_NAME(function)),
                               signature.c_str(),
                               place_of(at),
                               tokens.data(),
                               uint32_t(tokens.size()),
                               parameters};
  g_autoptr(GArray) pieces = model::mark_function(&structcov.marking, &text);
  write_pieces(pieces);
  GPtrArray *bodies = structcov.marking.bodies;
  return !static_cast<model::body *>(bodies->pdata[bodies->len - 1])->function.is_opaque;
}

location_t line_start_at_mark(uint32_t mark) { return line_of_mark[mark]; }

bool names_variable(uint32_t begin, uint32_t end) {
  for (uint32_t t = begin; t < end; t++) {
    tree declaration = tokens[t].is_operand ? lookup_name(identifier_of(original[t])) : NULL_TREE;
    if (declaration && (VAR_P(declaration) || TREE_CODE(declaration) == PARM_DECL))
      return true;
  }
  return false;
}
