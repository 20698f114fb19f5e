/* Defines each criterion as a list of obligations. */
#include "report/obligations.h"

#include "report/globals.h"
#include "report/justify/justifications.h"
#include "report/scope.h"
#include "report/status.h"

struct listing {
  const struct observation *observation;
  const struct function *function;
  obligation_visitor *visit;
  void *data;
  enum criterion criterion;
};

/* A decision over several lines is in scope as a whole. */
static bool is_in_scope(const struct listing *listing, const struct obligation *obligation) {
  const struct source_function *source = listing->observation->source;
  if (!source->scope || obligation->kind == OBLIGATION_UNLISTED)
    return true;
  struct place at = obligation->at;
  struct place whole = at;
  if (obligation->kind >= OBLIGATION_OUTCOME && obligation->kind <= OBLIGATION_MASKING)
    whole = listing->function->decisions[obligation->owner].at;
  if (obligation->kind == OBLIGATION_CASE)
    whole = listing->function->switches[obligation->owner].at;
  return line_set_has(source->scope, file_at(source, at), at.line) ||
         line_set_has(source->scope, file_at(source, whole), whole.line);
}

static void emit(const struct listing *listing, enum obligation_kind kind, uint32_t owner,
                 uint32_t part, uint32_t detail, struct place at, witness by) {
  struct obligation obligation = {kind, owner, part, detail, at, OBLIGATION_OPEN, by, NULL};
  if (!is_in_scope(listing, &obligation))
    return;
  if (by != WITNESS_NONE)
    obligation.status = is_proved(by) ? OBLIGATION_COVERED : OBLIGATION_UNMEASURED;
  justifications_apply(listing->observation, listing->criterion, &obligation);
  listing->visit(&obligation, listing->data);
}

static witness proof(const struct listing *listing, const fact_id *slot) {
  return witness_at(listing->observation, slot);
}

static void list_entry(const struct listing *listing) {
  const struct function *function = listing->function;
  emit(listing, OBLIGATION_ENTRY, 0, 0, 0, function->at, proof(listing, &function->entered));
}

static void list_exits(const struct listing *listing) {
  for (uint32_t e = 0; e < listing->function->exit_count; e++) {
    const struct exit_point *point = &listing->function->exits[e];
    emit(listing, OBLIGATION_EXIT, e, 0, 0, point->at, proof(listing, &point->reached));
  }
}

static void list_calls(const struct listing *listing) {
  for (uint32_t c = 0; c < listing->function->call_count; c++) {
    const struct call *call = &listing->function->calls[c];
    emit(listing, OBLIGATION_CALL, c, 0, 0, call->at, proof(listing, &call->made));
  }
}

static void list_statements(const struct listing *listing) {
  for (uint32_t s = 0; s < listing->function->statement_count; s++) {
    const struct statement *statement = &listing->function->statements[s];
    emit(listing, OBLIGATION_STATEMENT, s, 0, 0, statement->at, proof(listing, &statement->began));
  }
}

static void list_nodes(const struct listing *listing) {
  for (uint32_t n = 0; n < listing->function->node_count; n++) {
    const struct node *node = &listing->function->nodes[n];
    emit(listing, OBLIGATION_NODE, n, 0, 0, node->at, proof(listing, &node->visited));
  }
}

static struct place place_of_edge(const struct function *function, const struct flow_edge *edge) {
  if (edge->kind == EDGE_JUMP)
    return function->nodes[edge->from].at;
  if (edge->kind == EDGE_CASE)
    return function->switches[edge->owner].cases[edge->part].at;
  return function->decisions[edge->owner].conditions[edge->part].at;
}

static void list_edges(const struct listing *listing) {
  for (uint32_t e = 0; e < listing->function->edge_count; e++) {
    const struct flow_edge *edge = &listing->function->edges[e];
    emit(listing, OBLIGATION_EDGE, e, 0, 0, place_of_edge(listing->function, edge),
         proof(listing, &edge->taken));
  }
}

static void list_routes(const struct listing *listing, enum route_kind kind) {
  const struct function *function = listing->function;
  for (uint32_t r = 0; r < function->route_counts[kind]; r++) {
    const struct route *route = &function->routes[kind][r];
    emit(listing, OBLIGATION_ROUTE, kind, r, 0, function->nodes[route->node].at,
         proof(listing, &route->tour.toured));
  }
}

