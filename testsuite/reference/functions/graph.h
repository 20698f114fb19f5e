/* A function's flow graph, and the criteria that are measured on it. A further criterion is one
   more function that lists its paths here and looks for them in each activation's walk. */
#ifndef TESTSUITE_REFERENCE_FUNCTIONS_GRAPH_H
#define TESTSUITE_REFERENCE_FUNCTIONS_GRAPH_H

#include "testsuite/reference/functions/program.h"

struct block {
  unsigned index;
  GPtrArray *ops; /* those that are code */
  unsigned first_edge, edge_count;
};

struct arc {
  const struct block *from, *to;
};

struct graph {
  const struct routine *routine;
  GPtrArray *blocks;       /* the nodes; the function is entered at the first */
  GArray *edges;           /* of struct arc, in the order of their node and its successors */
  struct block **block_of; /* by operation; NULL for one that is not code */
  GPtrArray *walks;        /* for each activation, a GArray of the edges that it took, in order */
};

struct graph *graph_new(const struct routine *routine);
void graph_free(struct graph *graph);

/* Whether the operation is the first of a node. */
bool starts_block(const struct graph *graph, const struct op *op);

void print_control_flow_figures(const struct graph *graph);
void print_data_flow_figures(const struct graph *graph, unsigned du_path_limit,
                             bool allows_sidetrips);

/* The criterion is edge-pair, prime-path or path. */
void print_route_figure(const struct graph *graph, const char *criterion, unsigned limit);

#endif
