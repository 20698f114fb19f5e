/* Adds calls to the runtime's event log, and the log itself to the units that call it. */
#include "plugin/event_log.h"

#include "plugin/probe_store.h"
#include "plugin/state.h"
#include "runtime/events/format.h"

namespace {

std::vector<std::string> chosen;
tree logger, users_logger;
bool logs_entries;

tree logger_declaration() {
  if (!logger) {
    logger = keep(
        build_fn_decl(LOG_EVENT_SYMBOL,
                      build_function_type_list(void_type_node, const_ptr_type_node, NULL_TREE)));
    declare_hidden(logger);
  }
  return logger;
}

} // namespace

bool choose_event_functions(const char *names) {
  if (STRUCTCOV_BARE_METAL) {
    error("structcov: firmware cannot record events; leave out the argument %<events%>");
    return false;
  }
  g_auto(GStrv) items = g_strsplit(names, ",", -1);
  for (char **item = items; *item; item++)
    chosen.emplace_back(g_strstrip(*item));
  return true;
}

void log_entry_if_chosen(tree function) {
  const char *name = IDENTIFIER_POINTER(DECL_NAME(function));
  if (std::find(chosen.begin(), chosen.end(), name) == chosen.end())
    return;
  gcall *call =
      gimple_build_call(logger_declaration(), 1, build_string_literal(strlen(name) + 1, name));
  gimple_set_location(call, DECL_SOURCE_LOCATION(function));
  gbind *body = as_a<gbind *>(gimple_seq_first_stmt(gimple_body(function)));
  gimple_stmt_iterator first = gsi_start(*gimple_bind_body_ptr(body));
  gsi_insert_before_without_update(&first, call, GSI_SAME_STMT);
  logs_entries = true;
}

void note_event_logger(tree declaration) {
  if (TREE_CODE(declaration) == FUNCTION_DECL && DECL_NAME(declaration) &&
      id_equal(DECL_NAME(declaration), LOG_EVENT_SYMBOL))
    users_logger = keep(declaration);
}

std::string event_log_assembly() {
  if (!logs_entries && !(users_logger && TREE_USED(users_logger)))
    return "";
  g_autofree char *assembly = model::linkage_event_assembly(POINTER_SIZE / BITS_PER_UNIT);
  return assembly;
}
