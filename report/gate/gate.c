/* Judges a project against thresholds and profiles. */
#include "report/gate/gate.h"

#include <inttypes.h>

#include "report/describe.h"
#include "report/gate/settings.h"
#include "report/status.h"

#define GAPS_SHOWN 10U

struct gate {
  GString *output;
  const struct project *project;
  const struct change *change;
  const struct figures *figures;
  bool is_asked[CRITERION_COUNT];
  uint64_t obligations;
};

/* Returns whether each function is in the change and matches the pattern; either may be NULL. */
static bool *scope_of(const struct project *project, const struct change *change,
                      const char *pattern) {
  bool *is_in = g_new(bool, project->functions->len);
  const struct source_file *last = NULL;
  bool matches = true;
  for (unsigned f = 0; f < project->functions->len; f++) {
    const struct source_function *source = project_function(project, f);
    const struct source_file *file = file_at(source, function_of(source)->at);
    if (pattern && file != last)
      matches = settings_path_matches(project->settings, pattern, file->path);
    last = file;
    is_in[f] = matches && change_touches(change, f);
  }
  return is_in;
}

static struct tallies sum_of(const struct project *project, const struct figures *figures,
                             const bool *scope) {
  struct tallies sum = {0};
  for (unsigned f = 0; f < project->functions->len; f++)
    if (scope[f])
      tallies_add(&sum, &figures->functions[f]);
  return sum;
}

bool gate_meets(const struct project *project, const struct figures *figures,
                const struct change *change, struct threshold threshold, struct tally *tally) {
  g_autofree bool *scope = scope_of(project, change, threshold.pattern);
  *tally = sum_of(project, figures, scope).of[threshold.criterion];
  return criterion_is_in(threshold.criterion, project->groups) &&
         threshold_is_met(threshold, tally);
}

bool gate_check_paths(const struct project *project, GError **error) {
  const GArray *thresholds = project->settings->thresholds;
  for (unsigned t = 0; t < thresholds->len; t++) {
    const struct threshold *threshold = &g_array_index(thresholds, struct threshold, t);
    g_autofree bool *scope = scope_of(project, NULL, threshold->pattern);
    bool has_function = false;
    for (unsigned f = 0; f < project->functions->len; f++)
      has_function |= scope[f];
    if (threshold->pattern && !has_function)
      return fail(error, "%s: no measured function is in '%s'; paths start from %s",
                  threshold->origin, threshold->pattern, project->settings->folder);
  }
  return true;
}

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

static void append_first_gaps(const struct gate *gate, enum criterion criterion, const bool *scope,
                              bool only_unmeasured) {
  const struct project *project = gate->project;
  struct gap_list list = {gate->output, NULL, only_unmeasured, 0};
  for (unsigned f = 0; f < project->functions->len && list.count <= GAPS_SHOWN; f++) {
    if (!scope[f])
      continue;
    g_autoptr(Observation) observation = observe(project_function(project, f), project->hits);
    list.observation = observation;
    obligations_visit(observation, criterion, list_gap, &list);
  }
  if (list.count > GAPS_SHOWN)
    g_string_append_printf(gate->output,
                           "... and more: see `structcov explain --criterion=%s FILE`\n",
                           criterion_name(criterion));
}

static void append_tally(GString *output, const struct tally *tally) {
  g_autofree char *measure = tally->unmeasured > 0
                                 ? g_strdup_printf("%" PRIu64 " unmeasured", tally->unmeasured)
                                 : tally_percentage(tally);
  g_string_append_printf(output, "%" PRIu64 "/%" PRIu64 " (%s)", tally->covered, tally->total,
                         measure);
  if (tally->justified > 0)
    g_string_append_printf(output, " and %" PRIu64 " justified", tally->justified);
}

static void append_not_measured(GString *output, const char *name) {
  g_string_append_printf(
      output, "no unit measures it; add %s to the plugin's criteria argument, or use all\n", name);
}

static bool judge_threshold(struct gate *gate, struct threshold threshold) {
  const char *name = criterion_name(threshold.criterion);
  struct tally tally;
  bool is_met = gate_meets(gate->project, gate->figures, gate->change, threshold, &tally);
  g_string_append_printf(gate->output, "%s %s%s%s: ", is_met ? "ok  " : "FAIL", name,
                         threshold.pattern ? " in " : "",
                         threshold.pattern ? threshold.pattern : "");
  if (!criterion_is_in(threshold.criterion, gate->project->groups)) {
    append_not_measured(gate->output, name);
    return false;
  }
  gate->is_asked[threshold.criterion] = true;
  gate->obligations += tally.total;
  append_tally(gate->output, &tally);
  g_string_append_printf(gate->output, ", minimum %.10g%%\n",
                         (double)threshold.millionths / MILLIONTHS_IN_PERCENT);
  if (is_met)
    return true;
  tally.unmeasured = 0;
  g_autofree bool *scope = scope_of(gate->project, gate->change, threshold.pattern);
  append_first_gaps(gate, threshold.criterion, scope, threshold_is_met(threshold, &tally));
  return false;
}

