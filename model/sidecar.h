/* The sidecar: a unit as versioned XML. */
#ifndef MODEL_SIDECAR_H
#define MODEL_SIDECAR_H

#include "model/unit.h"

#define SIDECAR_SUFFIX ".scov.xml"
#define SIDECAR_MAX_SIZE (2UL << 30)

/* Returns the unit's XML. The same unit always gives the same bytes. */
GBytes *sidecar_format(const struct unit *unit);

/* Returns the unit with every index checked, or NULL with an error that begins with `name`. */
struct unit *sidecar_parse(GBytes *xml, const char *name, GError **error);

#endif
