/* A parsed assumption, as the parser hands it to the code that evaluates it. */
#ifndef ASSIST_SYMBOLIC_ASSUMPTION_TREE_H
#define ASSIST_SYMBOLIC_ASSUMPTION_TREE_H

#include "assist/symbolic/assumption.h"

enum number_kind { NUMBER_SIGNED, NUMBER_UNSIGNED, NUMBER_DOUBLE, NUMBER_POINTER };

/* A constant, an input or an operation. `!`, `&&` and `||` are written with comparisons. */
struct clause {
  enum number_kind kind;
  enum program_operator operation; /* OPERATOR_COPY for a constant or an input */
  struct clause *left, *right;
  uint64_t bits;
  GArray *places; /* an input's struct input_place: each lies where the one before points */
  bool repeats;   /* a stub result or volatile */
};

struct assumption {
  const struct program *program;
  char *text;
  GPtrArray *clauses; /* owns them */
  struct clause *whole;
  const struct clause *repeated; /* or NULL */
  char *ranged_name;             /* or NULL */
  double low, high;
};

#endif
