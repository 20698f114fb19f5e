/* How few statements it takes to return from each statement, if every branch could go either way.
 */
#ifndef ASSIST_SYMBOLIC_EXITS_H
#define ASSIST_SYMBOLIC_EXITS_H

#include "model/program.h"

#define NO_EXIT (UINT32_MAX / 4)

struct exits;

struct exits *exits_new(const struct program *program);
void exits_free(struct exits *exits);

/* The statement is one of the function's. Those of its callees count too. */
uint32_t steps_to_exit(struct exits *exits, uint32_t function, uint32_t statement);

#endif
