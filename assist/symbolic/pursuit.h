/* Goes after one open obligation at a time, with guided runs. */
#ifndef ASSIST_SYMBOLIC_PURSUIT_H
#define ASSIST_SYMBOLIC_PURSUIT_H

#include "assist/symbolic/searcher.h"

struct pursuit;

struct pursuit *pursuit_new(struct searcher *searcher);
void pursuit_free(struct pursuit *pursuit);

/* Goes on where it stopped, until the search is over or it is `end`. Each round over the
   obligations gives each of them more runs. */
void pursue(struct pursuit *pursuit, double end);

#endif
