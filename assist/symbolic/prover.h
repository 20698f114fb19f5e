/* The prover's parts: reach.c says when execution gets somewhere and whether it can, and proof.c
   what each obligation needs. A search uses the same formulas for a first guess at a test. */
#ifndef ASSIST_SYMBOLIC_PROVER_H
#define ASSIST_SYMBOLIC_PROVER_H

#include "assist/symbolic/proof.h"
#include "assist/symbolic/unfolding.h"

struct prover {
  struct subject subject;
  struct inputs_table *inputs;
  bool owns_inputs;
  struct formulas *pool;
  struct unfolding *unfolding;
  struct items code;
  uint32_t *marks;      /* by edge: its one STATEMENT_EDGE, or NONE */
  GHashTable *prefixes; /* a path's edges as GBytes -> struct state * */
  GHashTable *answers;  /* formula -> NULL, or the GPtrArray of the premises that refute it */
  GPtrArray *granted;   /* for each assumption, a variable that is false to drop it */
  GPtrArray *facts;     /* what the assumptions say at the entry */
  GHashTable *premises; /* the set of those variables and of the unfolding's `heeded` */
  GHashTable *needed;   /* the premises of the proof in hand */
  bool has_conflict;
};

struct prover *prover_new_with(const struct subject *subject, struct inputs_table *inputs);

/* Each of these is true in at least the executions that get there. Those of one decision's edges
   speak of the same evaluation. */
formula reach_statement(struct prover *prover, uint32_t statement);
formula reach_edge(struct prover *prover, uint32_t edge);
formula reach_node(struct prover *prover, uint32_t node);
formula reach_path(struct prover *prover, const GArray *edges);

/* Tells whether the goal is proved never to hold, and then adds to prover->needed. */
bool refute(struct prover *prover, formula goal);

/* Sets the inputs of a first call so that the goal is likely to hold. Returns false if it cannot.
 */
bool suggest_inputs(struct prover *prover, formula goal);

/* Sets what a test should reach for the obligation: two vectors for MC/DC, else one goal. Returns
   how many there are, which is 0 if it is infeasible. */
unsigned goals_for(struct prover *prover, const struct obligation *obligation, formula goals[2]);

#endif
