/* A function's control flow at two levels. Blocks and arcs follow the compiled code, so probes go
   there. Nodes and edges are the flow graph of the source: a node is a run of blocks, and hides
   any branching that the user did not write. */
#ifndef MODEL_FLOW_GRAPH_H
#define MODEL_FLOW_GRAPH_H

#include "model/flow/code.h"

struct block {
  uint32_t first, last;          /* instructions: its label, and the one that ends it */
  uint32_t first_arc, arc_count; /* an arc has the index of its target in the code */
  uint32_t arrivals;             /* arcs from kept blocks, and one for arriving from outside */
  uint32_t live_arrivals;        /* the same, from live blocks */
  uint32_t node;                 /* NONE if the block only lies on an edge, or is not kept */
  bool is_live;                  /* control can reach it */
  bool is_kept;                  /* it is live, or part of the user's unreachable code */
  bool is_optional;              /* its node can be run through without it */
};

struct arc {
  uint32_t from, to;
  uint32_t edge; /* the edge that begins with this arc, or NONE */
};

/* Items from first, up to but without end. */
struct span {
  uint32_t first, end;
};

struct graph {
  const struct code *code;
  struct block *blocks;
  struct arc *arcs;
  uint32_t block_count, arc_count;
  uint32_t *order; /* the kept blocks in reverse postorder, the live ones first */
  uint32_t order_count;

  /* Nodes are numbered in that order too. The arrays of nodes and edges are the function's. */
  struct node *nodes;
  struct flow_edge *edges;
  uint32_t node_count, edge_count;
  uint32_t *node_blocks;    /* node after node, each in the order of execution */
  struct span *blocks_of;   /* for each node, in node_blocks */
  struct span *edges_from;  /* for each node, in edges */
  uint32_t *incoming;       /* edges, grouped by the node that they enter */
  struct span *incoming_of; /* for each node, in incoming */
};

static inline const struct block *head_of(const struct graph *graph, uint32_t node) {
  return &graph->blocks[graph->node_blocks[graph->blocks_of[node].first]];
}

static inline const struct instruction *ending_of(const struct graph *graph, uint32_t block) {
  return instruction_at(graph->code, graph->blocks[block].last);
}

/* blocks.c fills the first half of the graph. */
void find_blocks(struct graph *graph, const struct code *code);

/* nodes.c fills the second, and gives the function its nodes and edges. */
void find_nodes(struct graph *graph, struct function *function);

void graph_clear(struct graph *graph);

#endif
