/* The suite that goes to DIR. */
#ifndef ASSIST_GENERATE_SUITE_H
#define ASSIST_GENERATE_SUITE_H

#include "assist/generate/generation.h"

/* Compiles and runs the bench's tests as they will be written, and drops those that fail. Their
   sidecar and runs stay in the folder `confirmed` of the scratch folder. */
bool bench_confirm(struct bench *bench, GError **error);

/* Sets each goal's is_covered from those runs and the project's `inputs`, and proposes the proofs
   of what is still open. Returns struct justification *, or NULL. */
GPtrArray *suite_judge(struct generation *generation, const GPtrArray *inputs, GError **error);

/* Replaces the files that an earlier generation left in DIR. */
bool suite_write(const struct generation *generation, const GPtrArray *proposals, GError **error);

#endif
