/* Judges a project against thresholds. */
#include "report/gate.h"

#include <inttypes.h>
#include <string.h>

#include "report/describe.h"
#include "report/status.h"

#define GAPS_SHOWN 10U

struct gap_list {
  GString *output;
  const struct observation *observation;
  bool only_unmeasured; /* they alone fail the gate */
  unsigned count;
};

static void list_gap(const struct obligation *obligation, void *data) {
  struct gap_list *list = data;
  bool is_gap = obligation->status == OBLIGATION_UNMEASURED ||
                (obligation->status == OBLIGATION_OPEN && !list->only_unmeasured);
  if (is_gap && list->count++ < GAPS_SHOWN)
    describe_gap(list->output, list->observation, obligation);
}

static void append_first_gaps(GString *output, const struct project *project,
                              struct threshold threshold, struct tally tally) {
  tally.unmeasured = 0;
  struct gap_list list = {output, NULL, threshold_is_met(threshold, &tally), 0};
  for (unsigned f = 0; f < project->functions->len && list.count <= GAPS_SHOWN; f++) {
    g_autoptr(Observation) observation = observe(project_function(project, f), project->hits);
    list.observation = observation;
    obligations_visit(observation, threshold.criterion, list_gap, &list);
  }
  if (list.count > GAPS_SHOWN)
    g_string_append_printf(output, "... and more: see `structcov explain --criterion=%s FILE`\n",
                           criterion_name(threshold.criterion));
}

static bool judge_threshold(GString *output, const struct project *project,
                            struct threshold threshold, const struct tally *tally) {
  const char *name = criterion_name(threshold.criterion);
  if (!criterion_is_in(threshold.criterion, project->groups)) {
    g_string_append_printf(output,
                           "FAIL %s: no unit measures it; compile without the plugin's criteria "
                           "argument, or add it there\n",
                           name);
    return false;
  }
  bool is_met = threshold_is_met(threshold, tally);
  g_autofree char *measure = tally->unmeasured > 0
                                 ? g_strdup_printf("%" PRIu64 " unmeasured", tally->unmeasured)
                                 : tally_percentage(tally);
  g_string_append_printf(output, "%s %s: %" PRIu64 "/%" PRIu64 " (%s), minimum %.10g%%\n",
                         is_met ? "ok  " : "FAIL", name, tally->covered, tally->total, measure,
                         (double)threshold.millionths / MILLIONTHS_IN_PERCENT);
  if (!is_met)
    append_first_gaps(output, project, threshold, *tally);
  return is_met;
}

bool gate_judge(GString *output, const struct project *project, const GArray *thresholds) {
  g_autofree struct figures *figures = figures_count(project, project->hits);
  unsigned missed = 0;
  uint64_t obligations = 0;
  for (unsigned t = 0; t < thresholds->len; t++) {
    struct threshold threshold = g_array_index(thresholds, struct threshold, t);
    const struct tally *tally = &figures->totals.of[threshold.criterion];
    missed += !judge_threshold(output, project, threshold, tally);
    obligations += tally->total;
  }

  const char *failure = NULL;
  if (project->witnesses->len == 0)
    failure = "no runs count; run the tests, and name the folder that holds their run files";
  else if (missed > 0)
    failure = "a threshold is not met";
  else if (obligations == 0)
    failure = "found no obligations under these criteria";
  if (failure)
    g_string_append_printf(output, "check failed: %s\n", failure);
  else
    g_string_append(output, "check passed\n");
  return !failure;
}
