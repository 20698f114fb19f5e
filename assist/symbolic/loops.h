/* Orders the statements that control can reach from one of them, and finds their loops. */
#ifndef ASSIST_SYMBOLIC_LOOPS_H
#define ASSIST_SYMBOLIC_LOOPS_H

#include "assist/symbolic/subject.h"

struct loops {
  GArray *order;      /* uint32_t: each statement before its successors, but for jumps back */
  GHashTable *bodies; /* a loop's first statement -> the set of all its statements */
  uint32_t tangle;    /* a statement of a loop that has a second way in, or NONE */
};

/* With `stops_at_edges`, nothing follows a STATEMENT_EDGE. */
struct loops loops_find(const struct program *program, uint32_t start, bool stops_at_edges);
void loops_clear(struct loops *loops);

#endif
