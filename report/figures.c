/* Counts each function's obligations under each criterion. */
#include "report/figures.h"

#include <inttypes.h>

#include "report/parallel.h"

void tally_obligation(struct tally *tally, const struct obligation *obligation) {
  tally->covered += obligation->status == OBLIGATION_COVERED;
  tally->justified += obligation->status == OBLIGATION_JUSTIFIED;
  tally->unmeasured += obligation->status == OBLIGATION_UNMEASURED;
  tally->total++;
}

void tallies_add(struct tallies *sum, const struct tallies *added) {
  for (enum criterion c = 0; c < CRITERION_COUNT; c++) {
    sum->of[c].covered += added->of[c].covered;
    sum->of[c].justified += added->of[c].justified;
    sum->of[c].unmeasured += added->of[c].unmeasured;
    sum->of[c].total += added->of[c].total;
  }
}

char *tally_percentage(const struct tally *tally) {
  if (tally->total == 0 || tally->unmeasured > 0)
    return g_strdup(tally->total == 0 ? "n/a" : "-");
  uint64_t per_mille = tally->covered * 1000 / tally->total;
  return g_strdup_printf("%" PRIu64 ".%" PRIu64 "%%", per_mille / 10, per_mille % 10);
}

struct counting {
  const struct project *project;
  const struct hits *hits;
  struct figures *figures;
};

static void count_obligation(const struct obligation *obligation, void *tally) {
  tally_obligation(tally, obligation);
}

static bool count_function(unsigned index, void *data, [[maybe_unused]] GError **error) {
  const struct counting *counting = data;
  g_autoptr(Observation) observation =
      observe(project_function(counting->project, index), counting->hits);
  struct tallies *tallies = &counting->figures->functions[index];
  for (enum criterion c = 0; c < CRITERION_COUNT; c++)
    if (criterion_is_in(c, counting->project->groups))
      obligations_visit(observation, c, count_obligation, &tallies->of[c]);
  return true;
}

struct figures *figures_count(const struct project *project, const struct hits *hits) {
  unsigned count = project->functions->len;
  struct figures *figures = g_malloc0(sizeof *figures + count * sizeof *figures->functions);
  parallel_step("counting", count, count_function, &(struct counting){project, hits, figures},
                NULL);
  for (unsigned f = 0; f < count; f++)
    tallies_add(&figures->totals, &figures->functions[f]);
  return figures;
}
