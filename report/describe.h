/* Obligations in the terms of the source. */
#ifndef REPORT_DESCRIBE_H
#define REPORT_DESCRIBE_H

#include "report/obligations.h"

/* Appends what the obligation asks for, as a noun phrase without its place: "the call of `f`". */
void describe_obligation(GString *text, const struct observation *observation,
                         const struct obligation *obligation);

/* Appends the same, with the reason if the obligation is unmeasured. */
void describe_with_reason(GString *text, const struct observation *observation,
                          const struct obligation *obligation);

/* Appends the line "file:line:column: STATUS in FUNCTION: DESCRIPTION", with the reason if the
   obligation is unmeasured. */
void describe_gap(GString *text, const struct observation *observation,
                  const struct obligation *obligation);

/* Appends "the definition at 3:5 to the use at 9:12". */
void describe_pair(GString *text, const struct function *function, const struct variable *variable,
                   const struct pair *pair);

void describe_edge(GString *text, const struct function *function, uint32_t index);

/* Whether the edge is one of several ways out of its node. */
bool edge_is_choice(const struct function *function, uint32_t index);

/* Returns the indexes of a path's edges in order, and then `last_edge` unless that is NONE. */
GArray *edges_of_path(const struct function *function, uint32_t path, uint32_t last_edge);

/* Appends the outcomes taken along some edges. */
void describe_outcomes(GString *text, const struct function *function, const GArray *edges,
                       const char *separator);

/* Appends the outcomes taken along a du-path, that of a p-use included. */
void describe_du_path(GString *text, const struct function *function, const struct pair *pair,
                      uint32_t du_path);

#endif
