/* The standards' tables. */
#include "report/profiles.h"

#include "report/gate/settings.h"
#include "report/status.h"

#define NO RECOMMENDATION_NONE
#define PLAIN RECOMMENDATION_PLAIN
#define HIGH RECOMMENDATION_HIGH
#define YES RECOMMENDATION_REQUIRED
#define MCDC_CRITERIA "mcdc", "function", "exit", "statement", "branch"

static const struct target iso_26262[] = {
    {"Table 9", "1a", "Statement coverage", {HIGH, HIGH, PLAIN, PLAIN}, {"statement"}},
    {"Table 9", "1b", "Branch coverage", {PLAIN, HIGH, HIGH, HIGH}, {"branch"}},
    {"Table 9", "1c", "MC/DC", {PLAIN, PLAIN, PLAIN, HIGH}, {MCDC_CRITERIA}},
    {"Table 12", "1a", "Function coverage", {PLAIN, PLAIN, HIGH, HIGH}, {"function"}},
    {"Table 12", "1b", "Call coverage", {PLAIN, PLAIN, HIGH, HIGH}, {"call"}}};

/* Its decision coverage includes every point of entry and exit, and the outcomes of a switch. */
static const struct target do_178c[] = {
    {"Table A-7", "5", "MC/DC", {YES, NO, NO}, {MCDC_CRITERIA}},
    {"Table A-7",
     "6",
     "Decision coverage",
     {YES, YES, NO},
     {"decision", "function", "exit", "branch"}},
    {"Table A-7", "7", "Statement coverage", {YES, YES, YES}, {"statement"}},
    {"Table A-7", "8", "Data and control coupling", {YES, YES, YES}, {"coupling", "call"}}};

static const struct {
  const char *name;
  const struct target *targets;
  unsigned target_count, level_count;
  const char *levels[MAX_LEVELS];
} standards[] = {[STANDARD_ISO_26262] = {"ISO 26262-6:2018",
                                         iso_26262,
                                         G_N_ELEMENTS(iso_26262),
                                         4,
                                         {"ASIL A", "ASIL B", "ASIL C", "ASIL D"}},
                 [STANDARD_DO_178C] = {"DO-178C",
                                       do_178c,
                                       G_N_ELEMENTS(do_178c),
                                       3,
                                       {"DO-178C level A", "DO-178C level B", "DO-178C level C"}}};

const char *standard_name(enum standard standard) { return standards[standard].name; }
unsigned standard_level_count(enum standard standard) { return standards[standard].level_count; }

const char *profile_name(struct profile profile) {
  return standards[profile.standard].levels[profile.level];
}

const char *recommendation_sign(enum recommendation recommendation) {
  static const char *const signs[] = {"-", "+", "++", "required"};
  return signs[recommendation];
}

bool profile_parse(enum standard standard, const char *level, struct profile *profile,
                   GError **error) {
  char last = (char)('A' + standard_level_count(standard) - 1);
  g_autofree char *pattern = g_strdup_printf(
      "^(?:(?:%s)[-_ ]?)?([A-%c])$", standard == STANDARD_ISO_26262 ? "ASIL" : "DAL|level", last);
  g_auto(GStrv) parts = g_regex_split_simple(pattern, level, G_REGEX_CASELESS | G_REGEX_RAW, 0);
  if (!parts[0] || !parts[1])
    return fail(error, "'%s' is no level of %s that asks for coverage; use A to %c", level,
                standard_name(standard), last);
  *profile = (struct profile){standard, (unsigned)(g_ascii_toupper(parts[1][0]) - 'A')};
  return true;
}

static struct criterion_verdict judge_criterion(const char *name, const struct project *project,
                                                const struct tallies *totals) {
  enum criterion criterion;
  if (!criterion_parse(name, &criterion, NULL) || !criterion_is_in(criterion, project->groups))
    return (struct criterion_verdict){.name = name, .criterion = CRITERION_COUNT};
  if (criterion == CRITERION_MCDC)
    criterion = project->settings->mcdc;
  struct tally tally = totals->of[criterion];
  return (struct criterion_verdict){criterion_name(criterion), criterion, tally,
                                    tally.covered + tally.justified == tally.total};
}

struct profile_verdict profile_judge(struct profile profile, const struct project *project,
                                     const struct tallies *totals) {
  struct profile_verdict verdict = {.target_count = standards[profile.standard].target_count,
                                    .is_met =
                                        project_can_pass(project) && project->functions->len > 0};
  for (unsigned t = 0; t < verdict.target_count; t++) {
    struct target_verdict *row = &verdict.targets[t];
    row->target = &standards[profile.standard].targets[t];
    row->recommendation = row->target->at_level[profile.level];
    row->is_required = row->recommendation >= RECOMMENDATION_HIGH;
    row->is_met = true;
    for (const char *const *name = row->target->criteria; *name; name++) {
      row->criteria[row->criterion_count] = judge_criterion(*name, project, totals);
      row->is_met &= row->criteria[row->criterion_count++].is_met;
    }
    verdict.is_met &= row->is_met || !row->is_required;
  }
  return verdict;
}
