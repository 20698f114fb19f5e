/* The source files that the units name, each once however it was spelled. */
#ifndef REPORT_SOURCES_H
#define REPORT_SOURCES_H

#include "model/unit.h"

struct source_file {
  char *path;   /* absolute, with links resolved */
  char *name;   /* printable, and relative to the current folder if it is below it */
  char *sha256; /* of the file as it is now, once sources_verify has read it */
};

struct sources;

/* `origins` holds struct origin *, and must outlive the result. */
struct sources *sources_new(const GPtrArray *origins);
void sources_free(struct sources *sources);

/* Returns the files of one unit, indexed as its places are. */
struct source_file *const *sources_of_unit(const struct sources *sources, unsigned unit);

/* Fails if a source is missing or differs from what was compiled. */
bool sources_verify(struct sources *sources, GError **error);

/* Whether the file at `path` is what was compiled. Any is, for a name that only #line gave. */
bool source_has_text(const struct source *source, const char *path);

/* Return a path, and a name for it, as in struct source_file. Free them with g_free. */
char *resolved_path(const char *path);
char *shown_name(const char *path);

#endif
