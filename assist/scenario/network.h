/* A directed rural postman problem: the cheapest closed walk from node 0 over each required arc. */
#ifndef ASSIST_SCENARIO_NETWORK_H
#define ASSIST_SCENARIO_NETWORK_H

#include <glib.h>
#include <stdint.h>

struct arc {
  unsigned from, to;
  int64_t cost;
  bool is_required;
};

/* It must be strongly connected, with a required arc at node 0. */
struct network {
  unsigned node_count, arc_count;
  struct arc *arcs;     /* by `from` */
  unsigned *first_arcs; /* by node, and one more for the end */
};

/* Returns the arcs (unsigned) of a walk that always goes on to the nearest required arc that it has
   not taken. It starts with the arc `first`, and ends where that starts. */
GArray *network_walk_nearest(const struct network *network, unsigned first);

/* Lowers `uses`, which says how often some such walk takes each arc, to the cheapest that it finds
   in about `seconds` worth of steps. Returns a cost that no walk is below; if that is the cost of
   `uses`, the search has proved it the least. */
int64_t network_solve(const struct network *network, unsigned *uses, double seconds);

/* Returns the arcs of a closed walk from `start` that uses up the `uses` that it can reach. */
GArray *network_walk_uses(const struct network *network, unsigned *uses, unsigned start);

#endif
