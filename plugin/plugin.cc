/* The plugin's entry point: when each part runs.

     a function begins     its tokens are marked                            tokens.cc
     it is parsed          markers become calls that nothing can fold       markers.cc
     the unit is parsed    each function is gimplified, walked and probed   unit.cc
     the unit is compiled  the sidecar is written

   Gimplifying here, and not in a pass, reaches the functions that GCC would discard unused. */
#include "plugin/cache_key.h"
#include "plugin/compat.h"
#include "plugin/event_log.h"
#include "plugin/integrity.h"
#include "plugin/late_probes.h"
#include "plugin/markers.h"
#include "plugin/settings.h"
#include "plugin/sources.h"
#include "plugin/state.h"
#include "plugin/tokens.h"
#include "plugin/trace.h"
#include "plugin/unit.h"

#define EXPORTED __attribute__((visibility("default")))

EXPORTED int plugin_is_GPL_compatible;
plugin_state structcov;

namespace {

const char *plugin_name;
tree kept_trees;
const ggc_root_tab roots[] = {
    {&kept_trees, 1, sizeof(tree), &gt_ggc_mx_tree_node, &gt_pch_nx_tree_node}, LAST_GGC_ROOT_TAB};

void (*parse_without_plugin)();
tree silenced_function;
bool were_warnings_silent;

/* Markers block folds that many warnings rely on, and reading ahead takes the preprocessor's out
   of reach of pragmas. A build that passed must pass, so the plain build is the place for them. */
void start_function(void *data, void *) {
  tree function = static_cast<tree>(data);
  if (current_function_decl || !function || TREE_CODE(function) != FUNCTION_DECL || seen_error() ||
      !is_in_scope(DECL_SOURCE_LOCATION(function)))
    return;
  were_warnings_silent = silence_warnings(true);
  if (mark_body(function))
    silenced_function = DECL_NAME(function);
  else
    silence_warnings(were_warnings_silent);
}

void finish_function(void *data, void *) {
  tree function = static_cast<tree>(data);
  if (!silenced_function || (function && decl_function_context(function)))
    return;
  silenced_function = NULL_TREE;
  silence_warnings(were_warnings_silent);
}

void finish_declaration(void *data, void *) {
  note_declaration(static_cast<tree>(data));
  note_event_logger(static_cast<tree>(data));
}

void finish_type(void *data, void *) { note_type(static_cast<tree>(data)); }

void parse_and_instrument() {
  parse_without_plugin();
  if (seen_error())
    return;
  if (structcov.marking.bodies->len > 0)
    silence_warnings(true);
  /* The gimplifier allocates from the default obstack, which GCC opens only later. */
  bitmap_obstack_initialize(nullptr);
  instrument_unit();
  bitmap_obstack_release(nullptr);
}

void finish_unit(void *, void *) {
  if (!seen_error())
    write_sidecar();
}

void silence_statements(function *code) {
  for (basic_block block = ENTRY_BLOCK_PTR_FOR_FN(code); block; block = block->next_bb)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
      gsi_stmt(at)->no_warning = true;
}

/* The link may run without the plugin, so what it is not to warn about has to be in the object. */
void silence_link(void *, void *) {
  if (!flag_generate_lto || structcov.marking.bodies->len == 0)
    return;
  for (cgraph_node *node = symtab->first_function_with_gimple_body(); node;
       node = symtab->next_function_with_gimple_body(node))
    silence_statements(DECL_STRUCT_FUNCTION(node->decl));
}

void start_measuring() {
  structcov.marking = {structcov.unit->strings, g_array_new(false, false, sizeof(model::mark)),
                       g_ptr_array_new(), (structcov.unit->groups & model::GROUP_DATA_FLOW) != 0,
                       text_at};
  declare_markers();
  watch_declarations(plugin_name);
  /* Functions in a precompiled header would never be seen as tokens. */
  cpp_get_callbacks(parse_in)->valid_pch = nullptr;
  /* Without it, text from a system macro could not be told from the user's. */
  cpp_get_options(parse_in)->track_macro_expansion = 2;
  parse_without_plugin = std::exchange(lang_hooks.parse_file, parse_and_instrument);
  register_callback(plugin_name, PLUGIN_START_PARSE_FUNCTION, start_function, nullptr);
  register_callback(plugin_name, PLUGIN_FINISH_PARSE_FUNCTION, finish_function, nullptr);
  register_callback(plugin_name, PLUGIN_FINISH_DECL, finish_declaration, nullptr);
  register_callback(plugin_name, PLUGIN_FINISH_TYPE, finish_type, nullptr);
  register_callback(plugin_name, PLUGIN_ALL_IPA_PASSES_START, silence_link, nullptr);
}

bool is_linking() { return strcmp(lang_hooks.name, "GNU GIMPLE") == 0; }

void start_unit(void *, void *) {
  if (is_linking()) {
    silence_warnings(true);
    return;
  }
  bool has_preprocessor = lang_GNU_C() || lang_GNU_CXX();
  if (flag_syntax_only || (has_preprocessor && pch_file) || is_throwaway_program())
    return;
  if (lang_GNU_C())
    start_measuring();
  register_callback(plugin_name, PLUGIN_FINISH_UNIT, finish_unit, nullptr);
}

/* The first "file" that the preprocessor enters is the one for built-in macros, unless the input
   has been preprocessed already. */
void start_preprocessing(void *name, void *) {
  static bool has_started;
  if (has_started || *static_cast<const char *>(name) != '<' ||
      cpp_get_options(parse_in)->preprocessed)
    return;
  has_started = true;
  extend_cache_key();
  if (lang_GNU_C() && !is_throwaway_program())
    cpp_define(parse_in, "__STRUCTCOV__=1");
}

void declare_attribute(void *, void *) {
  static attribute_spec opt_out = {};
  opt_out.name = OPT_OUT_ATTRIBUTE;
  opt_out.decl_required = true;
  register_attribute(&opt_out);
}

} // namespace

tree keep(tree node) {
  kept_trees = tree_cons(NULL_TREE, node, kept_trees);
  return node;
}

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version) {
  std::string mismatch = version_mismatch(version);
  if (!mismatch.empty()) { /* not even GCC's diagnostics can be relied on then */
    (void)fprintf(stderr, "structcov: %s\n", mismatch.c_str());
    return 1;
  }
  plugin_name = plugin->base_name;
  structcov.unit = model::unit_new();
  if (!read_arguments(*plugin))
    return 1;
  static plugin_info info = {STRUCTCOV_VERSION, "structural coverage; see structcov(1)"};
  register_callback(plugin_name, PLUGIN_INFO, nullptr, &info);
  register_callback(plugin_name, PLUGIN_REGISTER_GGC_ROOTS, nullptr,
                    const_cast<ggc_root_tab *>(roots));
  register_callback(plugin_name, PLUGIN_INCLUDE_FILE, start_preprocessing, nullptr);
  register_callback(plugin_name, PLUGIN_ATTRIBUTES, declare_attribute, nullptr);
  register_late_pass(plugin_name);
  register_trace_pass(plugin_name);
  register_callback(plugin_name, PLUGIN_START_UNIT, start_unit, nullptr);
  return 0;
}
