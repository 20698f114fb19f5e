/* Reads what firmware dumps; runtime/core/dump_format.h defines it. */
#ifndef REPORT_RUNS_DUMP_H
#define REPORT_RUNS_DUMP_H

#include "report/runs/hit_table.h"
#include "runtime/core/dump_format.h"

struct dump {
  enum dump_kind kind;
  const char *test;
  const struct build *build;
  GHashTable *hits; /* a hit table */
};

/* Returns an empty array of struct dump, which owns their hit tables. */
GArray *dumps_new(void);

/* Whether a file is an image that a debugger saved, and so no log. */
bool is_dump_image(const uint8_t *bytes, size_t size);

/* Appends the dump that an image holds, with its build in `runs`. Returns NULL, or what is wrong
   with the image as a clause. */
const char *dump_image_read(struct runs *runs, enum dump_kind kind, const char *test,
                            const uint8_t *bytes, size_t size, GArray *dumps);

/* Appends every dump in a log, whatever else it holds. Returns false, with an error that gives the
   log's name and the line, if one is cut off or damaged. */
bool dump_log_read(struct runs *runs, const char *name, const char *text, size_t size,
                   GArray *dumps, GError **error);

#endif
