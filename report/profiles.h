/* What ISO 26262-6:2018 and DO-178C ask of structural coverage, and whether a project meets it. */
#ifndef REPORT_PROFILES_H
#define REPORT_PROFILES_H

#include "report/figures.h"

enum standard { STANDARD_ISO_26262, STANDARD_DO_178C };

struct profile {
  enum standard standard;
  unsigned level; /* 0 is A */
};

/* How strongly a level asks for a metric. */
enum recommendation {
  RECOMMENDATION_NONE,    /* "-": DO-178C does not ask for it at this level */
  RECOMMENDATION_PLAIN,   /* "+": shown, and never fails the verdict */
  RECOMMENDATION_HIGH,    /* "++" */
  RECOMMENDATION_REQUIRED /* "required": an objective of DO-178C */
};

#define MAX_LEVELS 4
#define MAX_TARGETS 5
#define MAX_TARGET_CRITERIA 5

/* A row of a standard's table. Every target is 100%, covered or justified. */
struct target {
  const char *table;  /* "Table 9", "Table 12", "Table A-7" */
  const char *row;    /* "1a", "5" */
  const char *metric; /* "Statement coverage" */
  enum recommendation at_level[MAX_LEVELS];
  /* Names, up to a NULL: the row's own criterion, then those that its verdict also needs. */
  const char *criteria[MAX_TARGET_CRITERIA + 1];
};

struct criterion_verdict {
  const char *name;
  enum criterion criterion; /* CRITERION_COUNT if no unit measures it; then it is not met */
  struct tally tally;
  bool is_met;
};

struct target_verdict {
  const struct target *target;
  enum recommendation recommendation; /* at the profile's level */
  bool is_required;                   /* "++", or an objective */
  struct criterion_verdict criteria[MAX_TARGET_CRITERIA];
  unsigned criterion_count;
  bool is_met; /* all of its criteria are */
};

struct profile_verdict {
  struct target_verdict targets[MAX_TARGETS]; /* every row of the standard, in its order */
  unsigned target_count;
  bool is_met; /* project_can_pass, there is a function, and every required target is met */
};

/* Reads a level, "D" or "ASIL-D" in any letter case. */
bool profile_parse(enum standard standard, const char *level, struct profile *profile,
                   GError **error);

/* "ISO 26262-6:2018" or "DO-178C". */
const char *standard_name(enum standard standard);
unsigned standard_level_count(enum standard standard);

/* "ASIL D" or "DO-178C level A". */
const char *profile_name(struct profile profile);
const char *recommendation_sign(enum recommendation recommendation);

/* Judges `totals`, usually the whole project's. MC/DC is project->settings->mcdc. */
struct profile_verdict profile_judge(struct profile profile, const struct project *project,
                                     const struct tallies *totals);

#endif
