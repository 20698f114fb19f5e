/* Each statement, vector and def-use pair is scored by the tests that ran it:

     Ochiai = failed / sqrt(all failed * (failed + passed))
     DStar  = failed * failed / (passed + all failed - failed)

   A line takes its best score. A pair counts at its definition and at its use. */
#include "assist/suite/locate.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "assist/slice/dynamic.h"
#include "assist/suite/function_hits.h"
#include "report/number_order.h"
#include "report/observation.h"
#include "report/progress.h"

/* In the order in which they are preferred as a line's reason. */
enum element_kind { ELEMENT_STATEMENT, ELEMENT_VECTOR, ELEMENT_PAIR };

struct element {
  enum element_kind kind;
  const struct source_function *source;
  const void *owner; /* the statement, decision or pair */
  const char *name;  /* a vector's values, or a pair's variable */
  struct place at, defined_at;
  unsigned failed, passed;
};

struct spectrum {
  GHashTable *elements; /* a set, by owner and name */
  GStringChunk *names;
  bool only_statements;
  bool is_failed; /* the attempt in hand */
};

static unsigned hash_element(const void *key) {
  const struct element *element = key;
  return g_direct_hash(element->owner) ^ g_str_hash(element->name);
}

static int is_same_element(const void *a, const void *b) {
  const struct element *x = a, *y = b;
  return x->owner == y->owner && strcmp(x->name, y->name) == 0;
}

static void count(struct spectrum *spectrum, struct element seen) {
  struct element *element = g_hash_table_lookup(spectrum->elements, &seen);
  if (!element) {
    seen.name = g_string_chunk_insert_const(spectrum->names, seen.name);
    g_hash_table_add(spectrum->elements, element = g_memdup2(&seen, sizeof seen));
  }
  *(spectrum->is_failed ? &element->failed : &element->passed) += 1;
}

static void count_function(struct spectrum *spectrum, const struct observation *observation) {
  const struct source_function *source = observation->source;
  const struct function *function = observation->function;
  for (uint32_t s = 0; s < function->statement_count; s++) {
    const struct statement *statement = &function->statements[s];
    if (is_proved(witness_at(observation, &statement->began)))
      count(spectrum,
            (struct element){ELEMENT_STATEMENT, source, statement, "", .at = statement->at});
  }
  if (spectrum->only_statements)
    return;
  for (uint32_t d = 0; d < function->decision_count; d++)
    for (uint32_t v = 0; v < observation->decisions[d].vector_count; v++)
      count(spectrum, (struct element){ELEMENT_VECTOR, source, &function->decisions[d],
                                       observation->decisions[d].vectors[v].values,
                                       .at = function->decisions[d].at});
  for (uint32_t v = 0; v < function->variable_count; v++) {
    const struct variable *variable = &function->variables[v];
    for (uint32_t p = 0; p < variable->pair_count; p++) {
      const struct pair *pair = &variable->pairs[p];
      const struct definition *definition = &variable->definitions[pair->definition];
      if (is_proved(observation->pairs[v][p]))
        count(spectrum, (struct element){ELEMENT_PAIR, source, pair, variable->name, pair->use_at,
                                         .defined_at = definition->is_entry ? (struct place){0}
                                                                            : definition->at});
    }
  }
}

static bool count_attempts(struct spectrum *spectrum, const struct project *project,
                           const GPtrArray *attempts, GError **error) {
  bool is_ok = true;
  g_autoptr(StepProgress) progress = step_begin("reading tests", attempts->len);
  for (unsigned a = 0; is_ok && a < attempts->len; a++, step_advance(progress)) {
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, attempts->pdata[a]);
    struct hits *hits = hits_new(project->units);
    is_ok = hits_add_attempts(hits, project->runs, alone, error);
    for (unsigned f = 0; f < project->functions->len; f++)
      if (function_has_hits(project_function(project, f), hits)) {
        g_autoptr(Observation) observation = observe(project_function(project, f), hits);
        count_function(spectrum, observation);
      }
    hits_free(hits);
  }
  return is_ok;
}

/* DStar has no value for what every failed test ran and no other; half a test puts it first. */
static double score(const struct locating *locating, const struct element *element) {
  double failed = element->failed, passed = element->passed, all_failed = locating->failed->len;
  if (locating->formula == FORMULA_DSTAR)
    return failed * failed / MAX(passed + all_failed - failed, 0.5);
  return sqrt(failed * failed / (all_failed * (failed + passed)));
}

static char *describe(const struct element *element) {
  if (element->kind == ELEMENT_STATEMENT)
    return g_strdup("statement");
  if (element->kind == ELEMENT_VECTOR)
    return g_strdup_printf("vector %s", element->name);
  if (element->defined_at.line == 0)
    return g_strdup_printf("%s from entry to line %u", element->name, element->at.line);
  return g_strdup_printf("%s from line %u to %u", element->name, element->defined_at.line,
                         element->at.line);
}