static void list_edge_pairs(const struct listing *listing) {
  list_routes(listing, ROUTE_EDGE_PAIR);
}
static void list_prime_paths(const struct listing *listing) {
  list_routes(listing, ROUTE_PRIME_PATH);
}
static void list_paths(const struct listing *listing) { list_routes(listing, ROUTE_COMPLETE_PATH); }

static void list_outcomes_of(const struct listing *listing, uint32_t d) {
  const struct decision *decision = &listing->function->decisions[d];
  for (uint32_t value = 0; value < 2 && !decision->is_constant; value++)
    emit(listing, OBLIGATION_OUTCOME, d, 0, value, decision->at,
         proof(listing, &decision->outcome[value]));
}

static void list_branches(const struct listing *listing) {
  const struct function *function = listing->function;
  for (uint32_t d = 0; d < function->decision_count; d++)
    if (function->decisions[d].kind != DECISION_VALUE)
      list_outcomes_of(listing, d);
  for (uint32_t s = 0; s < function->switch_count; s++) {
    for (uint32_t c = 0; c < function->switches[s].case_count; c++) {
      const struct case_label *label = &function->switches[s].cases[c];
      emit(listing, OBLIGATION_CASE, s, c, 0, label->at, proof(listing, &label->taken));
    }
  }
}

static void list_outcomes(const struct listing *listing) {
  for (uint32_t d = 0; d < listing->function->decision_count; d++)
    list_outcomes_of(listing, d);
}

static void list_values(const struct listing *listing) {
  for (uint32_t d = 0; d < listing->function->decision_count; d++) {
    const struct decision *decision = &listing->function->decisions[d];
    for (uint32_t c = 0; c < decision->condition_count; c++)
      for (uint32_t value = 0; value < 2; value++)
        emit(listing, OBLIGATION_VALUE, d, c, value, decision->conditions[c].at,
             proof(listing, &decision->conditions[c].seen[value]));
  }
}

static void list_outcomes_and_values(const struct listing *listing) {
  list_outcomes(listing);
  list_values(listing);
}

static witness proof_by_vectors(const struct mcdc *mcdc, const uint32_t vectors[2]) {
  if (vectors[false] == NONE || vectors[true] == NONE)
    return mcdc->is_incomplete ? WITNESS_UNMEASURED : WITNESS_NONE;
  return MAX(mcdc->vectors[vectors[false]].by, mcdc->vectors[vectors[true]].by);
}

static void list_independence(const struct listing *listing, enum obligation_kind kind) {
  for (uint32_t d = 0; d < listing->function->decision_count; d++) {
    const struct decision *decision = &listing->function->decisions[d];
    const struct mcdc *mcdc = &listing->observation->decisions[d];
    for (uint32_t c = 0; c < decision->condition_count; c++) {
      const struct independence *shown = &mcdc->conditions[c];
      emit(listing, kind, d, c, 0, decision->conditions[c].at,
           proof_by_vectors(mcdc, kind == OBLIGATION_MASKING ? shown->unmasked : shown->pair));
    }
  }
}

static void list_unique_cause(const struct listing *listing) {
  list_independence(listing, OBLIGATION_UNIQUE_CAUSE);
}

static void list_masking(const struct listing *listing) {
  list_independence(listing, OBLIGATION_MASKING);
}

enum use_kinds { NO_USES = 0, C_USES = 1, P_USES = 2, ALL_USES = C_USES | P_USES };

static enum use_kinds kind_of_use(const struct pair *pair) {
  return pair->edge == NONE ? C_USES : P_USES;
}

static void list_pairs(const struct listing *listing, enum use_kinds kinds) {
  for (uint32_t v = 0; v < listing->function->variable_count; v++) {
    const struct variable *variable = &listing->function->variables[v];
    for (uint32_t p = 0; p < variable->pair_count; p++)
      if (kind_of_use(&variable->pairs[p]) & kinds)
        emit(listing, OBLIGATION_PAIR, v, p, 0, variable->pairs[p].use_at,
             listing->observation->pairs[v][p]);
  }
}

struct uses_of_definition {
  unsigned kinds;
  witness by;
};

