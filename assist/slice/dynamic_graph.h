/* The dynamic dependence graph of one process: a node for each step that ran, with an edge to each
   earlier node that gave it a value, and to the branch or call that made it run. */
#ifndef ASSIST_SLICE_DYNAMIC_GRAPH_H
#define ASSIST_SLICE_DYNAMIC_GRAPH_H

#include "assist/slice/dynamic_code.h"
#include "assist/slice/slice.h"

/* Node 0 stands for none. A node's edges end where those of the next begin. */
struct trace_node {
  const struct source_line *line;
  uint32_t first_edge;
};

/* The nodes from `first` to before `end`. */
struct stretch {
  uint32_t first, end;
  const struct attempt *attempt;
};

struct trace_graph {
  GArray *nodes;         /* struct trace_node */
  GArray *edges;         /* uint32_t */
  GArray *stretches;     /* struct stretch: what each attempt ran */
  GArray *seeds;         /* struct stretch: where slices begin */
  GHashTable *functions; /* struct traced_function by site */
  GHashTable *hiders;    /* by name, how often a function without a trace was given a pointer */
  char *shortfall;       /* as from log_shortfall */
  bool is_forked;
};

/* Replays a trace. The seeds are at the point; or if that is NULL, at each attempt's outcome. The
   graph has no stretches if the trace has none of `wanted`, a set of attempts, or is of other
   sources. Returns NULL with an error if it is damaged. */
struct trace_graph *trace_graph_build(const struct logs *logs, const char *path, GHashTable *wanted,
                                      const struct point *point, enum direction direction,
                                      GError **error);
void trace_graph_free(struct trace_graph *graph);

typedef struct trace_graph TraceGraph;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceGraph, trace_graph_free)

#endif
