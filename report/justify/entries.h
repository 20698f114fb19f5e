/* The file of justifications, and how to add to it. */
#ifndef REPORT_JUSTIFY_ENTRIES_H
#define REPORT_JUSTIFY_ENTRIES_H

#include "report/justify/seal.h"

#define PROPOSALS_FILE "proposed.justifications"
#define CATEGORY_NAMES "infeasible, defensive, deactivated, environment, analysis or tool-limit"

/* Returns an entry for a function's obligation, or with `obligation` NULL for a rule on the
   function. The caller sets its category, reason and author. */
struct justification *justification_new(const struct project *project,
                                        const struct observation *observation,
                                        enum justification_rule rule,
                                        const struct obligation *obligation);
/* The same, for many obligations of one function. */
struct justification *justification_sealed(const struct project *project, struct sealer sealer,
                                           const struct obligation *obligation);
void justification_free(void *justification);

/* Sets "category", "reason", "author", "approver" or another key, as a line of the file would. */
bool justification_set(struct justification *entry, const char *key, const char *value,
                       GError **error);

/* Takes any letter case, and not "single". */
bool justification_rule_parse(const char *name, enum justification_rule *rule, GError **error);

/* Returns "FILE:FUNCTION@OBLIGATION" or "FILE:FUNCTION@RULE". Free it with g_free. */
char *justification_name(const struct justification *entry);

/* Appends the file's entries, with the state JUSTIFICATION_ABSENT, to `entries`. */
bool entries_read(const char *path, GPtrArray *entries, GError **error);

/* Takes `removed` (or NULL) out of the file and puts `added` in, each in place of any for the same
   thing and fingerprint. Other entries and comments stay, also if several commands edit at once.
   A tool proposes justifications by adding them, unapproved, to PROPOSALS_FILE in its own folder.
 */
bool entries_edit(const char *path, const GPtrArray *added, const GPtrArray *removed,
                  GError **error);

#endif
