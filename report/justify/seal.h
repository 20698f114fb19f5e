/* The fingerprint that ties a justification to what was reviewed. */
#ifndef REPORT_JUSTIFY_SEAL_H
#define REPORT_JUSTIFY_SEAL_H

#include <nettle/sha2.h>

#include "report/justify/justifications.h"

/* What all seals of a function under a rule share, so that its flow graph is hashed once. */
struct sealer {
  const struct observation *observation;
  enum justification_rule rule;
  struct sha256_ctx hash;
};

struct sealer sealer_for(const struct observation *observation, enum justification_rule rule);

/* Returns "FUNCTION-MEANING" in hex, to free with g_free. `obligation` is NULL for a rule. */
char *seal_of(struct sealer sealer, const struct obligation *obligation);

/* Whether the seal was made for a function with these tokens. */
bool seal_is_for(const char *seal, const struct function *function);

#endif
