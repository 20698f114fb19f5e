/* Slices that hold for every run. Each returns NULL with an error if a point has no code, or does
   not name its variable. */
#ifndef ASSIST_SLICE_STATIC_H
#define ASSIST_SLICE_STATIC_H

#include "assist/slice/graph.h"

struct slice *static_slice(const struct project *project, const struct graph *graph,
                           enum direction direction, const struct point *point, GError **error);

/* The lines by which `from` can affect `to`. */
struct slice *static_chop(const struct project *project, const struct graph *graph,
                          const struct point *from, const struct point *to, GError **error);

/* All that can affect any value of the point's variable. */
struct slice *static_decomposition(const struct project *project, const struct graph *graph,
                                   const struct point *point, GError **error);

/* Appends the inputs of each output and condition, in the functions that match the glob. The graph
   must have ports. Fails if none matches. */
bool append_sources(GString *output, const struct project *project, const struct graph *graph,
                    const char *glob, bool is_json, GError **error);

#endif
