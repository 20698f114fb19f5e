/* What each kind of obligation needs of an execution, and the proof when none can give it. */
#include <string.h>

#include "assist/symbolic/assumption.h"
#include "assist/symbolic/goals.h"
#include "assist/symbolic/prover.h"

/* An obligation that needs more refutations than this stays unknown. */
enum { MOST_REFUTATIONS = 128 };

struct unsupported prover_obstacle(const struct prover *prover) {
  return prover->unfolding->obstacle;
}

double prover_seconds(const struct prover *prover) {
  return (double)prover->pool->work * SECONDS_PER_WORK;
}

bool prover_assumptions_conflict(struct prover *prover) { return prover->has_conflict; }

static bool can_prove(const struct prover *prover) {
  return !prover->unfolding->obstacle.what && !prover->has_conflict;
}

/* With no edge to go by, anything may happen. */
static formula reach_any_edge(struct prover *prover, const struct obligation *obligation) {
  formula reached = NULL;
  for (uint32_t e = 0; e < prover->subject.listed->edge_count; e++)
    if (is_served_by_edge(prover->subject.listed, obligation, e))
      reached =
          reached ? f_or(prover->pool, reached, reach_edge(prover, e)) : reach_edge(prover, e);
  return reached ? reached : f_truth(prover->pool, true);
}

static formula reach_value(struct prover *prover, uint32_t decision, uint32_t condition,
                           bool value) {
  return reach_any_edge(
      prover, &(struct obligation){OBLIGATION_VALUE, decision, condition, .detail = value});
}

static formula reach_vector(struct prover *prover, uint32_t decision, const char *values) {
  formula reached = f_truth(prover->pool, true);
  for (uint32_t c = 0; values[c]; c++)
    if (values[c] != '-')
      reached = f_and(prover->pool, reached, reach_value(prover, decision, c, values[c] == 'T'));
  return reached;
}

/* Strikes out refuted vectors until a pair stands or none is left. */
static unsigned goals_for_mcdc(struct prover *prover, const struct obligation *obligation,
                               formula goals[2]) {
  const struct decision *decision = &prover->subject.listed->decisions[obligation->owner];
  for (int value = 0; value < 2; value++) {
    goals[value] = reach_value(prover, obligation->owner, obligation->part, value);
    if (refute(prover, goals[value]))
      return 0;
  }
  g_autoptr(GPtrArray) vectors = g_ptr_array_new();
  for (uint32_t v = 0; v < decision->vector_count; v++)
    g_ptr_array_add(vectors, (char *)decision->vectors[v].values);
  for (int round = 0; decision->vector_count > 0 && round < MOST_REFUTATIONS; round++) {
    const char *pair[2];
    if (!find_pair(prover->subject.listed, obligation, vectors, pair))
      return 0;
    guint before = vectors->len;
    for (int value = 0; value < 2 && vectors->len == before; value++) {
      goals[value] = reach_vector(prover, obligation->owner, pair[value]);
      if (refute(prover, goals[value]))
        g_ptr_array_remove(vectors, (char *)pair[value]);
    }
    if (vectors->len == before)
      break;
  }
  return 2;
}

/* Whether control can come back to the node with the variable's value untouched. */
static bool lies_on_clear_cycle(const struct function *function, const struct variable *variable,
                                uint32_t node) {
  if (is_redefined_in(variable, node))
    return false;
  g_autofree bool *reached = g_new0(bool, function->node_count);
  for (bool has_grown = true; has_grown && !reached[node];) {
    has_grown = false;
    for (uint32_t e = 0; e < function->edge_count; e++) {
      const struct flow_edge *edge = &function->edges[e];
      if ((edge->from == node || reached[edge->from]) && !reached[edge->to] &&
          !is_redefined_in(variable, edge->to))
        has_grown = reached[edge->to] = true;
    }
  }
  return reached[node];
}

static formula reach_listed_path(struct prover *prover, const struct obligation *obligation) {
  uint32_t start;
  g_autoptr(GArray) edges = path_of(prover->subject.listed, obligation, &start);
  if (!edges)
    return f_truth(prover->pool, true);
  return edges->len > 0 ? reach_path(prover, edges) : reach_node(prover, start);
}

/* Whether every way from the definition to the use is one of the pair's du-paths. */
static bool has_only_du_paths(const struct function *function, const struct variable *variable,
                              const struct pair *pair) {
  if (pair->du_path_count == 0 || pair->du_path_count > MOST_REFUTATIONS)
    return false;
  g_autofree bool *is_passed = g_new0(bool, function->node_count);
  is_passed[variable->definitions[pair->definition].node] = true;
  for (uint32_t d = 0; d < pair->du_path_count; d++)
    for (uint32_t s = pair->du_paths[d].path; s != NONE; s = function->steps[s].previous)
      is_passed[function->edges[function->steps[s].edge].to] = true;
  for (uint32_t n = 0; n < function->node_count; n++)
    if (is_passed[n] && lies_on_clear_cycle(function, variable, n))
      return false;
  return true;
}

