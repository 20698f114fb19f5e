/* Links each read of a global to all of its writes, across units. */
#ifndef REPORT_GLOBALS_H
#define REPORT_GLOBALS_H

#include "report/functions.h"
#include "report/hits.h"

struct global_write {
  const struct source_function *function;
  const struct global_access *access;
  uint32_t tag; /* 0 if it leaves none, or one that another write of the global leaves too */
};

/* Sets the `writes` of each struct source_function. The result owns them. */
GHashTable *globals_link(GArray *functions);

/* Whether a function other than the reader makes this write, to the very object that is read. */
bool can_be_seen(const struct global_write *write, const struct source_function *reader);

/* Returns the attempt in which the function's read `index` saw the write. */
witness witness_of_coupling(const struct source_function *reader, uint32_t index,
                            const struct global_write *write, const struct hits *hits);

#endif
