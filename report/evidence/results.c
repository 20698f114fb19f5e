/* The standards' tables with their verdicts, and the figures behind them. */
#include "report/evidence/document.h"

#include "report/gate/gate.h"
#include "report/gate/settings.h"

static void write_target(struct evidence *evidence, struct profile profile,
                         const struct target_verdict *row) {
  xmlTextWriter *xml = evidence->xml;
  xml_start(xml, "target");
  xml_text(xml, "table", row->target->table);
  xml_text(xml, "row", row->target->row);
  xml_text(xml, "metric", row->target->metric);
  put_flag(xml, "required", row->is_required);
  put_flag(xml, "met", row->is_met);
  for (unsigned level = 0; level < standard_level_count(profile.standard); level++) {
    xml_start(xml, "recommendation");
    xml_text(xml, "level", (char[]){(char)('A' + level), '\0'});
    xml_text(xml, "sign", recommendation_sign(row->target->at_level[level]));
    xml_end(xml);
  }
  for (unsigned c = 0; c < row->criterion_count; c++) {
    const struct criterion_verdict *verdict = &row->criteria[c];
    xml_start(xml, "needs");
    xml_text(xml, "criterion", verdict->name);
    put_flag(xml, "met", verdict->is_met);
    xml_end(xml);
    if (verdict->criterion != CRITERION_COUNT && row->recommendation != RECOMMENDATION_NONE)
      evidence->is_target[verdict->criterion] = true;
  }
  xml_end(xml);
}

static void write_profile(struct evidence *evidence, struct profile profile) {
  xmlTextWriter *xml = evidence->xml;
  struct profile_verdict verdict =
      profile_judge(profile, evidence->project, &evidence->figures->totals);
  xml_start(xml, "profile");
  xml_text(xml, "standard", standard_name(profile.standard));
  xml_text(xml, "name", profile_name(profile));
  xml_text(xml, "level", (char[]){(char)('A' + profile.level), '\0'});
  put_flag(xml, "met", verdict.is_met);
  for (unsigned t = 0; t < verdict.target_count; t++)
    write_target(evidence, profile, &verdict.targets[t]);
  xml_end(xml);
}

static void write_minimum(struct evidence *evidence, struct threshold threshold) {
  const struct project *project = evidence->project;
  struct tally tally;
  bool is_met = gate_meets(project, evidence->figures, NULL, threshold, &tally);
  g_autofree char *percent =
      g_strdup_printf("%u.%04u", threshold.millionths / MILLIONTHS_IN_PERCENT,
                      threshold.millionths % MILLIONTHS_IN_PERCENT);
  xml_start(evidence->xml, "minimum");
  xml_text(evidence->xml, "criterion", criterion_name(threshold.criterion));
  xml_text(evidence->xml, "files", threshold.pattern);
  xml_text(evidence->xml, "percent", percent);
  put_flag(evidence->xml, "met", is_met && project_can_pass(project));
  put_tally(evidence->xml, &tally);
  xml_end(evidence->xml);
  evidence->is_target[threshold.criterion] |= criterion_is_in(threshold.criterion, project->groups);
}

static void write_criteria(const struct evidence *evidence, const struct tallies *tallies,
                           bool only_targets) {
  for (enum criterion c = 0; c < CRITERION_COUNT; c++) {
    if (!criterion_is_in(c, evidence->project->groups) || (only_targets && !evidence->is_target[c]))
      continue;
    xml_start(evidence->xml, "criterion");
    xml_text(evidence->xml, "name", criterion_name(c));
    if (!only_targets)
      put_flag(evidence->xml, "target", evidence->is_target[c]);
    put_tally(evidence->xml, &tallies->of[c]);
    xml_end(evidence->xml);
  }
}

void write_results(struct evidence *evidence) {
  xmlTextWriter *xml = evidence->xml;
  const struct project *project = evidence->project;
  xml_start(xml, "results");
  for (unsigned p = 0; p < evidence->profiles->len; p++)
    write_profile(evidence, g_array_index(evidence->profiles, struct profile, p));
  for (unsigned t = 0; t < project->settings->thresholds->len; t++)
    write_minimum(evidence, g_array_index(project->settings->thresholds, struct threshold, t));
  write_criteria(evidence, &evidence->figures->totals, false);
  for (unsigned f = 0; f < project->functions->len; f++) {
    const struct source_function *function = project_function(project, f);
    xml_start(xml, "function");
    put_place(xml, function, function_of(function)->at);
    write_criteria(evidence, &evidence->figures->functions[f], true);
    xml_end(xml);
  }
  xml_end(xml);
}
