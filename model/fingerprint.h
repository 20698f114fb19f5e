/* Fingerprints: the first bytes of a SHA-256. */
#ifndef MODEL_FINGERPRINT_H
#define MODEL_FINGERPRINT_H

#include "model/unit.h"

struct fingerprint fingerprint_of(const void *bytes, size_t size);

/* Covers `inputs` (the files read and the options that change the unit's meaning), the main file's
   name, and how the unit's probes prove its obligations. */
struct fingerprint fingerprint_unit(const struct unit *unit, const GString *inputs);

#endif
