/* The fingerprint that ties a justification to what was reviewed. */
#ifndef REPORT_JUSTIFY_SEAL_H
#define REPORT_JUSTIFY_SEAL_H

#include "report/justify/justifications.h"

/* Returns "FUNCTION-MEANING" in hex, to free with g_free. `obligation` is NULL for a rule. */
char *seal_of(const struct observation *observation, enum justification_rule rule,
              const struct obligation *obligation);

/* Whether the seal was made for a function with these tokens. */
bool seal_is_for(const char *seal, const struct function *function);

#endif
