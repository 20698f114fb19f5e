/* Requests the facts of pairs and du-paths.

   The path register shows the du-paths at each use, and a du-path proves its pair. Only where a
   definition can arrive by a path that is no du-path, and is not the only one that can arrive,
   does the variable get a register for its latest definition. */
#include "model/probes/path_register.h"
#include "model/probes/sidetrips.h"

#define INDEX(array, i) g_array_index(array, uint32_t, i)

/* The uses of many variables share one reading of the path register. */
struct site {
  uint32_t node;
  fact_id first_fact;
  GPtrArray *tours;
};

struct requester {
  struct planner *planner;
  struct path_register *path_register;
  GArray *sites;
  uint32_t *site_at; /* for each position, a site plus one */
  struct flow_variable *variable;
  uint32_t latest; /* its register: 0 for no definition, else the definition plus one */
  bool *is_wanted; /* for each of its definitions, whether a use reads that register for it */
};

static struct pair *pair_of(const struct requester *self, const struct use *use, uint32_t index) {
  return BODY_ITEM(self->variable->pairs, pair, INDEX(use->pairs, index));
}

static uint32_t outcome_count(const struct use *use) {
  return MAX(use->edges.end - use->edges.first, 1);
}

/* Whether taking an outcome leaves open if, or in which state, the read ran. */
static bool is_far_from_outcome(const struct requester *self, const struct use *use) {
  return use->condition != NONE &&
         (!use->always_reads || self->planner->graph->edges[use->edges.first].from != use->node);
}

/* As in while (n--). */
static bool is_redefined_before_outcome(const struct requester *self, const struct use *use) {
  const GArray *definitions = self->variable->definitions;
  for (uint32_t d = 0; use->condition != NONE && d < definitions->len; d++)
    if (BODY_ITEM(definitions, definition, d)->node == use->node)
      return true;
  return false;
}

/* Copies a value at the read into a register that is 0 if the read does not run. */
static struct reading carry(struct requester *self, const struct use *use, struct reading reading,
                            bool is_path) {
  struct planner *planner = self->planner;
  struct carried_register copy = {new_register(planner), is_path};
  g_array_append_val(planner->carried, copy);
  request_action(planner, use->condition, set_action(copy.source, 0));
  for (uint32_t r = 0; r < use->reads->len; r++)
    request_action(planner, INDEX(use->reads, r),
                   reading.count == 1
                       ? set_action(copy.source, 1)
                       : add_action(copy.source, reading.source, 1 - (int32_t)reading.low));
  return (struct reading){copy.source, 0, reading.count + 1};
}

/* Returns the facts for the use running with each value of the reading. Those of each further
   outcome are `*stride` on. */
static fact_id request_at_use(struct requester *self, const struct use *use, struct reading reading,
                              bool is_path, uint32_t *stride) {
  struct planner *planner = self->planner;
  bool is_carried = is_far_from_outcome(self, use) ||
                    (!is_path && reading.count > 1 && is_redefined_before_outcome(self, use));
  if (is_carried)
    reading = carry(self, use, reading, is_path);
  *stride = reading.count;
  fact_id facts = new_facts(planner, reading.count * outcome_count(use));
  for (uint32_t r = 0; use->condition == NONE && r < use->reads->len; r++)
    request_reading(planner, INDEX(use->reads, r), reading, facts);
  for (uint32_t e = use->edges.first; e < use->edges.end; e++)
    FOR_EACH_ARC (planner, arc, e)
      request_reading(planner, along_arc(planner, arc), reading,
                      facts + (e - use->edges.first) * reading.count);
  return facts + is_carried;
}

/* Returns the one position that shows the use ran with this outcome, or NONE. Reads with nothing
   between them that could stop the program have the same. */
static position position_of(const struct requester *self, const struct use *use, uint32_t outcome) {
  const struct planner *planner = self->planner;
  if (use->condition != NONE)
    return is_far_from_outcome(self, use)
               ? NONE
               : along_arc(planner, planner->edge_arcs[use->edges.first + outcome]);
  if (use->reads->len > 1)
    return NONE;
  position where = INDEX(use->reads, 0);
  while (instruction_at(planner->graph->code, where)->operation < OP_TRAP)
    where++;
  return where;
}

static uint32_t add_site(struct requester *self, uint32_t node, fact_id first_fact) {
  struct site site = {node, first_fact, g_ptr_array_new()};
  g_array_append_val(self->sites, site);
  return self->sites->len - 1;
}

static uint32_t shared_site(struct requester *self, uint32_t node, position where) {
  if (!self->site_at[where]) {
    struct reading reading = path_reading(self->path_register, node);
    fact_id facts = new_facts(self->planner, reading.count);
    request_reading(self->planner, where, reading, facts);
    self->site_at[where] = add_site(self, node, facts) + 1;
  }
  return self->site_at[where] - 1;
}

static void request_du_paths(struct requester *self, const struct use *use) {
  uint32_t outcomes = outcome_count(use), first_site = self->sites->len;
  bool is_shared = position_of(self, use, 0) != NONE;
  if (!is_shared) {
    uint32_t stride;
    fact_id facts =
        request_at_use(self, use, path_reading(self->path_register, use->node), true, &stride);
    for (uint32_t o = 0; o < outcomes; o++)
      add_site(self, use->node, facts + o * stride);
  }
  for (uint32_t p = 0; p < use->pairs->len; p++) {
    struct pair *pair = pair_of(self, use, p);
    uint32_t site = is_shared ? shared_site(self, use->node, position_of(self, use, p % outcomes))
                              : first_site + p % outcomes;
    for (uint32_t d = 0; d < pair->du_path_count; d++)
      g_ptr_array_add(BODY_ITEM(self->sites, site, site)->tours, &pair->du_paths[d]);
  }
}

