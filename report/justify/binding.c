/* Binds a project's justifications to its functions and obligations, and finds their states. */
#include "report/justify/entries.h"

#include <string.h>

#include "model/printable.h"
#include "report/describe.h"
#include "report/gate/settings.h"
#include "report/status.h"

/* The justifications that were made for a function as it is now. */
struct bindings {
  GHashTable *singles; /* obligation_identity -> the best struct justification * */
  GPtrArray *rules;
};

static void bindings_free(struct bindings *bindings) {
  g_hash_table_unref(bindings->singles);
  g_ptr_array_unref(bindings->rules);
  g_free(bindings);
}

/* A constant's other value is only ruled out once the condition has been seen to run. */
static bool is_ruled_out(const struct observation *observation, uint32_t decision, uint32_t part,
                         bool value) {
  const struct condition *condition = &observation->function->decisions[decision].conditions[part];
  return condition->is_constant && is_proved(witness_at(observation, &condition->seen[!value]));
}

static bool is_barred_by_constant(const struct observation *observation,
                                  const struct obligation *gap) {
  const struct function *function = observation->function;
  if (gap->kind == OBLIGATION_UNIQUE_CAUSE || gap->kind == OBLIGATION_MASKING)
    return function->decisions[gap->owner].conditions[gap->part].is_constant;
  if (gap->kind == OBLIGATION_VALUE)
    return is_ruled_out(observation, gap->owner, gap->part, gap->detail);
  if (gap->kind != OBLIGATION_EDGE)
    return false;
  const struct flow_edge *edge = &function->edges[gap->owner];
  return (edge->kind == EDGE_TRUE || edge->kind == EDGE_FALSE) &&
         is_ruled_out(observation, edge->owner, edge->part, edge->kind == EDGE_TRUE);
}

static bool rule_takes(const struct justification *rule, const struct observation *observation,
                       enum criterion criterion, const struct obligation *obligation) {
  if (is_proved(obligation->by) ||
      (rule->criterion != CRITERION_COUNT && rule->criterion != criterion))
    return false;
  switch (rule->rule) {
  case RULE_UNMEASURED:
    return obligation->by == WITNESS_UNMEASURED;
  case RULE_SIDETRIPS:
    return obligation->kind == OBLIGATION_DU_PATH &&
           is_proved(toured_with_sidetrips(observation, obligation));
  case RULE_CONSTANT_CONDITIONS:
    return is_barred_by_constant(observation, obligation);
  default:
    return true;
  }
}

static bool is_better(const struct justification *entry, const struct justification *best) {
  return !best || entry->state < best->state;
}

void justifications_apply(const struct observation *observation, enum criterion criterion,
                          struct obligation *obligation) {
  const struct bindings *bindings = observation->source->justifications;
  if (!bindings)
    return;
  g_autofree char *identity = obligation_identity(obligation);
  const struct justification *best = g_hash_table_lookup(bindings->singles, identity);
  for (unsigned r = 0; r < bindings->rules->len; r++) {
    const struct justification *rule = bindings->rules->pdata[r];
    if (is_better(rule, best) && rule_takes(rule, observation, criterion, obligation))
      best = rule;
  }
  obligation->justification = best;
  if (best && best->state == JUSTIFICATION_FRESH && obligation->status != OBLIGATION_COVERED)
    obligation->status = OBLIGATION_JUSTIFIED;
}

static char *words_for(const struct observation *observation, const struct obligation *obligation) {
  g_autoptr(GString) words = g_string_new(NULL);
  describe_obligation(words, observation, obligation);
  return printable(words->str);
}

