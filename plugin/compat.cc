#include "plugin/compat.h"

#include "plugin-version.h"

extern "C" void _cpp_push_token_context(cpp_reader *, cpp_hashnode *, const cpp_token *, unsigned);

/* Without the folders, which a package manager may rewrite when it installs the compiler. */
static std::string configuration_of(const plugin_gcc_version *version) {
  g_auto(GStrv) words = g_strsplit(version->configuration_arguments, " ", -1);
  std::string configuration = version->basever;
  for (char **word = words; *word; word++)
    if (!strchr(*word, '/'))
      configuration += std::string(" ") + *word;
  return configuration;
}

std::string version_mismatch(const plugin_gcc_version *running) {
  if (configuration_of(running) == configuration_of(&gcc_version))
    return "";
  return std::string("this plugin was built for GCC ") + gcc_version.basever +
         " (" STRUCTCOV_TARGET "), but another compiler, GCC " + running->basever +
         ", loaded it; build one for that with make TARGET_CC=COMPILER";
}

void push_tokens(const cpp_token *tokens, size_t count) {
  _cpp_push_token_context(parse_in, nullptr, tokens, count);
}

void classify_pragma(unsigned id, model::token &token) {
  token.kind = model::TOKEN_OPENMP_PRAGMA;
  token.text = "";
  switch (id) {
#if GCCPLUGIN_VERSION_MAJOR >= 14
  case PRAGMA_NOVECTOR:
#endif
  case PRAGMA_IVDEP:
  case PRAGMA_UNROLL:
    token.kind = model::TOKEN_LOOP_PRAGMA;
    break;
#if GCCPLUGIN_VERSION_MAJOR >= 15
  case PRAGMA_OMP_TILE:
  case PRAGMA_OMP_UNROLL:
#endif
  case PRAGMA_OACC_LOOP:
  case PRAGMA_OMP_DISTRIBUTE:
  case PRAGMA_OMP_FOR:
  case PRAGMA_OMP_LOOP:
  case PRAGMA_OMP_SIMD:
  case PRAGMA_OMP_TASKLOOP:
    token.text = "for";
    break;
  case PRAGMA_OACC_ATOMIC:
  case PRAGMA_OMP_ATOMIC:
    token.text = "atomic";
    break;
  case PRAGMA_OMP_SECTIONS:
    token.text = "sections";
    break;
  default:
    if (id >= PRAGMA_GCC_PCH_PREPROCESS)
      token.kind = model::TOKEN_PRAGMA;
  }
}

static tree (*our_resolver)(location_t, tree, vec<tree, va_gc> *);
static decltype(targetm.resolve_overloaded_builtin) target_resolver;

/* GCC 15 added an argument. */
template <typename Location, typename... More>
static tree resolve_builtin(Location at, tree function, void *args, More... more) {
  if (tree resolved = our_resolver(at, function, static_cast<vec<tree, va_gc> *>(args)))
    return resolved;
  return target_resolver ? target_resolver(at, function, args, more...) : NULL_TREE;
}

void intercept_builtin_calls(tree (*resolve)(location_t, tree, vec<tree, va_gc> *)) {
  our_resolver = resolve;
  target_resolver = targetm.resolve_overloaded_builtin;
  targetm.resolve_overloaded_builtin = resolve_builtin;
}

bool silence_warnings(bool is_silent) {
#if GCCPLUGIN_VERSION_MAJOR >= 14
  bool &is_inhibited = global_dc->m_inhibit_warnings;
#else
  bool &is_inhibited = global_dc->dc_inhibit_warnings;
#endif
  bool was_silent = is_inhibited;
  is_inhibited = is_silent;
  return was_silent;
}

/* GCC 15 and later pack a long run of bytes into one value. */
std::vector<tree> elements_in(tree value, [[maybe_unused]] tree element_type) {
#if GCCPLUGIN_VERSION_MAJOR >= 15
  if (TREE_CODE(value) == RAW_DATA_CST) {
    std::vector<tree> elements(RAW_DATA_LENGTH(value));
    for (size_t e = 0; e < elements.size(); e++)
      elements[e] = build_int_cst(element_type, RAW_DATA_UCHAR_ELT(value, e));
    return elements;
  }
#endif
  return {value};
}

location_t macro_expansion_point(const line_map_macro *map) {
#if GCCPLUGIN_VERSION_MAJOR >= 14
  return map->get_expansion_point_location();
#else
  return MACRO_MAP_EXPANSION_POINT_LOCATION(map);
#endif
}
