/* Applies each copy's inferences to its probes, and unites the copies' results. */
#include "report/observation.h"

#include <string.h>

#include "model/decision.h"
#include "report/outline.h"

static void infer(const struct inference *rules, uint32_t count, const witness *premises,
                  witness *facts) {
  for (uint32_t r = 0; r < count; r++) {
    const struct inference *rule = &rules[r];
    for (uint32_t i = 0; i < rule->count; i++) {
      witness by = premises[rule->from + i];
      if (by == WITNESS_NONE)
        continue;
      witness *fact = &facts[rule->to + (i / rule->stride) % rule->span];
      *fact = MIN(*fact, by);
    }
  }
}

static witness *prove_facts(const struct copy *copy, const struct hits *hits) {
  const struct function *function = copy->function;
  size_t size = (function->fact_count + 1UL) * sizeof(witness);
  witness *facts = memset(g_malloc(size), UINT8_MAX, size);
  infer(function->probe_inferences, function->probe_inference_count,
        hits_of_probes(hits, copy->unit_index) + function->first_probe, facts);
  infer(function->inferences, function->inference_count, facts, facts);
  return facts;
}

static witness witness_of_fact(const witness *facts, fact_id fact) {
  if (fact == FACT_NEVER)
    return WITNESS_NONE;
  return fact == FACT_UNMEASURED ? WITNESS_UNMEASURED : facts[fact];
}

witness witness_at(const struct observation *observation, const fact_id *slot) {
  void *better;
  if (observation->other_copies &&
      g_hash_table_lookup_extended(observation->other_copies, slot, NULL, &better))
    return GPOINTER_TO_UINT(better);
  return witness_of_fact(observation->facts, *slot);
}

static void unite_section(struct observation *observation, const struct copy *copy,
                          const witness *facts, enum section section) {
  g_auto(Outline) first = outline_of(observation->function, section);
  g_auto(Outline) other = outline_of(copy->function, section);
  for (unsigned s = 0; s < first.slots->len; s++) {
    witness by = witness_of_fact(facts, *(const fact_id *)other.slots->pdata[s]);
    if (by < witness_at(observation, first.slots->pdata[s]))
      g_hash_table_insert(observation->other_copies, first.slots->pdata[s], GUINT_TO_POINTER(by));
  }
}

static void add_listed_vectors(struct mcdc *mcdc, const struct decision *decision,
                               const witness *facts) {
  for (uint32_t v = 0; v < decision->vector_count; v++) {
    witness by = witness_of_fact(facts, decision->vectors[v].seen);
    mcdc->is_incomplete |= by == WITNESS_UNMEASURED;
    if (is_proved(by))
      mcdc->vectors[mcdc->vector_count++] =
          (struct seen_vector){.values = decision->vectors[v].values, .by = by};
  }
}

static void add_set_vectors(struct mcdc *mcdc, const struct decision *decision,
                            const struct set_hits *set, GStringChunk *strings) {
  g_autofree struct successors *successors = decision_successors(decision);
  g_autofree char *unevaluated = g_strnfill(decision->condition_count, '-');
  mcdc->is_incomplete |= set->has_overflowed;
  GHashTableIter each;
  g_hash_table_iter_init(&each, set->witness_of_key);
  for (void *key, *by; g_hash_table_iter_next(&each, &key, &by);) {
    const uint8_t *bits = g_bytes_get_data(key, NULL);
    char *values = g_string_chunk_insert(strings, unevaluated);
    for (uint32_t c = 0; !is_decided(c);) {
      bool value = bits[c / 8] >> (c % 8) & 1;
      values[c] = value ? 'T' : 'F';
      c = successors[c].after[value];
    }
    mcdc->vectors[mcdc->vector_count++] =
        (struct seen_vector){.values = values, .by = GPOINTER_TO_UINT(by)};
  }
}

static void add_vectors(struct observation *observation, const struct function *function,
                        const witness *facts, const struct hits *hits) {
  for (uint32_t d = 0; d < function->decision_count; d++) {
    const struct decision *decision = &function->decisions[d];
    const struct set_hits *set = hits_of_set(hits, &decision->set);
    struct mcdc *mcdc = &observation->decisions[d];
    size_t room = decision->vector_count + (set ? g_hash_table_size(set->witness_of_key) : 0UL);
    mcdc->is_incomplete |= !set && decision->vector_count == 0;
    mcdc->vectors = g_renew(struct seen_vector, mcdc->vectors, mcdc->vector_count + room);
    add_listed_vectors(mcdc, decision, facts);
    if (set)
      add_set_vectors(mcdc, decision, set, observation->set_vectors);
  }
}

/* A copy whose du-paths are not the first copy's still proves pairs by them. */
static void prove_pairs(struct observation *observation, const struct function *function,
                        const witness *facts) {
  for (uint32_t v = 0; v < function->variable_count; v++) {
    for (uint32_t p = 0; p < function->variables[v].pair_count; p++) {
      const struct pair *pair = &function->variables[v].pairs[p];
      witness by = witness_of_fact(facts, pair->covered);
      for (uint32_t t = 0; t < pair->du_path_count; t++) {
        witness toured = witness_of_fact(facts, pair->du_paths[t].toured);
        by = MIN(by, toured);
      }
      witness *best = &observation->pairs[v][p];
      *best = function == observation->function ? by : MIN(*best, by);
    }
  }
}

static void add_other_copy(struct observation *observation, const struct copy *copy,
                           const struct hits *hits) {
  g_autofree witness *facts = prove_facts(copy, hits);
  add_vectors(observation, copy->function, facts, hits);
  for (enum section section = 0; section < SECTION_COUNT; section++)
    if (copy->shared_sections & 1U << section && section == SECTION_PAIRS)
      prove_pairs(observation, copy->function, facts);
    else if (copy->shared_sections & 1U << section)
      unite_section(observation, copy, facts, section);
}

struct observation *observe(const struct source_function *source, const struct hits *hits) {
  const struct function *function = function_of(source);
  struct observation *observation = g_new(struct observation, 1);
  *observation = (struct observation){
      .source = source,
      .function = function,
      .hits = hits,
      .decisions = g_new0(struct mcdc, function->decision_count),
      .pairs = g_new0(witness *, function->variable_count),
      .facts = prove_facts(&source->copies[0], hits),
      .other_copies = source->copy_count > 1 ? g_hash_table_new(NULL, NULL) : NULL,
      .set_vectors = g_string_chunk_new(MAX_CONDITIONS)};
  for (uint32_t v = 0; v < function->variable_count; v++)
    observation->pairs[v] = g_new0(witness, function->variables[v].pair_count);

  add_vectors(observation, function, observation->facts, hits);
  prove_pairs(observation, function, observation->facts);
  for (unsigned c = 1; c < source->copy_count; c++)
    add_other_copy(observation, &source->copies[c], hits);
  for (uint32_t d = 0; d < function->decision_count; d++)
    mcdc_analyse(&observation->decisions[d], &function->decisions[d]);
  return observation;
}

void observation_free(struct observation *observation) {
  for (uint32_t d = 0; d < observation->function->decision_count; d++)
    mcdc_clear(&observation->decisions[d]);
  for (uint32_t v = 0; v < observation->function->variable_count; v++)
    g_free(observation->pairs[v]);
  g_free(observation->decisions);
  g_free(observation->pairs);
  g_free(observation->facts);
  g_clear_pointer(&observation->other_copies, g_hash_table_unref);
  g_string_chunk_free(observation->set_vectors);
  g_free(observation);
}