struct justification *justification_sealed(const struct project *project, struct sealer sealer,
                                           const struct obligation *obligation) {
  const struct observation *observation = sealer.observation;
  const struct function *function = observation->function;
  const struct source_file *file = file_at(observation->source, function->at);
  struct justification entry = {.rule = sealer.rule,
                                .file = settings_relative_path(project->settings, file->path),
                                .function = printable(function->name),
                                .fingerprint = seal_of(sealer, obligation),
                                .obligation = obligation ? obligation_identity(obligation) : NULL,
                                .about = obligation ? words_for(observation, obligation) : NULL,
                                .criterion = CRITERION_COUNT,
                                .source = observation->source,
                                .at = obligation ? obligation->at : function->at};
  return g_memdup2(&entry, sizeof entry);
}

struct justification *justification_new(const struct project *project,
                                        const struct observation *observation,
                                        enum justification_rule rule,
                                        const struct obligation *obligation) {
  return justification_sealed(project, sealer_for(observation, rule), obligation);
}

/* An entry may be tried on several variants and obligations, and keeps its best result. */
static void settle(struct justification *entry, enum justification_state state,
                   const struct source_function *source, struct place at) {
  if (state == JUSTIFICATION_FRESH && !entry->approver)
    state = JUSTIFICATION_UNAPPROVED;
  if (state >= entry->state)
    return;
  entry->state = state;
  entry->source = entry->function ? source : NULL;
  entry->at = at;
}

struct binding {
  const struct observation *observation;
  enum criterion criterion;
  GHashTable *candidates; /* obligation_identity -> GPtrArray of struct justification * */
  struct bindings *bindings;
  struct sealer singles;
};

static void bind_single(struct binding *binding, struct justification *entry,
                        const struct obligation *obligation) {
  const struct observation *observation = binding->observation;
  g_autofree char *seal = seal_of(binding->singles, obligation);
  if (!g_str_equal(seal, entry->fingerprint)) {
    settle(entry, JUSTIFICATION_STALE, observation->source, observation->function->at);
    return;
  }
  settle(entry, is_proved(obligation->by) ? JUSTIFICATION_COVERED : JUSTIFICATION_FRESH,
         observation->source, obligation->at);
  if (is_better(entry, g_hash_table_lookup(binding->bindings->singles, entry->obligation)))
    g_hash_table_insert(binding->bindings->singles, entry->obligation, entry);
}

static void bind_obligation(const struct obligation *obligation, void *data) {
  struct binding *binding = data;
  const struct observation *observation = binding->observation;
  g_autofree char *identity = obligation_identity(obligation);
  const GPtrArray *singles = g_hash_table_lookup(binding->candidates, identity);
  for (unsigned e = 0; singles && e < singles->len; e++)
    bind_single(binding, singles->pdata[e], obligation);
  for (unsigned r = 0; r < binding->bindings->rules->len; r++) {
    struct justification *rule = binding->bindings->rules->pdata[r];
    if (rule_takes(rule, observation, binding->criterion, obligation))
      settle(rule, JUSTIFICATION_FRESH, observation->source, observation->function->at);
  }
}

static GHashTable *new_index(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
}

static void add_to_index(GHashTable *index, const char *key, struct justification *entry) {
  if (!g_hash_table_contains(index, key))
    g_hash_table_insert(index, g_strdup(key), g_ptr_array_new());
  g_ptr_array_add(g_hash_table_lookup(index, key), entry);
}

static void consider(struct binding *binding, struct justification *entry) {
  const struct observation *observation = binding->observation;
  if (entry->rule == RULE_SINGLE && seal_is_for(entry->fingerprint, observation->function)) {
    add_to_index(binding->candidates, entry->obligation, entry);
    return;
  }
  g_autofree char *seal =
      entry->rule != RULE_SINGLE ? seal_of(sealer_for(observation, entry->rule), NULL) : NULL;
  bool is_current = seal && (!entry->function || g_str_equal(seal, entry->fingerprint));
  if (is_current)
    g_ptr_array_add(binding->bindings->rules, entry);
  settle(entry, is_current ? JUSTIFICATION_COVERED : JUSTIFICATION_STALE, observation->source,
         observation->function->at);
}

