/* The criteria, and the one enumeration of their obligations that every figure, verdict and
   explanation comes from. */
#ifndef REPORT_OBLIGATIONS_H
#define REPORT_OBLIGATIONS_H

#include "report/observation.h"

enum criterion {
  CRITERION_FUNCTION,
  CRITERION_EXIT,
  CRITERION_CALL,
  CRITERION_STATEMENT,
  CRITERION_BRANCH,
  CRITERION_NODE,
  CRITERION_EDGE,
  CRITERION_EDGE_PAIR,
  CRITERION_PRIME_PATH,
  CRITERION_PATH,
  CRITERION_DECISION,
  CRITERION_CONDITION,
  CRITERION_CDC,
  CRITERION_MCDC,
  CRITERION_MCDC_MASKING,
  CRITERION_ALL_DEFS,
  CRITERION_ALL_USES,
  CRITERION_ALL_C_USES,
  CRITERION_ALL_P_USES,
  CRITERION_ALL_C_USES_SOME_P_USES,
  CRITERION_ALL_P_USES_SOME_C_USES,
  CRITERION_ALL_DU_PATHS,
  CRITERION_COUPLING,
  CRITERION_COUNT
};

const char *criterion_name(enum criterion criterion);

/* Takes any letter case. Returns false with an error that lists the names. */
bool criterion_parse(const char *name, enum criterion *criterion, GError **error);

/* Tells whether a unit built with `groups` (enum criteria_group) measures the criterion. */
bool criterion_is_in(enum criterion criterion, unsigned groups);

/* What an obligation asks for. Criteria share kinds: a pair is the same under all that have it. */
enum obligation_kind {
  OBLIGATION_UNLISTED,     /* stands for all of a function's, when none are known */
  OBLIGATION_ENTRY,        /*     owner      part        detail */
  OBLIGATION_EXIT,         /* exit */
  OBLIGATION_CALL,         /* call */
  OBLIGATION_STATEMENT,    /* statement */
  OBLIGATION_NODE,         /* node */
  OBLIGATION_EDGE,         /* edge */
  OBLIGATION_ROUTE,        /* its kind   route */
  OBLIGATION_CASE,         /* switch     case */
  OBLIGATION_OUTCOME,      /* decision               value */
  OBLIGATION_VALUE,        /* decision   condition   value */
  OBLIGATION_UNIQUE_CAUSE, /* decision   condition */
  OBLIGATION_MASKING,      /* decision   condition */
  OBLIGATION_DEFINITION,   /* variable   definition */
  OBLIGATION_PAIR,         /* variable   pair */
  OBLIGATION_DU_PATH,      /* variable   pair        du-path, or NONE if they are not listed */
  OBLIGATION_COUPLING      /* read       write       the write's tag */
};

enum obligation_status {
  OBLIGATION_COVERED,
  OBLIGATION_JUSTIFIED,
  OBLIGATION_UNMEASURED,
  OBLIGATION_OPEN
};

struct obligation {
  enum obligation_kind kind;
  uint32_t owner, part, detail;
  struct place at;
  enum obligation_status status;
  witness by; /* for MC/DC, of one of the two vectors; the observation has both */
  /* NULL, or one in any state (report/justify/justifications.h); only `status` says if it counts.
   */
  const struct justification *justification;
};

/* Returns an attempt that toured a du-path directly or with sidetrips. */
witness toured_with_sidetrips(const struct observation *observation,
                              const struct obligation *du_path);

const struct global_write *write_of(const struct source_function *reader,
                                    const struct obligation *coupling);

typedef void obligation_visitor(const struct obligation *obligation, void *data);

/* Visits each of the function's obligations under the criterion, always in the same order. */
void obligations_visit(const struct observation *observation, enum criterion criterion,
                       obligation_visitor *visit, void *data);

/* Returns a name such as "mcdc.2.0.0", to free with g_free. It is unique in the function, and stays
   the same while the function's fingerprint does. */
char *obligation_identity(const struct obligation *obligation);

#endif
