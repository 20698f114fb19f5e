/* What every kind of slice shares: where it is taken, the lines that it holds, and its output. */
#ifndef ASSIST_SLICE_SLICE_H
#define ASSIST_SLICE_SLICE_H

#include "report/line_set.h"
#include "report/project.h"

enum direction { BACKWARD, FORWARD };

/* The slicing criterion, FILE:LINE[:VARIABLE]. Without a variable it is all that the line does. */
struct point {
  const struct source_file *file;
  uint32_t line;
  char *variable; /* or NULL */
};

/* FILE is a path, or the end of one source's path. Returns NULL with an error if it is neither. */
struct point *point_parse(const struct project *project, const char *text, GError **error);
void point_free(struct point *point);

/* Returns FILE:LINE[:VARIABLE] with the file's shown name, to free with g_free. */
char *point_text(const struct point *point);

struct slice {
  char *description;       /* "backward slice of src/brake.c:41:slip" */
  GHashTable *lines;       /* report/line_set.h */
  GHashTable *independent; /* of a decomposition, the lines that nothing else needs; else NULL */
  GPtrArray *notes;        /* char *: what a reader must know to trust it */
};

/* Returns a slice without lines, and takes `description`. */
struct slice *slice_new(char *description);
void slice_free(struct slice *slice);

/* Appends the lines as annotated source. Fails if a source cannot be read. */
bool slice_append_text(GString *output, const struct project *project, const struct slice *slice,
                       GError **error);
void slice_append_json(GString *output, const struct project *project, const struct slice *slice);

typedef struct point Point;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Point, point_free)
typedef struct slice Slice;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Slice, slice_free)

#endif
