/* Finds the tests that cover each obligation.

   One test covers most obligations alone. MC/DC needs two vectors, which may be of different tests:
   they do not mask the condition, differ in it, and for unique cause agree before it. */
#include "assist/suite/needs.h"

#include "assist/suite/function_hits.h"
#include "report/progress.h"
#include "report/string_order.h"

static_assert(CRITERION_COUNT <= sizeof(uint32_t) * CHAR_BIT);

/* The tests that did one thing, as a node in a tree of all such sets. Very many obligations have
   the same tests, and then share a node. */
struct doers {
  uint32_t node; /* 0 if there are none */
  bool has_unnamed;
};

/* The set of `rest`, and one later test. */
struct set_node {
  uint32_t rest, test;
  uint32_t latest; /* the newest node whose rest this is, or 0 */
  GArray *tests;   /* NULL until it is asked for */
};

struct pairing {
  struct doers with[2]; /* by the condition's value */
};

struct function_needs {
  GArray *sets;        /* struct set_node */
  GArray *obligations; /* struct doers, in the order that they are visited */
  GTree *conditions;   /* a condition's key -> GTree: the values before it -> struct pairing */
};

struct gathering {
  struct function_needs *needs;
  uint32_t test; /* NONE for the unnamed runs */
  unsigned visited;
};

static struct set_node *set_at(GArray *sets, uint32_t node) {
  return &g_array_index(sets, struct set_node, node);
}

static void clear_set(void *set) {
  g_clear_pointer(&((struct set_node *)set)->tests, g_array_unref);
}

/* Tests come in ascending order, after the unnamed runs. */
static void add_doer(const struct gathering *gathering, struct doers *doers) {
  GArray *sets = gathering->needs->sets;
  uint32_t test = gathering->test;
  doers->has_unnamed |= test == NONE;
  if (test == NONE || set_at(sets, doers->node)->test == test)
    return;
  if (set_at(sets, set_at(sets, doers->node)->latest)->test != test) {
    set_at(sets, doers->node)->latest = sets->len;
    g_array_append_vals(sets, &(struct set_node){.rest = doers->node, .test = test}, 1);
  }
  doers->node = set_at(sets, doers->node)->latest;
}

/* Returns NULL if there are none. */
static const GArray *tests_of(GArray *sets, struct doers doers) {
  struct set_node *set = set_at(sets, doers.node);
  if (doers.node != 0 && !set->tests) {
    set->tests = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t node = doers.node; node != 0; node = set_at(sets, node)->rest)
      g_array_append_val(set->tests, set_at(sets, node)->test);
  }
  return set->tests;
}

static struct pairing *pairing_at(GTree *conditions, const char *condition, const char *values,
                                  uint32_t agreed) {
  if (!g_tree_lookup(conditions, condition))
    g_tree_insert(conditions, g_strdup(condition),
                  g_tree_new_full(key_order, NULL, g_free, g_free));
  GTree *pairings = g_tree_lookup(conditions, condition);
  g_autofree char *before = g_strndup(values, agreed);
  if (!g_tree_lookup(pairings, before))
    g_tree_insert(pairings, g_strdup(before), g_new0(struct pairing, 1));
  return g_tree_lookup(pairings, before);
}

static void note_vector(const struct gathering *gathering, const struct observation *observation,
                        enum criterion criterion, uint32_t d, const struct seen_vector *vector) {
  const struct decision *decision = &observation->function->decisions[d];
  struct mcdc alone = {.vectors = g_memdup2(vector, sizeof *vector), .vector_count = 1};
  mcdc_analyse(&alone, decision);
  for (uint32_t c = 0; c < decision->condition_count; c++) {
    bool value = vector->values[c] == 'T';
    if (alone.conditions[c].unmasked[value] == NONE)
      continue;
    g_autofree char *key = g_strdup_printf("%d %u %u", criterion, d, c);
    struct pairing *pairing = pairing_at(gathering->needs->conditions, key, vector->values,
                                         criterion == CRITERION_MCDC ? c : 0);
    add_doer(gathering, &pairing->with[value]);
  }
  mcdc_clear(&alone);
}

static void note_obligation(const struct obligation *obligation, void *data) {
  struct gathering *gathering = data;
  GArray *obligations = gathering->needs->obligations;
  if (gathering->visited == obligations->len)
    g_array_set_size(obligations, obligations->len + 1);
  if (is_proved(obligation->by))
    add_doer(gathering, &g_array_index(obligations, struct doers, gathering->visited));
  gathering->visited++;
}

