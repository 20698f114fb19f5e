/* Obligations in terms of the flow graph's edges and the program's statements. */
#ifndef ASSIST_SYMBOLIC_GOALS_H
#define ASSIST_SYMBOLIC_GOALS_H

#include "assist/symbolic/subject.h"
#include "report/obligations.h"

/* Returns the edges (uint32_t) of a route or a listed du-path, which may be none, and sets the node
   where they start. Returns NULL for any other obligation. */
GArray *path_of(const struct function *function, const struct obligation *obligation,
                uint32_t *start);

/* Whether an obligation is covered by taking this edge, or can be covered in no other way than by
   an edge of which that is true. For edges, nodes, cases, outcomes and values of conditions. */
bool is_served_by_edge(const struct function *function, const struct obligation *obligation,
                       uint32_t edge);

/* Returns the STATEMENT_BEGIN marks (uint32_t) of which a statement or an exit is one; NULL if they
   are not known. */
GArray *marks_of(const struct subject *subject, const struct obligation *obligation);

/* Sets two of the vectors (char *) that meet an MC/DC obligation. Returns false if none do. */
bool find_pair(const struct function *function, const struct obligation *obligation,
               const GPtrArray *vectors, const char *pair[2]);

/* Whether passing through the node replaces the variable's value. */
bool is_redefined_in(const struct variable *variable, uint32_t node);

static inline bool is_condition_edge(const struct flow_edge *edge) {
  return edge->kind == EDGE_FALSE || edge->kind == EDGE_TRUE;
}

#endif
