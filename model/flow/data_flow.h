/* A function's variables, pairs and du-paths, with what is needed to place probes for them. */
#ifndef MODEL_FLOW_DATA_FLOW_H
#define MODEL_FLOW_DATA_FLOW_H

#include "model/flow/paths.h"

/* The reads of one variable that count as one use: those of a node that see the same definition
   and are in the same condition, or in none. */
struct use {
  uint32_t node;
  uint32_t condition;  /* its OP_CONDITION; NONE for a c-use */
  struct span edges;   /* a p-use's outcomes */
  uint32_t definition; /* the one in the same node that it sees, or NONE */
  GArray *reads;       /* instructions; any one of them running is the use running */
  bool always_reads;   /* every way through the node runs the last of those */
  GArray *pairs;       /* indexes among the variable's pairs */
  bool may_be_undefined;
  bool follows_loop; /* a definition can reach it along a path that is not simple */
};

struct flow_variable {
  GArray *uses;        /* struct use, by node */
  GArray *definitions; /* struct definition */
  GArray *defined_at;  /* for each definition its instruction, or NONE for the entry */
  GArray *pairs;       /* struct pair */
  GArray *live_nodes;  /* those from whose start a use can be reached before a definition */
  const struct object *object;
  bool has_members;
  bool has_du_paths; /* false past the limit */
};

/* accesses.c: returns a struct flow_variable, without pairs, for each variable. */
GArray *find_accesses(const struct graph *graph);

/* pairs.c: gives each variable its pairs, and its du-paths if it has at most `limit`. */
void find_pairs(struct paths *paths, GArray *variables, uint32_t limit);

/* Hands the definitions and pairs to the function, and frees the rest. */
void data_flow_finish(GArray *variables, struct function *function);

#endif