/* For a use that only one definition can reach. `is_path`: and only by the empty path. */
static void request_sole_pairs(struct requester *self, const struct use *use, bool is_path) {
  uint32_t stride = 0;
  bool is_direct = position_of(self, use, 0) != NONE;
  fact_id facts = is_direct
                      ? FACT_NEVER
                      : request_at_use(self, use, (struct reading){NONE, 0, 1}, is_path, &stride);
  for (uint32_t p = 0; p < use->pairs->len; p++) {
    struct pair *pair = pair_of(self, use, p);
    fact_id *fact = is_path ? &pair->du_paths[0].toured : &pair->covered;
    if (is_direct)
      request_fact(self->planner, position_of(self, use, p), fact);
    else
      *fact = facts + p * stride;
  }
}

static void request_pairs_by_latest(struct requester *self, const struct use *use) {
  if (self->latest == NONE)
    self->latest = new_register(self->planner);
  uint32_t low = use->may_be_undefined ? 0 : pair_of(self, use, 0)->definition + 1;
  uint32_t high = pair_of(self, use, use->pairs->len - 1)->definition + 1;
  if (self->planner->graph->code->returns_twice) { /* longjmp can bring any definition anywhere */
    low = 0;
    high = self->variable->definitions->len;
  }
  uint32_t stride;
  fact_id facts = request_at_use(self, use, (struct reading){self->latest, low, high - low + 1},
                                 false, &stride);
  for (uint32_t p = 0; p < use->pairs->len; p++) {
    struct pair *pair = pair_of(self, use, p);
    pair->covered = facts + p % outcome_count(use) * stride + pair->definition + 1 - low;
    self->is_wanted[pair->definition] = true;
  }
}

static void request_use(struct requester *self, const struct use *use) {
  bool has_du_paths = self->variable->has_du_paths;
  bool returns_twice = self->planner->graph->code->returns_twice;
  if (use->definition != NONE || use->node == 0) {
    request_sole_pairs(self, use, has_du_paths);
    if (has_du_paths && returns_twice)
      request_sole_pairs(self, use, false);
    return;
  }
  if (has_du_paths)
    request_du_paths(self, use);
  if (has_du_paths && !use->follows_loop && !returns_twice)
    return;
  if (use->pairs->len == outcome_count(use) && !use->may_be_undefined && !returns_twice)
    request_sole_pairs(self, use, false);
  else
    request_pairs_by_latest(self, use);
}

static void request_sidetrips(struct requester *self) {
  struct sidetrips *sidetrips = NULL;
  for (uint32_t u = 0; u < self->variable->uses->len; u++) {
    const struct use *use = BODY_ITEM(self->variable->uses, use, u);
    if (!use->follows_loop || use->pairs->len == 0)
      continue;
    if (!sidetrips && !(sidetrips = sidetrips_new(self->planner, self->variable)))
      return;
    uint32_t stride;
    fact_id facts =
        request_at_use(self, use, sidetrips_reading(sidetrips, use->node), true, &stride);
    for (uint32_t p = 0; p < use->pairs->len; p++)
      prove_sidetrips(sidetrips, pair_of(self, use, p), facts + p % outcome_count(use) * stride);
  }
  g_clear_pointer(&sidetrips, sidetrips_free);
}

static void request_latest_updates(struct requester *self) {
  struct planner *planner = self->planner;
  const struct flow_variable *variable = self->variable;
  request_action(planner, 0, set_action(self->latest, variable->object->holds_value_on_entry));
  for (uint32_t d = 0; d < variable->definitions->len; d++) {
    position where = INDEX(variable->defined_at, d);
    if (where != NONE && planner->graph->code->returns_twice)
      request_action(planner, where, set_action(self->latest, d + 1));
    else if (where != NONE && self->is_wanted[d])
      request_late_action(planner, where, set_action(self->latest, d + 1));
  }
}

void request_data_flow(struct planner *planner, GArray *variables, struct path_register *paths) {
  g_autoptr(GArray) sites = g_array_new(false, false, sizeof(struct site));
  g_autofree uint32_t *site_at = g_new0(uint32_t, along_arc(planner, planner->graph->arc_count));
  for (uint32_t v = 0; v < variables->len; v++) {
    struct flow_variable *variable = BODY_ITEM(variables, flow_variable, v);
    g_autofree bool *is_wanted = g_new0(bool, variable->definitions->len);
    struct requester self = {planner, paths, sites, site_at, variable, NONE, is_wanted};
    for (uint32_t u = 0; u < variable->uses->len; u++)
      if (BODY_ITEM(variable->uses, use, u)->pairs->len > 0)
        request_use(&self, BODY_ITEM(variable->uses, use, u));
    if (self.latest != NONE)
      request_latest_updates(&self);
    if (variable->has_du_paths && planner->unit->groups & GROUP_SIDETRIPS)
      request_sidetrips(&self);
  }
  for (uint32_t s = 0; s < sites->len; s++) {
    struct site *site = BODY_ITEM(sites, site, s);
    prove_tours(paths, site->node, site->first_fact, site->tours);
    g_ptr_array_unref(site->tours);
  }
}
