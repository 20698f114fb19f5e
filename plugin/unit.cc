#include "plugin/unit.h"

#include "plugin/accesses.h"
#include "plugin/decisions.h"
#include "plugin/event_log.h"
#include "plugin/export.h"
#include "plugin/integrity.h"
#include "plugin/late_probes.h"
#include "plugin/markers.h"
#include "plugin/probe_store.h"
#include "plugin/probes.h"
#include "plugin/settings.h"
#include "plugin/sources.h"
#include "plugin/state.h"
#include "plugin/trace.h"

#include "output.h"
#include "version.h"

namespace {

GString *inputs;
char *hits_symbol;
GBytes *sidecar;

struct marked_function {
  model::body *body;
  tree declaration; /* NULL_TREE if it has no code */
  model::code *code;
};

marked_function gimplify(model::body *body) {
  auto known = structcov.declarations.find(body);
  if (known == structcov.declarations.end() || !DECL_SAVED_TREE(known->second))
    return {body, NULL_TREE, nullptr};
  marked_function function = {body, known->second, model::code_new()};
  /* The declaration that makes an inline function external also moves it there. */
  DECL_SOURCE_LOCATION(function.declaration) = structcov.definitions.at(function.declaration);
  body->function.is_static = !TREE_PUBLIC(function.declaration);
  function.code->file_name = lbasename(DECL_SOURCE_FILE(function.declaration));
  if (structcov.unit->groups & model::GROUP_DATA_FLOW)
    mark_accesses(function.declaration, *body, *function.code);
  gimplify_marked_function(function.declaration);
  return function;
}

const char *reason_not_to_probe(tree function) {
  if (lookup_attribute(OPT_OUT_ATTRIBUTE, DECL_ATTRIBUTES(function)))
    return "it has the attribute " OPT_OUT_ATTRIBUTE;
  return lookup_attribute("naked", DECL_ATTRIBUTES(function)) ? "it is naked" : nullptr;
}

model::plan_purpose purpose_of(tree function) {
  if (structcov.export_path)
    return model::PLAN_EDGE_NAMES;
  if (reason_not_to_probe(function))
    return model::PLAN_NOTHING;
  return opt_for_fn(function, optimize) && !opt_for_fn(function, optimize_size)
             ? model::PLAN_FAST_PROBES
             : model::PLAN_SMALL_PROBES;
}

/* Without optimisation GCC may never look at an inline definition, and then insists that it has no
   GIMPLE. Such a definition is not emitted, so calling it optimised only gets it looked at. */
void have_inline_definition_analysed(tree function) {
  if (!DECL_EXTERNAL(function) || opt_for_fn(function, optimize))
    return;
  gcc_options options = global_options;
  options.x_optimize = 1;
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) =
      build_optimization_node(&options, &global_options_set);
}

model::function instrument(const marked_function &marked) {
  if (!marked.declaration)
    return model::body_finish(marked.body);
  push_cfun(DECL_STRUCT_FUNCTION(marked.declaration));
  walked_function walked = walk_function(marked.declaration, *marked.body, *marked.code);
  const char *reason = reason_not_to_probe(marked.declaration);
  model::plan plan = model::plan_function(structcov.unit, marked.body, marked.code,
                                          purpose_of(marked.declaration));
  insert_probes(plan, *marked.body, *marked.code, walked);
  if (structcov.export_path)
    export_function(marked.declaration, marked.body->function.fingerprint);
  else
    remove_markers(marked.declaration);
  if (!structcov.export_path && !reason)
    insert_integrity_checks();
  if (!reason && !structcov.export_path)
    log_entry_if_chosen(marked.declaration);
  pop_cfun();
  have_inline_definition_analysed(marked.declaration);
  model::plan_clear(&plan);
  model::code_free(marked.code);
  model::function function = model::body_finish(marked.body);
  if (reason)
    model::function_leave_unmeasured(&function, reason);
  return function;
}

