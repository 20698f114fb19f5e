/* Justifications: reviewed reasons why obligations stay untested.

   project_load reads them into project->justifications and gives each its state. From then on
   obligations_visit sets obligation->justification, and the status OBLIGATION_JUSTIFIED only where
   that one is JUSTIFICATION_FRESH. A stale one is on no obligation, since the one
   that it meant may be gone; `source` leads to its function. */
#ifndef REPORT_JUSTIFY_JUSTIFICATIONS_H
#define REPORT_JUSTIFY_JUSTIFICATIONS_H

#include "report/obligations.h"

enum justification_rule {
  RULE_SINGLE,              /* no rule: one obligation */
  RULE_FUNCTION,            /* all of a function's */
  RULE_UNMEASURED,          /* a function's unmeasured ones */
  RULE_SIDETRIPS,           /* a function's du-paths that were toured with a sidetrip */
  RULE_CONSTANT_CONDITIONS, /* what a constant condition can never show */
  RULE_COUNT
};

enum justification_state {
  JUSTIFICATION_FRESH,      /* approved, and its function is unchanged: the only one that counts */
  JUSTIFICATION_UNAPPROVED, /* it would count if it were approved */
  JUSTIFICATION_COVERED,    /* tests cover its obligation after all, or its rule finds no gap */
  JUSTIFICATION_STALE,      /* its function has changed */
  JUSTIFICATION_ABSENT      /* its function or obligation is not in this build */
};

/* Every string is printable UTF-8 on one line. */
struct justification {
  enum justification_rule rule;
  char *file;        /* relative to the project's folder; NULL for a rule on the whole project */
  char *function;    /* NULL for a rule on a whole file or project */
  char *fingerprint; /* of the function as it was reviewed */
  char *obligation;  /* RULE_SINGLE: its obligation_identity */
  char *about;       /* RULE_SINGLE: the obligation in words as it then was, or NULL */
  enum criterion criterion; /* the only one that a rule applies under, or CRITERION_COUNT */
  char *category, *reason, *author;
  char *approver; /* NULL until it is approved */

  char *origin;   /* "structcov.justifications:12" */
  char *comments; /* the file's comment lines on it, or NULL */
  bool is_proposal;

  /* What it means for the loaded project. */
  enum justification_state state;
  const struct source_function *source; /* NULL if absent, or not about one function */
  struct place at;                      /* in `source`: of the obligation, else of the function */
};

/* "single", "function", "unmeasured", "sidetrips" or "constant-conditions". */
const char *justification_rule_name(enum justification_rule rule);

/* "fresh", "unapproved", "covered after all", "stale" or "not in this build". */
const char *justification_state_name(enum justification_state state);

/* Appends what it justifies, as a noun phrase: "every mcdc obligation in `f`". */
void describe_justification(GString *text, const struct justification *justification);

struct project;

/* Fills project->justifications from the project's file and, unless `proposals` is NULL, from the
   proposals in that folder. */
bool justifications_load(struct project *project, const char *proposals, GError **error);
void justifications_unload(struct project *project);

/* Gives an obligation, as the hits leave it, its justification and final status. */
void justifications_apply(const struct observation *observation, enum criterion criterion,
                          struct obligation *obligation);

/* Appends a line for each justification that is stale, unapproved or covered after all. */
void append_justification_warnings(GString *text, const struct project *project,
                                   const char *prefix);

#endif