/* Lists the definitions that have a pair, but none of the kinds in `lacking`. */
static void list_definitions(const struct listing *listing, enum use_kinds lacking) {
  for (uint32_t v = 0; v < listing->function->variable_count; v++) {
    const struct variable *variable = &listing->function->variables[v];
    g_autofree struct uses_of_definition *uses =
        g_new0(struct uses_of_definition, variable->definition_count);
    for (uint32_t p = 0; p < variable->pair_count; p++) {
      struct uses_of_definition *of = &uses[variable->pairs[p].definition];
      witness by = listing->observation->pairs[v][p];
      of->by = of->kinds == NO_USES ? by : MIN(of->by, by);
      of->kinds |= kind_of_use(&variable->pairs[p]);
    }
    for (uint32_t d = 0; d < variable->definition_count; d++)
      if (uses[d].kinds != NO_USES && !(uses[d].kinds & lacking))
        emit(listing, OBLIGATION_DEFINITION, v, d, 0, variable->definitions[d].at, uses[d].by);
  }
}

static void list_all_defs(const struct listing *listing) { list_definitions(listing, NO_USES); }
static void list_all_uses(const struct listing *listing) { list_pairs(listing, ALL_USES); }
static void list_c_uses(const struct listing *listing) { list_pairs(listing, C_USES); }
static void list_p_uses(const struct listing *listing) { list_pairs(listing, P_USES); }

static void list_c_uses_some_p_uses(const struct listing *listing) {
  list_pairs(listing, C_USES);
  list_definitions(listing, C_USES);
}

static void list_p_uses_some_c_uses(const struct listing *listing) {
  list_pairs(listing, P_USES);
  list_definitions(listing, P_USES);
}

static witness proof_with_sidetrips(const struct observation *observation,
                                    const struct tour *tour) {
  witness direct = witness_at(observation, &tour->toured);
  return is_proved(direct) ? direct : MIN(direct, witness_at(observation, &tour->with_sidetrips));
}

witness toured_with_sidetrips(const struct observation *observation,
                              const struct obligation *du_path) {
  const struct pair *pair = &observation->function->variables[du_path->owner].pairs[du_path->part];
  return du_path->detail == NONE
             ? WITNESS_UNMEASURED
             : proof_with_sidetrips(observation, &pair->du_paths[du_path->detail]);
}

static void list_du_paths(const struct listing *listing) {
  for (uint32_t v = 0; v < listing->function->variable_count; v++) {
    const struct variable *variable = &listing->function->variables[v];
    for (uint32_t p = 0; p < variable->pair_count; p++) {
      const struct pair *pair = &variable->pairs[p];
      if (pair->du_path_count == 0)
        emit(listing, OBLIGATION_DU_PATH, v, p, NONE, pair->use_at, WITNESS_UNMEASURED);
      for (uint32_t t = 0; t < pair->du_path_count; t++)
        emit(listing, OBLIGATION_DU_PATH, v, p, t, pair->use_at,
             listing->observation->source->counts_sidetrips
                 ? proof_with_sidetrips(listing->observation, &pair->du_paths[t])
                 : proof(listing, &pair->du_paths[t].toured));
    }
  }
}

const struct global_write *write_of(const struct source_function *reader,
                                    const struct obligation *coupling) {
  return &g_array_index(reader->writes[coupling->owner], struct global_write, coupling->part);
}

static void list_couplings(const struct listing *listing) {
  const struct source_function *reader = listing->observation->source;
  for (uint32_t g = 0; g < listing->function->global_count; g++) {
    const struct global_access *read = &listing->function->globals[g];
    for (uint32_t w = 0; !read->is_write && w < reader->writes[g]->len; w++) {
      const struct global_write *write = &g_array_index(reader->writes[g], struct global_write, w);
      if (can_be_seen(write, reader))
        emit(listing, OBLIGATION_COUPLING, g, w, write->access->tag, read->at,
             witness_of_coupling(reader, g, write, listing->observation->hits));
    }
  }
}