void describe_unit() {
  model::unit *unit = structcov.unit;
  g_autofree char *directory = g_get_current_dir();
  unit->language = lang_GNU_C() ? "C" : keep(lang_GNU_CXX() ? "C++" : lang_hooks.name);
  unit->compiler = keep((std::string("GCC ") + version_string).c_str());
  unit->target = STRUCTCOV_TARGET;
  unit->directory = keep(directory);
  inputs = g_string_new(nullptr);
  record_options(inputs);
  g_string_append(inputs, probes_are_bits() ? "probes=bits\n" : "");
  finish_sources(inputs);
  unit->fingerprint = model::fingerprint_unit(unit, inputs);
}

/* Fixes the sidecar and returns the assembly for the runtime. The symbol was named before there
   were joint probes; the fingerprint has to cover them. */
std::string seal_unit() {
  model::unit *unit = structcov.unit;
  if (unit->joint_count > 0)
    unit->fingerprint = model::fingerprint_unit(unit, inputs);
  sidecar = model::sidecar_format(unit);
  g_autoptr(GError) failure = nullptr;
  g_autofree char *assembly = runtime_assembly(unit, hits_symbol, sidecar, &failure);
  if (!assembly)
    error("structcov: %s", failure->message);
  return assembly ? assembly + event_log_assembly() : "";
}

/* For an object that gets no runtime, or whose assembly waits for the link. */
void embed_sidecar_alone() {
  g_autofree char *assembly = model::linkage_sidecar_assembly(structcov.unit, sidecar);
  (void)fputs(assembly, asm_out_file);
}

} // namespace

void instrument_unit() {
  model::unit *unit = structcov.unit;
  GPtrArray *bodies = structcov.marking.bodies;
  std::vector<marked_function> functions;
  functions.reserve(bodies->len);
  for (uint32_t b = 0; b < bodies->len; b++)
    functions.push_back(gimplify(static_cast<model::body *>(bodies->pdata[b])));
  if (seen_error())
    return;
  unit->function_count = bodies->len;
  unit->functions = g_new(model::function, bodies->len);
  begin_instrumentation();
  for (uint32_t f = bodies->len; f-- > 0;)
    unit->functions[f] = instrument(functions[f]);
  if (structcov.export_path) { /* compiling it would only take time */
    finish_export(structcov.export_path);
    exit(seen_error() ? FATAL_EXIT_CODE : SUCCESS_EXIT_CODE);
  }
  end_instrumentation();
  describe_unit();
  structcov.planned_probe_count = unit->probe_count;
  hits_symbol = model::linkage_hits_symbol(unit);
  name_probe_stores(hits_symbol);
  if (!are_probes_late()) {
    std::string assembly = seal_unit();
    symtab->finalize_toplevel_asm(build_string(assembly.size() + 1, assembly.c_str()));
  }
}

void write_sidecar() {
  bool has_runtime = hits_symbol != nullptr;
  if (!has_runtime) {
    describe_unit();
    sidecar = model::sidecar_format(structcov.unit);
  } else if (!sidecar) {
    finish_late_probes();
    (void)fputs(seal_unit().c_str(), asm_out_file);
  }
  if (seen_error())
    return;
  if (!has_runtime || (flag_generate_lto && !flag_fat_lto_objects))
    embed_sidecar_alone();
  std::string path = std::string(aux_base_name) + SIDECAR_SUFFIX;
  gsize size;
  const char *text = static_cast<const char *>(g_bytes_get_data(sidecar, &size));
  g_autoptr(GError) failure = nullptr;
  /* With no old file to replace, GLib does not wait for the disk. */
  unlink(path.c_str());
  if (!g_file_set_contents_full(
          path.c_str(), text, gssize(size),
          GFileSetContentsFlags(G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING),
          0666, &failure))
    error("structcov: cannot write the sidecar: %s", failure->message);
}
