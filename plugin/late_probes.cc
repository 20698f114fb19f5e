#include "plugin/late_probes.h"

#include "plugin/markers.h"
#include "plugin/probe_store.h"
#include "plugin/state.h"

// clang-format off
#include "ssa.h"
#include "context.h"
#include "gimplify.h"
#include "tree-cfg.h"
#include "tree-into-ssa.h"
#include "tree-pass.h"
// clang-format on

namespace {

tree placeholder;
model::joiner *joiner;
bool has_threads;

/* Returns ITEM_CALL or ITEM_TRAP, or 0 for a statement that cannot stop the program. */
uint32_t barrier_of(gimple *statement) {
  if (is_gimple_debug(statement) || gimple_clobber_p(statement))
    return 0;
  if (is_gimple_call(statement)) {
    bool is_arithmetic = (gimple_call_internal_p(statement) || gimple_call_builtin_p(statement)) &&
                         (gimple_call_flags(statement) & ECF_CONST) &&
                         !gimple_has_side_effects(statement) && !gimple_call_noreturn_p(statement);
    return is_arithmetic ? 0 : ITEM_CALL;
  }
  enum gimple_code code = gimple_code(statement);
  if (code == GIMPLE_ASM || code == GIMPLE_RETURN || code == GIMPLE_RESX || code == GIMPLE_GOTO)
    return ITEM_CALL;
  return gimple_has_volatile_ops(statement) || gimple_could_trap_p(statement) ? ITEM_TRAP : 0;
}

struct survey {
  std::vector<model::optimised_block> blocks;
  std::vector<uint32_t> items, arcs;
  std::vector<gimple *> statements; /* for each item */
  std::vector<edge> edges;          /* for each arc */
  std::vector<gimple *> probes;
};

void survey_block(basic_block block, survey &found) {
  model::optimised_block &entry = found.blocks[block->index];
  entry.first_item = found.items.size();
  entry.first_arc = found.arcs.size();
  entry.is_entry |= block->index == ENTRY_BLOCK;
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
    gimple *statement = gsi_stmt(at);
    bool is_probe = is_call_of(statement, placeholder);
    if (is_probe)
      found.probes.push_back(statement);
    uint32_t barrier = is_probe ? 0 : barrier_of(statement);
    if (!barrier && !(is_probe && tree_fits_uhwi_p(gimple_call_arg(statement, 0))))
      continue;
    /* On a path that cannot run, the optimiser may work out an index that is past the end. */
    if (!barrier && tree_to_uhwi(gimple_call_arg(statement, 0)) >= structcov.planned_probe_count)
      continue;
    found.items.push_back(barrier ? barrier : tree_to_uhwi(gimple_call_arg(statement, 0)));
    found.statements.push_back(statement);
  }
  for (edge arc : block->succs) {
    if (arc->flags & (EDGE_ABNORMAL | EDGE_EH)) {
      found.blocks[arc->dest->index].is_entry = true;
    } else if (arc->dest->index != EXIT_BLOCK) {
      found.arcs.push_back(arc->dest->index);
      found.edges.push_back(arc);
    }
  }
  entry.item_count = found.items.size() - entry.first_item;
  entry.arc_count = found.arcs.size() - entry.first_arc;
}

/* Threads that store to one cache line fight over it, but can all read it. */
void store_only_if_clear(gimple *store) {
  gimple_stmt_iterator at = gsi_for_stmt(store);
  tree value = make_ssa_name(unsigned_char_type_node);
  gimple *load = gimple_build_assign(value, unshare_expr(gimple_assign_lhs(store)));
  gsi_insert_before(&at, load, GSI_SAME_STMT);
  gsi_remove(&at, false);
  gcond *test =
      gimple_build_cond(EQ_EXPR, value, build_zero_cst(TREE_TYPE(value)), NULL_TREE, NULL_TREE);
  at = gsi_last_bb(
      insert_cond_bb(gimple_bb(load), load, test, profile_probability::very_unlikely()));
  gsi_insert_after(&at, store, GSI_NEW_STMT);
}

