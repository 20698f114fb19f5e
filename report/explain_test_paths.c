/* explain --paths: turns open obligations into paths, and tells the test paths that tour them. */
#include "report/explain.h"

#include "model/decision.h"
#include "report/describe.h"
#include "report/status.h"
#include "report/test_paths.h"

struct wishes {
  const struct function *function;
  GArray *wanted; /* struct wanted_path */
  struct tally tally;
};

static uint32_t find_edge(const struct function *function, enum edge_kind kind, uint32_t owner,
                          uint32_t part) {
  for (uint32_t e = 0; e < function->edge_count; e++)
    if (function->edges[e].kind == kind && function->edges[e].owner == owner &&
        function->edges[e].part == part)
      return e;
  return NONE;
}

static uint32_t edge_of_value(const struct function *function, uint32_t decision,
                              uint32_t condition, bool value) {
  return find_edge(function, value ? EDGE_TRUE : EDGE_FALSE, decision, condition);
}

/* Either value of the last condition decides. */
static uint32_t edge_of_outcome(const struct function *function, uint32_t index, bool outcome) {
  const struct decision *decision = &function->decisions[index];
  g_autofree struct successors *successors = decision_successors(decision);
  uint32_t last = decision->condition_count - 1;
  return edge_of_value(function, index, last,
                       (successors[last].after[true] == DECIDED_TRUE) == outcome);
}

static void want(struct wishes *wishes, uint32_t node, uint32_t path, uint32_t last_edge) {
  struct wanted_path wanted = {node, edges_of_path(wishes->function, path, last_edge)};
  g_array_append_val(wishes->wanted, wanted);
}

static void want_edge(struct wishes *wishes, uint32_t edge) {
  if (edge != NONE)
    want(wishes, wishes->function->edges[edge].from, NONE, edge);
}

static void want_du_path(struct wishes *wishes, const struct variable *variable,
                         const struct pair *pair, uint32_t index) {
  if (index >= pair->du_path_count)
    return;
  /* A read can lie nodes before its condition's outcome; then the path ends at the read. */
  bool has_outcome =
      pair->edge != NONE && wishes->function->edges[pair->edge].from == pair->use_node;
  want(wishes, variable->definitions[pair->definition].node, pair->du_paths[index].path,
       has_outcome ? pair->edge : NONE);
}

static void want_data_flow(struct wishes *wishes, const struct obligation *gap) {
  const struct variable *variable = &wishes->function->variables[gap->owner];
  uint32_t pair = gap->part;
  if (gap->kind == OBLIGATION_DEFINITION)
    for (pair = 0; variable->pairs[pair].definition != gap->part;)
      pair++;
  want_du_path(wishes, variable, &variable->pairs[pair],
               gap->kind == OBLIGATION_DU_PATH ? gap->detail : 0);
}

static void add_wish(const struct obligation *gap, void *data) {
  struct wishes *wishes = data;
  const struct function *function = wishes->function;
  tally_obligation(&wishes->tally, gap);
  if (gap->status != OBLIGATION_OPEN)
    return;
  if (gap->kind == OBLIGATION_NODE)
    want(wishes, gap->owner, NONE, NONE);
  else if (gap->kind == OBLIGATION_EDGE)
    want_edge(wishes, gap->owner);
  else if (gap->kind == OBLIGATION_CASE)
    want_edge(wishes, find_edge(function, EDGE_CASE, gap->owner, gap->part));
  else if (gap->kind == OBLIGATION_VALUE)
    want_edge(wishes, edge_of_value(function, gap->owner, gap->part, gap->detail));
  else if (gap->kind == OBLIGATION_OUTCOME)
    want_edge(wishes, edge_of_outcome(function, gap->owner, gap->detail));
  else if (gap->kind == OBLIGATION_ROUTE)
    want(wishes, function->routes[gap->owner][gap->part].node,
         function->routes[gap->owner][gap->part].tour.path, NONE);
  else
    want_data_flow(wishes, gap);
}

static void clear_wanted(void *wanted) { g_array_unref(((struct wanted_path *)wanted)->edges); }

bool explain_test_paths(const struct explanation *explanation, GError **error) {
  enum criterion criterion = explanation->focus.criterion;
  if (criterion < CRITERION_BRANCH || criterion == CRITERION_MCDC ||
      criterion == CRITERION_MCDC_MASKING || criterion == CRITERION_COUPLING)
    return fail(
        error,
        "--paths plans for criteria on the flow graph, such as edge, prime-path or all-du-paths; "
        "without it, explain tells what %s needs",
        criterion_name(criterion));
  g_autoptr(GArray) wanted = g_array_new(false, false, sizeof(struct wanted_path));
  g_array_set_clear_func(wanted, clear_wanted);
  struct wishes wishes = {explanation->observation->function, wanted, {0}};
  obligations_visit(explanation->observation, criterion, add_wish, &wishes);
  explain_heading(explanation, wishes.function->at, criterion_name(criterion), &wishes.tally);

  GString *output = explanation->output;
  struct tally tally = wishes.tally;
  uint64_t left = tally.total - tally.covered - tally.justified;
  g_autoptr(GArray) plan = plan_test_paths(wishes.function, wanted);
  for (unsigned p = 0; p < plan->len; p++) {
    const struct test_path *path = &g_array_index(plan, struct test_path, p);
    g_string_append_printf(output, "  test path %u tours %u:\n    ", p + 1, path->toured);
    describe_outcomes(output, wishes.function, path->edges, "\n    ");
    g_string_append_c(output, '\n');
    left -= path->toured;
  }
  if (left > 0)
    g_string_append_printf(output, "  %" G_GUINT64_FORMAT " left: unreachable, or past a limit\n",
                           left);
  if (plan->len > 0)
    g_string_append(output,
                    "  These follow the flow graph; there may be no input that takes one.\n");
  return true;
}