/* A slice omits a fault that only kept something from running. So a line that the failed tests ran,
   but that is in none of their slices, loses half its suspicion, and not all. */
static void narrow(struct suspect *suspect, GHashTable *slices) {
  unsigned executed = 0;
  GHashTableIter each;
  g_hash_table_iter_init(&each, slices);
  for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
    const struct outcome_slice *slice = value;
    bool is_inside = line_set_has(slice->inside, suspect->at.file, suspect->at.line);
    suspect->slices += is_inside;
    executed += is_inside || line_set_has(slice->executed, suspect->at.file, suspect->at.line);
  }
  if (executed > 0)
    suspect->suspicion *= (1 + (double)suspect->slices / executed) / 2;
}

/* An element on one of its lines. */
struct mention {
  struct source_line at;
  double score;
  const struct element *element;
};

static int compare_lines(struct source_line a, struct source_line b) {
  return a.file != b.file ? strcmp(a.file->name, b.file->name) : ORDER(a.line, b.line);
}

/* By line, with its best element first. */
static int compare_mentions(const void *a, const void *b) {
  const struct mention *x = a, *y = b;
  const struct element *p = x->element, *q = y->element;
  int orders[] = {compare_lines(x->at, y->at),   ORDER(y->score, x->score),
                  ORDER(p->kind, q->kind),       strcmp(p->name, q->name),
                  ORDER(p->at.line, q->at.line), ORDER(p->defined_at.line, q->defined_at.line),
                  ORDER(p->passed, q->passed)};
  for (size_t o = 0; o < G_N_ELEMENTS(orders); o++)
    if (orders[o] != 0)
      return orders[o];
  return 0;
}

static int compare_suspects(const void *a, const void *b) {
  const struct suspect *x = a, *y = b;
  return x->suspicion != y->suspicion ? ORDER(y->suspicion, x->suspicion)
                                      : compare_lines(x->at, y->at);
}

static GArray *list_mentions(const struct spectrum *spectrum, const struct locating *locating) {
  GArray *mentions = g_array_new(false, false, sizeof(struct mention));
  GHashTableIter each;
  g_hash_table_iter_init(&each, spectrum->elements);
  for (void *key; g_hash_table_iter_next(&each, &key, NULL);) {
    const struct element *element = key;
    const struct place places[] = {element->at, element->defined_at};
    for (size_t p = 0; p < G_N_ELEMENTS(places); p++) {
      struct mention mention = {
          {file_at(element->source, places[p]), places[p].line}, score(locating, element), element};
      if (places[p].line > 0)
        g_array_append_val(mentions, mention);
    }
  }
  g_array_sort(mentions, compare_mentions);
  return mentions;
}

static void clear_suspect(void *suspect) { g_free(((struct suspect *)suspect)->reason); }

static GArray *rank_lines(const GArray *mentions, GHashTable *slices) {
  GArray *suspects = g_array_new(false, false, sizeof(struct suspect));
  g_array_set_clear_func(suspects, clear_suspect);
  const struct mention *all = (const void *)mentions->data;
  for (unsigned m = 0; m < mentions->len;) {
    const struct element *best = all[m].element;
    struct suspect suspect = {all[m].at,      all[m].score, function_of(best->source)->name,
                              describe(best), best->failed, .passed = best->passed};
    for (; m < mentions->len && compare_lines(all[m].at, suspect.at) == 0; m++)
      suspect.statements += all[m].element->kind == ELEMENT_STATEMENT;
    if (slices)
      narrow(&suspect, slices);
    g_array_append_val(suspects, suspect);
  }
  g_array_sort(suspects, compare_suspects);
  struct suspect *sorted = (void *)suspects->data;
  for (unsigned s = 0; s < suspects->len; s++)
    sorted[s].rank =
        s > 0 && sorted[s].suspicion == sorted[s - 1].suspicion ? sorted[s - 1].rank : s + 1;
  return suspects;
}

GArray *locate_suspects(const struct project *project, const struct locating *locating,
                        GError **error) {
  g_autoptr(GHashTable) elements =
      g_hash_table_new_full(hash_element, is_same_element, g_free, NULL);
  g_autoptr(GStringChunk) names = g_string_chunk_new(BUFSIZ);
  struct spectrum spectrum = {elements, names, locating->only_statements, false};
  if (!count_attempts(&spectrum, project, locating->passed, error))
    return NULL;
  spectrum.is_failed = true;
  if (!count_attempts(&spectrum, project, locating->failed, error))
    return NULL;
  g_autoptr(GArray) mentions = list_mentions(&spectrum, locating);
  return rank_lines(mentions, locating->slices);
}