/* Returns the stores. */
std::vector<gimple *> replace_probes(const survey &found) {
  model::optimised_function function = {found.blocks.data(), uint32_t(found.blocks.size()),
                                        found.items.data(), found.arcs.data()};
  g_autoptr(GArray) planned = model::join_probes(joiner, &function);
  std::vector<gimple *> stores;
  auto store_before = [&stores](gimple *statement, tree index) {
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    stores.push_back(build_byte_store(index));
    gimple_set_location(stores.back(), gimple_location(statement));
    gsi_insert_before(&at, stores.back(), GSI_SAME_STMT);
  };
  for (uint32_t s = 0; s < planned->len; s++) {
    const model::store &store = element<model::store>(planned, s);
    if (store.item != model::none) {
      store_before(found.statements[store.item], size_int(store.probe));
    } else {
      stores.push_back(build_byte_store(size_int(store.probe)));
      gsi_insert_on_edge(found.edges[store.arc], stores.back());
    }
  }
  for (gimple *probe : found.probes) {
    if (TREE_CODE(gimple_call_arg(probe, 0)) != INTEGER_CST)
      store_before(probe, gimple_call_arg(probe, 0));
    gimple_stmt_iterator at = gsi_for_stmt(probe);
    gsi_remove(&at, true);
  }
  gsi_commit_edge_inserts();
  return stores;
}

const pass_data late_pass_data = {
    GIMPLE_PASS, "structcov", OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0};

class late_pass : public gimple_opt_pass {
public:
  late_pass() : gimple_opt_pass(late_pass_data, g) {}
  bool gate(function *) override { return placeholder != NULL_TREE; }

  unsigned execute(function *current) override {
    survey found;
    found.blocks.resize(last_basic_block_for_fn(current));
    basic_block block;
    FOR_BB_BETWEEN(block, ENTRY_BLOCK_PTR_FOR_FN(current), EXIT_BLOCK_PTR_FOR_FN(current), next_bb)
    survey_block(block, found);
    if (found.probes.empty())
      return 0;
    free_dominance_info(CDI_DOMINATORS);
    for (gimple *store : replace_probes(found))
      if (has_threads)
        store_only_if_clear(store);
    mark_virtual_operands_for_renaming(current);
    return TODO_update_ssa_only_virtuals;
  }
};

/* The inliner counts only a few built-ins as free, and nothing before expansion looks at this one.
   Reading memory keeps the program's stores on their side of a probe, and "looping" keeps the call,
   and that of any function that holds it, from being deleted. */
tree declare_placeholder() {
  tree function = keep(build_fn_decl(
      "__structcov_probe", build_function_type_list(void_type_node, sizetype, NULL_TREE)));
  set_decl_built_in_function(function, BUILT_IN_NORMAL, BUILT_IN_FROB_RETURN_ADDR);
  DECL_PURE_P(function) = true;
  DECL_LOOPING_CONST_OR_PURE_P(function) = true;
  DECL_ATTRIBUTES(function) = tree_cons(get_identifier("leaf"), NULL_TREE, NULL_TREE);
  return function;
}

/* It would move a load that faults behind the probes of later statements. */
void skip_sinking(void *is_run, void *) {
  if (placeholder && strncmp(current_pass->name, "sink", strlen("sink")) == 0)
    *static_cast<bool *>(is_run) = false;
}

} // namespace

void register_late_pass(const char *plugin_name) {
  static register_pass_info position = {new late_pass, "optimized", 1, PASS_POS_INSERT_BEFORE};
  register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &position);
  register_callback(plugin_name, PLUGIN_OVERRIDE_GATE, skip_sinking, nullptr);
}

bool are_probes_late() { return !flag_generate_lto && !STRUCTCOV_BARE_METAL; }

gimple *build_late_probe(tree index) {
  if (!placeholder) {
    static const unsigned char pthread_macro[] = "_REENTRANT";
    placeholder = declare_placeholder();
    joiner = model::joiner_new(structcov.unit);
    has_threads = cpp_defined(parse_in, pthread_macro, sizeof pthread_macro - 1);
  }
  return gimple_build_call(placeholder, 1, index);
}

void finish_late_probes() {
  if (joiner)
    model::joiner_finish(joiner);
}
