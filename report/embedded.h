/* The copies of their sidecars that objects, archives, libraries and programs carry. */
#ifndef REPORT_EMBEDDED_H
#define REPORT_EMBEDDED_H

#include "model/unit.h"
#include "report/status.h"

/* Called for each copy. `frame` is valid during the call. `is_own` says that the file is the
   unit's object, and not something that was made from objects. */
typedef void embedded_visitor(const struct fingerprint *fingerprint, GBytes *frame, bool is_own,
                              void *data);

/* Visits the copies in a file, reading nothing else but its headers. A file that is neither ELF nor
   an archive has none. Returns false with an error if a copy is damaged. */
bool embedded_visit(const char *path, embedded_visitor *visit, void *data, GError **error);

/* Returns the unit in a frame, or NULL with an error that names `path`. */
struct unit *embedded_parse(GBytes *frame, const char *path, GError **error);

#endif
