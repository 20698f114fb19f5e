/* The function that a search or a proof is about. Both only read it, and keep their own solver, so
   threads may work at once. */
#ifndef ASSIST_SYMBOLIC_SUBJECT_H
#define ASSIST_SYMBOLIC_SUBJECT_H

#include "model/program.h"

struct subject {
  const struct program *program;
  uint32_t function;             /* of the program */
  const struct function *listed; /* the same function in the sidecar */
  const GPtrArray *assumptions;  /* struct assumption *; or NULL */
};

/* A construct that is not modelled. */
struct unsupported {
  const char *what; /* "asm"; lives as long as the program; NULL if there is none */
  struct place at;  /* its source is one of the program's */
};

#endif