static void append_target(struct gate *gate, struct profile profile,
                          const struct target_verdict *row, const bool *scope, bool *is_listed) {
  const char *failure = row->is_required ? "FAIL" : "note";
  g_string_append_printf(gate->output, "%s %s, %s (%s)\n", row->is_met ? "ok  " : failure,
                         profile_name(profile), row->target->metric,
                         recommendation_sign(row->recommendation));
  for (unsigned c = 0; c < row->criterion_count; c++) {
    const struct criterion_verdict *part = &row->criteria[c];
    g_string_append_printf(gate->output, "       %s: ", part->name);
    if (part->criterion == CRITERION_COUNT) {
      append_not_measured(gate->output, part->name);
      continue;
    }
    append_tally(gate->output, &part->tally);
    g_string_append_c(gate->output, '\n');
    if (!row->is_required || is_listed[part->criterion])
      continue;
    gate->is_asked[part->criterion] = is_listed[part->criterion] = true;
    gate->obligations += part->tally.total;
    if (!part->is_met)
      append_first_gaps(gate, part->criterion, scope, false);
  }
}

static bool judge_profile(struct gate *gate, struct profile profile) {
  g_autofree bool *scope = scope_of(gate->project, gate->change, NULL);
  struct tallies totals = sum_of(gate->project, gate->figures, scope);
  struct profile_verdict verdict = profile_judge(profile, gate->project, &totals);
  bool is_listed[CRITERION_COUNT] = {0};
  for (unsigned t = 0; t < verdict.target_count; t++)
    if (verdict.targets[t].recommendation != RECOMMENDATION_NONE)
      append_target(gate, profile, &verdict.targets[t], scope, is_listed);
  return verdict.is_met;
}

static void append_change(GString *output, const struct change *change) {
  g_string_append_printf(output, "the change since %s (%.12s) touches %u function%s\n",
                         change->revision, change->commit, change->touched_count,
                         change->touched_count == 1 ? "" : "s");
  for (unsigned t = 0; t < change->tests->len; t++)
    g_string_append_printf(output, "note %s is a test, so no part of the change\n",
                           (const char *)change->tests->pdata[t]);
  for (unsigned u = 0; u < change->unmeasured->len; u++)
    g_string_append_printf(output,
                           "%s:1:1: not measured: its code changed, but it has no sidecar; compile "
                           "it with the plugin, or list it as not-built in " SETTINGS_FILE "\n",
                           (const char *)change->unmeasured->pdata[u]);
}

static void append_lost_sources(GString *output, const struct project *project) {
  for (unsigned s = 0; s < project->lost_sources->len; s++) {
    g_autofree char *name = shown_name(project->lost_sources->pdata[s]);
    g_string_append_printf(
        output,
        "%s:1:1: not measured: it ran, but no sidecar was found; name the folder "
        "that holds its object, or list it as not-built in " SETTINGS_FILE "\n",
        name);
  }
}

bool gate_judge(GString *output, const struct project *project, const struct change *change,
                const struct baseline *baseline) {
  const struct settings *settings = project->settings;
  g_autofree struct figures *figures = figures_count(project, project->hits);
  struct gate gate = {.output = output, .project = project, .change = change, .figures = figures};
  if (change)
    append_change(output, change);
  bool are_met = true;
  for (unsigned p = 0; p < settings->profiles->len; p++)
    are_met &= judge_profile(&gate, g_array_index(settings->profiles, struct profile, p));
  for (unsigned t = 0; t < settings->thresholds->len; t++)
    are_met &= judge_threshold(&gate, g_array_index(settings->thresholds, struct threshold, t));
  bool has_targets = settings->profiles->len + settings->thresholds->len > 0;
  bool has_held = !baseline || baseline_judge(output, baseline, project, figures,
                                              has_targets ? gate.is_asked : NULL);
  append_lost_sources(output, project);

  const char *failure = NULL;
  if (project->witnesses->len == 0)
    failure = "no runs count; run the tests, and name the folder that holds their run files";
  else if (project->lost_sources->len > 0)
    failure = "code that ran is missing from the total";
  else if (!are_met)
    failure = "a threshold is not met";
  else if (!has_held)
    failure = "the coverage is below the baseline";
  else if (change && change->unmeasured->len > 0)
    failure = "changed code is not measured";
  else if (!change && has_targets && gate.obligations == 0)
    failure = "found no obligations under these criteria";
  if (failure)
    g_string_append_printf(output, "check failed: %s\n", failure);
  else
    g_string_append(output, "check passed\n");
  return !failure;
}