static void note_function(struct gathering gathering, const struct source_function *function,
                          const struct hits *hits, uint32_t criteria) {
  g_autoptr(Observation) observation = observe(function, hits);
  for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++) {
    if (!(criteria >> criterion & 1))
      continue;
    if (criterion != CRITERION_MCDC && criterion != CRITERION_MCDC_MASKING) {
      obligations_visit(observation, criterion, note_obligation, &gathering);
      continue;
    }
    for (uint32_t d = 0; d < observation->function->decision_count; d++)
      for (uint32_t v = 0; v < observation->decisions[d].vector_count; v++)
        note_vector(&gathering, observation, criterion, d, &observation->decisions[d].vectors[v]);
  }
}

static bool note_test(struct function_needs *needs, const struct project *project,
                      const GPtrArray *attempts, uint32_t test, uint32_t criteria, GError **error) {
  struct hits *hits = hits_new(project->units);
  bool is_read = hits_add_attempts(hits, project->runs, attempts, error);
  for (unsigned f = 0; is_read && f < project->functions->len; f++)
    if (function_has_hits(project_function(project, f), hits))
      note_function((struct gathering){&needs[f], test, 0}, project_function(project, f), hits,
                    criteria);
  hits_free(hits);
  return is_read;
}

/* Collects the ways to show a condition. Returns false if the unnamed runs do it alone. */
static bool find_ways(GArray *sets, GTree *pairings, bool uses_unnamed, GArray *ways) {
  for (GTreeNode *node = g_tree_node_first(pairings); node; node = g_tree_node_next(node)) {
    const struct doers *with = ((const struct pairing *)g_tree_node_value(node))->with;
    bool is_given[2] = {uses_unnamed && with[0].has_unnamed, uses_unnamed && with[1].has_unnamed};
    if (is_given[0] && is_given[1])
      return false;
    struct way way = {{tests_of(sets, with[is_given[0]]), tests_of(sets, with[!is_given[1]])}};
    if (way.sides[0] && way.sides[1])
      g_array_append_val(ways, way);
  }
  return true;
}

static void add_condition(GArray *sets, GTree *pairings, struct cover *cover) {
  g_autoptr(GArray) ways = g_array_new(false, false, sizeof(struct way));
  find_ways(sets, pairings, false, ways);
  if ((ways->len > 0 || find_ways(sets, pairings, true, ways)) && ways->len > 0)
    cover_add_need(cover, &g_array_index(ways, struct way, 0), ways->len);
}

static void hand_over(struct function_needs *needs, struct cover *cover) {
  for (unsigned o = 0; o < needs->obligations->len; o++) {
    struct doers doers = g_array_index(needs->obligations, struct doers, o);
    bool is_new = !set_at(needs->sets, doers.node)->tests;
    const GArray *tests = tests_of(needs->sets, doers);
    if (tests && is_new)
      cover_add_need(cover, &(struct way){{tests, tests}}, 1);
  }
  for (GTreeNode *node = g_tree_node_first(needs->conditions); node; node = g_tree_node_next(node))
    add_condition(needs->sets, g_tree_node_value(node), cover);
  g_array_unref(needs->sets);
  g_array_unref(needs->obligations);
  g_tree_unref(needs->conditions);
}

bool needs_add(struct cover *cover, const struct project *project, const struct suite *suite,
               uint32_t criteria, GError **error) {
  g_autofree struct function_needs *needs = g_new0(struct function_needs, project->functions->len);
  for (unsigned f = 0; f < project->functions->len; f++) {
    needs[f].obligations = g_array_new(false, true, sizeof(struct doers));
    needs[f].sets = g_array_new(false, false, sizeof(struct set_node));
    g_array_set_clear_func(needs[f].sets, clear_set);
    g_array_append_vals(needs[f].sets, &(struct set_node){.test = NONE}, 1);
    needs[f].conditions = g_tree_new_full(key_order, NULL, g_free, (GDestroyNotify)g_tree_unref);
  }
  g_autoptr(StepProgress) progress = step_begin("reading tests", suite->tests->len);
  bool is_read = note_test(needs, project, suite->unnamed, NONE, criteria, error);
  for (uint32_t t = 0; is_read && t < suite->tests->len; t++, step_advance(progress))
    is_read = note_test(needs, project, suite->tests->pdata[t], t, criteria, error);
  for (unsigned f = 0; f < project->functions->len; f++)
    hand_over(&needs[f], cover);
  return is_read;
}

static void count_covered(const struct obligation *obligation, void *count) {
  *(uint64_t *)count += is_proved(obligation->by);
}

uint64_t covered_count(const struct project *project, const struct hits *hits, uint32_t criteria) {
  uint64_t count = 0;
  for (unsigned f = 0; f < project->functions->len; f++) {
    g_autoptr(Observation) observation = observe(project_function(project, f), hits);
    for (enum criterion criterion = 0; criterion < CRITERION_COUNT; criterion++)
      if (criteria >> criterion & 1)
        obligations_visit(observation, criterion, count_covered, &count);
  }
  return count;
}