static void bind_function(const struct project *project, struct source_function *source,
                          const GPtrArray *entries) {
  g_autoptr(Observation) observation = observe(source, project->hits);
  g_autoptr(GHashTable) candidates = new_index();
  struct bindings bindings = {g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new()};
  struct binding binding = {observation, 0, candidates, &bindings,
                            sealer_for(observation, RULE_SINGLE)};
  for (unsigned e = 0; e < entries->len; e++)
    consider(&binding, entries->pdata[e]);
  for (; binding.criterion < CRITERION_COUNT; binding.criterion++)
    if (criterion_is_in(binding.criterion, project->groups))
      obligations_visit(observation, binding.criterion, bind_obligation, &binding);
  source->justifications = g_memdup2(&bindings, sizeof bindings);
}

static bool has_constant_condition(const struct function *function) {
  for (uint32_t d = 0; d < function->decision_count; d++)
    for (uint32_t c = 0; c < function->decisions[d].condition_count; c++)
      if (function->decisions[d].conditions[c].is_constant)
        return true;
  return false;
}

/* `index` has the entries by function name, and under "" the rules on files and on the project. */
static GPtrArray *entries_for(const struct project *project, const struct source_function *source,
                              GHashTable *index) {
  const struct function *function = function_of(source);
  const char *path = file_at(source, function->at)->path;
  g_autofree char *file = settings_relative_path(project->settings, path);
  GPtrArray *found = g_ptr_array_new();
  const GPtrArray *named = g_hash_table_lookup(index, function->name);
  for (unsigned e = 0; named && e < named->len; e++)
    if (g_str_equal(((struct justification *)named->pdata[e])->file, file))
      g_ptr_array_add(found, named->pdata[e]);
  const GPtrArray *wide = has_constant_condition(function) ? g_hash_table_lookup(index, "") : NULL;
  for (unsigned e = 0; wide && e < wide->len; e++) {
    struct justification *rule = wide->pdata[e];
    if (!rule->file || settings_path_matches(project->settings, rule->file, path))
      g_ptr_array_add(found, rule);
  }
  return found;
}

static bool read_proposals(struct project *project, const char *folder, GError **error) {
  GPtrArray *entries = project->justifications;
  g_autofree char *path = g_build_filename(folder, PROPOSALS_FILE, NULL);
  if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
    return fail(error, "--proposals %s is not a folder", folder);
  unsigned first = entries->len;
  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    return true;
  project->proposals_path = g_strdup(path);
  if (!entries_read(path, entries, error))
    return false;
  for (unsigned e = first; e < entries->len; e++) {
    struct justification *entry = entries->pdata[e];
    entry->is_proposal = true;
    g_clear_pointer(&entry->approver, g_free); /* only the project's own file can approve */
  }
  return true;
}

bool justifications_load(struct project *project, const char *proposals, GError **error) {
  GPtrArray *entries = project->justifications = g_ptr_array_new_with_free_func(justification_free);
  const char *path = project->settings->justifications_path;
  if ((g_file_test(path, G_FILE_TEST_EXISTS) && !entries_read(path, entries, error)) ||
      (proposals && !read_proposals(project, proposals, error)))
    return false;
  g_autoptr(GHashTable) index = new_index();
  for (unsigned e = 0; e < entries->len; e++) {
    struct justification *entry = entries->pdata[e];
    add_to_index(index, entry->function ? entry->function : "", entry);
  }
  for (unsigned f = 0; entries->len > 0 && f < project->functions->len; f++) {
    struct source_function *source = &g_array_index(project->functions, struct source_function, f);
    g_autoptr(GPtrArray) found = entries_for(project, source, index);
    if (found->len > 0)
      bind_function(project, source, found);
  }
  return true;
}

void justifications_unload(struct project *project) {
  for (unsigned f = 0; project->justifications && f < project->functions->len; f++)
    g_clear_pointer(&g_array_index(project->functions, struct source_function, f).justifications,
                    bindings_free);
  g_clear_pointer(&project->proposals_path, g_free);
  g_clear_pointer(&project->justifications, g_ptr_array_unref);
}
