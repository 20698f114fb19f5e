/* What the files that build the graph share. */
#ifndef ASSIST_SLICE_BUILDER_H
#define ASSIST_SLICE_BUILDER_H

#include "assist/slice/code.h"

/* While the graph grows, a node's `first` begins a list of these. */
struct link {
  struct dependence dependence;
  uint32_t next;
};

/* The formal nodes of a routine, or the actual nodes of one call of it, in the same order:

     ins    entry, parameters..., touched cells...
     outs   result, halt, written cells...  */
struct face {
  struct items ins, outs;
  uint32_t routine; /* in which the nodes are */
};
enum { OUT_RESULT, OUT_HALT, OUT_CELLS };

struct builder {
  struct code *code;
  GArray *nodes, *links;
  struct face *formals; /* by routine */
  GArray **actuals;     /* by routine: a struct face for each call of it */
};

#define NODE(builder, index) ITEM((builder)->nodes, struct graph_node, index)
#define LINK(builder, index) ITEM((builder)->links, struct link, index)

static inline uint32_t add_node(struct builder *builder, struct span at) {
  return append(builder->nodes, &(struct graph_node){at, NONE});
}

/* Makes `node` depend on `on`, unless that is NONE. */
static inline void depend(struct builder *builder, uint32_t node, uint32_t on,
                          enum dependence_kind kind) {
  uint32_t *first = &NODE(builder, node)->first;
  if (on != NONE)
    *first = append(builder->links, &(struct link){{on & 0x3fffffff, kind & 3}, *first});
}

/* A way from one action to another, both counted from the routine's first. One that is not real
   would be taken if a jump were deleted, which makes the jump a branch (Ball and Horwitz). */
struct arc {
  uint32_t from, to;
  uint32_t next_out, next_in;
  bool is_real;
};

struct flow {
  uint32_t count; /* of actions */
  GArray *arcs;
  uint32_t *first_out, *first_in;
  bool *is_live;
};

#define ARC(flow, index) ITEM((flow)->arcs, struct arc, index)

struct flow *flow_new(const struct code *code, const struct routine *routine);
void flow_free(struct flow *flow);

/* The actions' nodes are consecutive from `first_node`. */
void add_control_dependences(struct builder *builder, struct flow *flow, uint32_t first_node);

/* A node's access to an ordered cell. */
struct event {
  uint32_t cell, action, node;
  enum access_mode mode;
};

/* Reorders the events. An action reads before it writes. */
void add_data_dependences(struct builder *builder, const struct flow *flow, GArray *events);

/* Makes each actual-out node depend on the actual-in nodes that can affect it. */
void add_summaries(struct builder *builder);

#endif