static const struct {
  const char *name;
  void (*list)(const struct listing *listing);
  unsigned groups;
} criteria[CRITERION_COUNT] = {
    [CRITERION_FUNCTION] = {"function", list_entry, 0},
    [CRITERION_EXIT] = {"exit", list_exits, 0},
    [CRITERION_CALL] = {"call", list_calls, 0},
    [CRITERION_STATEMENT] = {"statement", list_statements, 0},
    [CRITERION_BRANCH] = {"branch", list_branches, 0},
    [CRITERION_NODE] = {"node", list_nodes, 0},
    [CRITERION_EDGE] = {"edge", list_edges, 0},
    [CRITERION_EDGE_PAIR] = {"edge-pair", list_edge_pairs, GROUP_EDGE_PAIRS},
    [CRITERION_PRIME_PATH] = {"prime-path", list_prime_paths, GROUP_PRIME_PATHS},
    [CRITERION_PATH] = {"path", list_paths, GROUP_COMPLETE_PATHS},
    [CRITERION_DECISION] = {"decision", list_outcomes, 0},
    [CRITERION_CONDITION] = {"condition", list_values, 0},
    [CRITERION_CDC] = {"cdc", list_outcomes_and_values, 0},
    [CRITERION_MCDC] = {"mcdc", list_unique_cause, 0},
    [CRITERION_MCDC_MASKING] = {"mcdc-masking", list_masking, 0},
    [CRITERION_ALL_DEFS] = {"all-defs", list_all_defs, GROUP_DATA_FLOW},
    [CRITERION_ALL_USES] = {"all-uses", list_all_uses, GROUP_DATA_FLOW},
    [CRITERION_ALL_C_USES] = {"all-c-uses", list_c_uses, GROUP_DATA_FLOW},
    [CRITERION_ALL_P_USES] = {"all-p-uses", list_p_uses, GROUP_DATA_FLOW},
    [CRITERION_ALL_C_USES_SOME_P_USES] = {"all-c-uses-some-p-uses", list_c_uses_some_p_uses,
                                          GROUP_DATA_FLOW},
    [CRITERION_ALL_P_USES_SOME_C_USES] = {"all-p-uses-some-c-uses", list_p_uses_some_c_uses,
                                          GROUP_DATA_FLOW},
    [CRITERION_ALL_DU_PATHS] = {"all-du-paths", list_du_paths, GROUP_DATA_FLOW},
    [CRITERION_COUPLING] = {"coupling", list_couplings, GROUP_COUPLING},
};

const char *criterion_name(enum criterion criterion) { return criteria[criterion].name; }

bool criterion_parse(const char *name, enum criterion *criterion, GError **error) {
  g_autoptr(GString) known = g_string_new(NULL);
  for (*criterion = 0; *criterion < CRITERION_COUNT; ++*criterion) {
    if (g_ascii_strcasecmp(name, criterion_name(*criterion)) == 0)
      return true;
    g_string_append_printf(known, "%s%s", known->len ? ", " : "", criterion_name(*criterion));
  }
  return fail(error, "unknown criterion '%s'; the criteria are %s", name, known->str);
}

bool criterion_is_in(enum criterion criterion, unsigned groups) {
  return (criteria[criterion].groups & ~groups) == 0;
}

void obligations_visit(const struct observation *observation, enum criterion criterion,
                       obligation_visitor *visit, void *data) {
  const struct function *function = observation->function;
  struct listing listing = {observation, function, visit, data, criterion};
  if (function->is_opaque ||
      !criterion_is_in(criterion, observation->source->copies[0].unit->groups))
    emit(&listing, OBLIGATION_UNLISTED, 0, 0, 0, function->at, WITNESS_UNMEASURED);
  else
    criteria[criterion].list(&listing);
}

char *obligation_identity(const struct obligation *obligation) {
  static const char *const kinds[] = {
      "unlisted", "entry", "exit", "call",    "statement",  "node", "edge",    "route",   "case",
      "outcome",  "value", "mcdc", "masking", "definition", "pair", "du-path", "coupling"};
  static_assert(G_N_ELEMENTS(kinds) == OBLIGATION_COUPLING + 1);
  /* A write's place in the list depends on other functions, but its tag does not. */
  if (obligation->kind == OBLIGATION_COUPLING && obligation->detail != 0)
    return g_strdup_printf("coupling.%u.0.%u", obligation->owner, obligation->detail);
  return g_strdup_printf("%s.%u.%u.%d", kinds[obligation->kind], obligation->owner,
                         obligation->part, (int)obligation->detail);
}
