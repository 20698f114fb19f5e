/* How a command line names gaps and justifications: PLACE or PLACE@OBLIGATION. */
#ifndef REPORT_JUSTIFY_TARGET_H
#define REPORT_JUSTIFY_TARGET_H

#include "report/justify/justifications.h"

/* A PLACE is FUNCTION, FILE:FUNCTION, FILE:LINE[:COLUMN], a file or a folder. */
struct gap_target {
  char *file;                     /* as it was typed; NULL for any */
  char *path;                     /* of `file`, resolved */
  char *function;                 /* NULL for any */
  uint32_t variant, line, column; /* 0 for any */
  char *name;                     /* of an obligation or rule; NULL for any */
};

struct gap_target target_parse(const struct project *project, const char *text);
void target_clear(struct gap_target *target);

/* Whether the target can take in anything of the function. */
bool target_has_function(const struct gap_target *target, const struct source_function *source);

/* Whether it takes in this obligation of such a function. */
bool target_has_obligation(const struct gap_target *target, const struct source_function *source,
                           const struct obligation *obligation);

bool target_has_entry(const struct gap_target *target, const struct project *project,
                      const struct justification *entry);

/* Appends the target that names just this obligation, or with NULL just this function, as one word
   for a shell. */
void append_target(GString *text, const struct source_function *source,
                   const struct obligation *obligation);

typedef struct gap_target GapTarget;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GapTarget, target_clear)

#endif
