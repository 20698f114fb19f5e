/* Proves that no execution covers an obligation. Whatever is not modelled may do anything, so a
   proof can be missed but not be wrong, given PROOF_PREMISES. */
#ifndef ASSIST_SYMBOLIC_PROOF_H
#define ASSIST_SYMBOLIC_PROOF_H

#include "assist/symbolic/subject.h"
#include "report/obligations.h"

#define PROOF_PREMISES                                                                             \
  "no interrupt, signal handler or other thread changes a non-volatile object during the call, "   \
  "and no write strays outside its object"

struct proof {
  GArray *edges;          /* uint32_t: one edge of each condition or switch that the proof needs */
  GPtrArray *assumptions; /* const struct assumption *: those that it rests on */
  char *reason;           /* one sentence that names both */
};

struct prover;

/* The subject's program, function and assumptions must outlive the prover. */
struct prover *prover_new(const struct subject *subject);
/* Returns about how long it has worked, reckoned from counts. */
double prover_seconds(const struct prover *prover);

void prover_free(struct prover *prover);

/* Returns what rules out every proof in this function, such as setjmp; `what` is NULL if nothing.
 */
struct unsupported prover_obstacle(const struct prover *prover);

/* Tells whether no input meets the assumptions. Nothing is then proved; tell the user. */
bool prover_assumptions_conflict(struct prover *prover);

/* Returns a proof that the obligation is infeasible, or NULL for "unknown". Effort is bounded by
   counts and not by time, so the same calls give the same answers. */
struct proof *prove_infeasible(struct prover *prover, const struct obligation *obligation);
void proof_free(struct proof *proof);

/* For conditioned slices. Returns, for each edge of the listed function, whether it is proved never
   to be taken under the assumptions. Free it with g_free. */
bool *prove_edges_impossible(struct prover *prover);

#endif
