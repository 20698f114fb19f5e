/* Puts justifications into words. */
#include "report/justify/justifications.h"

#include "report/project.h"

#define WARNINGS_SHOWN 20U

const char *justification_state_name(enum justification_state state) {
  static const char *const names[] = {"fresh", "unapproved", "covered after all", "stale",
                                      "not in this build"};
  return names[state];
}

void describe_justification(GString *text, const struct justification *justification) {
  static const char *const rules[RULE_COUNT] = {
      [RULE_FUNCTION] = "every obligation",
      [RULE_UNMEASURED] = "every unmeasured obligation",
      [RULE_SIDETRIPS] = "every du-path toured with a sidetrip",
      [RULE_CONSTANT_CONDITIONS] = "every constant condition"};
  if (justification->rule != RULE_SINGLE)
    g_string_append(text, rules[justification->rule]);
  else
    g_string_append(text, justification->about ? justification->about : justification->obligation);
  if (justification->criterion != CRITERION_COUNT)
    g_string_append_printf(text, " under %s", criterion_name(justification->criterion));
  if (justification->function)
    g_string_append_printf(text, " in `%s`", justification->function);
  else
    g_string_append_printf(text, " in %s",
                           justification->file ? justification->file : "the project");
}

void append_justification_warnings(GString *text, const struct project *project,
                                   const char *prefix) {
  static const char *const advice[JUSTIFICATION_ABSENT + 1] = {
      [JUSTIFICATION_UNAPPROVED] = "it counts once it has an approver",
      [JUSTIFICATION_COVERED] = "it leaves no gap to justify, so remove it",
      [JUSTIFICATION_STALE] = "the function has changed, so review it and justify again"};
  unsigned count = 0;
  for (unsigned e = 0; e < project->justifications->len; e++) {
    const struct justification *entry = project->justifications->pdata[e];
    if (!advice[entry->state] || ++count > WARNINGS_SHOWN)
      continue;
    g_string_append_printf(text, "%s%s: %s: the justification of ", prefix, entry->origin,
                           justification_state_name(entry->state));
    describe_justification(text, entry);
    g_string_append_printf(text, "; %s\n", advice[entry->state]);
  }
  if (count > WARNINGS_SHOWN)
    g_string_append_printf(
        text, "%s%u more justifications do not count; see `structcov justify --list`\n", prefix,
        count - WARNINGS_SHOWN);
}
