/* Adds the harness's build of a function to its copies, as a report over both would. */
#include "assist/generate/tally.h"

#include <string.h>

struct tally {
  const struct goal *goal;
  struct source_function source;
  GPtrArray *units; /* for each copy, its unit with no other function; the harness is last */
  struct hits *hits;
  bool *is_needed; /* by probe */
};

struct tally *tally_new(const struct goal *goal) {
  const struct source_function *source = goal->source;
  const struct unit *unit = goal->bench->harness;
  struct copy added = {.function = goal->in_harness, .unit = unit};
  added.shared_sections = find_shared_sections(source->copies, &added);
  struct tally *tally = g_new(struct tally, 1);
  *tally = (struct tally){goal, *source, g_ptr_array_new_with_free_func(g_free), NULL,
                          g_new0(bool, unit->probe_count + 1UL)};
  tally->source.justifications = NULL;
  /* UBSan can move a node. That build then guides the search alone, and the suite still decides. */
  tally->source.copy_count = added.shared_sections ? source->copy_count : 0;
  tally->source.copies = g_new(struct copy, ++tally->source.copy_count);
  for (unsigned c = 0; c < tally->source.copy_count; c++) {
    tally->source.copies[c] = c + 1 < tally->source.copy_count ? source->copies[c] : added;
    tally->source.copies[c].unit_index = c;
    struct unit *alone = g_memdup2(tally->source.copies[c].unit, sizeof *alone);
    alone->functions = (struct function *)tally->source.copies[c].function;
    alone->function_count = 1;
    g_ptr_array_add(tally->units, alone);
  }
  memset(tally->is_needed + added.function->first_probe, true, added.function->probe_count);
  for (uint32_t j = 0; j < unit->joint_count; j++)
    tally->is_needed[unit->joints[j].joint] |= tally->is_needed[unit->joints[j].member];
  tally_clear(tally);
  return tally;
}

void tally_free(struct tally *tally) {
  hits_free(tally->hits);
  g_ptr_array_unref(tally->units);
  g_free(tally->source.copies);
  g_free(tally->is_needed);
  g_free(tally);
}

void tally_clear(struct tally *tally) {
  g_clear_pointer(&tally->hits, hits_free);
  tally->hits = hits_new(tally->units);
  const struct source_function *source = tally->goal->source;
  for (uint32_t c = 0; c + 1 < tally->source.copy_count; c++) {
    const struct copy *copy = &source->copies[c];
    const witness *known =
        hits_of_probes(tally->goal->bench->generation->project->hits, copy->unit_index);
    for (uint32_t p = 0; p < copy->function->probe_count; p++) {
      uint32_t probe = copy->function->first_probe + p;
      if (is_proved(known[probe]))
        hits_add(tally->hits, &(struct unit_hits){copy->unit, c, &probe, 1, NULL, 0}, 0);
    }
  }
}

void tally_add(struct tally *tally, const struct kept_test *test) {
  const uint8_t *sets = sets_of_test(test);
  struct unit_hits hits = {.unit = tally->goal->bench->harness,
                           .unit_index = tally->units->len - 1,
                           .probes = (const uint32_t *)(void *)test->probes->data,
                           .probe_count = test->probes->len,
                           .sets = &sets,
                           .set_count = sets != NULL};
  hits_add(tally->hits, &hits, 0);
}

struct observation *tally_observe(const struct tally *tally) {
  return observe(&tally->source, tally->hits);
}

unsigned tally_find_open(const struct tally *tally, bool *is_open) {
  g_autoptr(Observation) observation = tally_observe(tally);
  goal_find_open(tally->goal, observation, is_open);
  unsigned count = 0;
  for (unsigned o = 0; o < tally->goal->open->len; o++)
    count += is_open[o];
  return count;
}

bool tally_needs_probe(const struct tally *tally, uint32_t probe) {
  return tally->is_needed[probe];
}
