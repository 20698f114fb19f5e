/* The records of one function. The viewer shows their words and statuses, and decides nothing. */
#ifndef REPORT_HTML_DETAILS_H
#define REPORT_HTML_DETAILS_H

#include "report/html/records.h"

/* Each line's figures under each criterion in `groups`, the gaps in words, and the notes. */
void record_obligations(const struct records *records, const struct observation *observation,
                        unsigned groups);

/* Each decision's vectors, and each condition's independence pair or the advice on it. */
void record_decisions(const struct records *records, const struct observation *observation);

/* The nodes and edges. */
void record_flow_graph(const struct records *records, const struct observation *observation);

/* Each variable's pairs, and some of their du-paths. They refer to the flow graph. */
void record_variables(const struct records *records, const struct observation *observation);

/* The flow graph as SVG, drawn by Graphviz. Fails if that is missing or the graph is too large. */
bool record_picture(const struct records *records, const struct observation *observation,
                    GError **error);

#endif