/* This and the next return a goal that is not refuted, or NULL. */
static formula goal_for_pair(struct prover *prover, uint32_t owner, uint32_t part) {
  const struct function *function = prover->subject.listed;
  const struct variable *variable = &function->variables[owner];
  const struct pair *pair = &variable->pairs[part];
  formula use =
      pair->edge == NONE ? reach_node(prover, pair->use_node) : reach_edge(prover, pair->edge);
  if (refute(prover, use) ||
      refute(prover, reach_node(prover, variable->definitions[pair->definition].node)))
    return NULL;
  for (uint32_t d = 0; d < MIN(pair->du_path_count, MOST_REFUTATIONS); d++) {
    formula path = reach_listed_path(
        prover, &(struct obligation){OBLIGATION_DU_PATH, owner, part, .detail = d});
    if (!refute(prover, path))
      return path;
  }
  return has_only_du_paths(function, variable, pair) ? NULL : use;
}

static formula goal_for(struct prover *prover, const struct obligation *obligation) {
  formula goal = NULL;
  g_autoptr(GArray) marks = marks_of(&prover->subject, obligation);
  switch (obligation->kind) {
  case OBLIGATION_PAIR:
    return goal_for_pair(prover, obligation->owner, obligation->part);
  case OBLIGATION_DEFINITION: {
    const struct variable *variable = &prover->subject.listed->variables[obligation->owner];
    for (uint32_t p = 0; !goal && p < variable->pair_count; p++)
      if (variable->pairs[p].definition == obligation->part)
        goal = goal_for_pair(prover, obligation->owner, p);
    return goal;
  }
  case OBLIGATION_ROUTE:
  case OBLIGATION_DU_PATH:
    goal = reach_listed_path(prover, obligation);
    break;
  case OBLIGATION_NODE:
    goal = reach_node(prover, obligation->owner);
    break;
  default:
    goal = marks ? f_truth(prover->pool, false) : reach_any_edge(prover, obligation);
    for (guint m = 0; marks && m < marks->len; m++)
      goal = f_or(prover->pool, goal, reach_statement(prover, g_array_index(marks, uint32_t, m)));
  }
  return refute(prover, goal) ? NULL : goal;
}

unsigned goals_for(struct prover *prover, const struct obligation *obligation, formula goals[2]) {
  goals[0] = f_truth(prover->pool, true);
  if (!can_prove(prover))
    return 1;
  if (obligation->kind == OBLIGATION_UNIQUE_CAUSE || obligation->kind == OBLIGATION_MASKING)
    return goals_for_mcdc(prover, obligation, goals);
  goals[0] = goal_for(prover, obligation);
  return goals[0] != NULL;
}

static const char *separator(guint index, guint count) {
  if (index == 0)
    return "";
  return index + 1 == count ? " and " : ", ";
}

static char *reason_for(const struct function *function, const struct proof *proof) {
  guint count = proof->edges->len, assumed = proof->assumptions->len;
  GString *text = g_string_new(count ? "It needs " : "The structure of the code rules it out");
  if (count > 0)
    g_string_append(text, count == 1 ? "an outcome of " : "outcomes of ");
  for (guint e = 0; e < count; e++) {
    const struct flow_edge *edge = &function->edges[g_array_index(proof->edges, uint32_t, e)];
    g_string_append(text, separator(e, count));
    if (edge->kind == EDGE_CASE) {
      const struct switch_statement *choice = &function->switches[edge->owner];
      g_string_append_printf(text, "`switch (%s)` (line %u)", choice->text, choice->at.line);
    } else {
      const struct condition *condition = &function->decisions[edge->owner].conditions[edge->part];
      g_string_append_printf(text, "`%s` (line %u)", condition->text, condition->at.line);
    }
  }
  if (count > 0)
    g_string_append(text,
                    count == 1 ? " that no input gives there" : " that contradict each other");
  for (guint a = 0; a < assumed; a++)
    g_string_append_printf(text, "%s`%s`", a ? separator(a, assumed) : ", assuming ",
                           assumption_text(proof->assumptions->pdata[a]));
  return g_string_free(g_string_append_c(text, '.'), false);
}

struct proof *prove_infeasible(struct prover *prover, const struct obligation *obligation) {
  const struct program *program = prover->subject.program;
  formula goals[2];
  g_hash_table_remove_all(prover->needed);
  if (goals_for(prover, obligation, goals) > 0)
    return NULL;
  struct proof *proof = g_new(struct proof, 1);
  proof->edges = g_array_new(false, false, sizeof(uint32_t));
  proof->assumptions = g_ptr_array_new();
  for (uint32_t s = 0; s < prover->code.count; s++) {
    if (!g_hash_table_contains(prover->needed, prover->unfolding->heeded[s]))
      continue;
    uint32_t jump = program->statements[prover->code.first + s].jumps.first;
    uint32_t edge = edge_ahead(program, program->jumps[jump].to);
    if (prover->subject.listed->edges[edge].kind != EDGE_JUMP)
      g_array_append_val(proof->edges, edge);
  }
  for (guint a = 0; a < prover->granted->len; a++)
    if (g_hash_table_contains(prover->needed, prover->granted->pdata[a]))
      g_ptr_array_add(proof->assumptions, prover->subject.assumptions->pdata[a]);
  proof->reason = reason_for(prover->subject.listed, proof);
  return proof;
}

void proof_free(struct proof *proof) {
  if (!proof)
    return;
  g_array_unref(proof->edges);
  g_ptr_array_unref(proof->assumptions);
  g_free(proof->reason);
  g_free(proof);
}

bool *prove_edges_impossible(struct prover *prover) {
  bool *is_impossible = g_new0(bool, prover->subject.listed->edge_count + 1UL);
  for (uint32_t e = 0; can_prove(prover) && e < prover->subject.listed->edge_count; e++)
    is_impossible[e] = refute(prover, reach_edge(prover, e));
  return is_impossible;
}
