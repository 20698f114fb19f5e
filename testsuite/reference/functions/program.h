/* A random C function, kept twice: as text for the compiler, and as operations on one accumulator
   for the reference. The compiled program's output shows that the two agree. */
#ifndef TESTSUITE_REFERENCE_FUNCTIONS_PROGRAM_H
#define TESTSUITE_REFERENCE_FUNCTIONS_PROGRAM_H

#include "testsuite/reference/common.h"

/* Two parameters, two globals and three locals, all unsigned. The first four have entry values. */
#define VARIABLE_NAMES "pqghabc"
enum { FIRST_GLOBAL = 2, FIRST_LOCAL = 4, VARIABLE_COUNT = 7 };

/* A switch takes its value modulo CASE_VALUES; successor 0 is its default. */
enum { CASE_VALUES = 5, MAX_SUCCESSORS = CASE_VALUES + 1 };

/* The criteria that are met by passing a point. */
enum mark { FUNCTION, STATEMENT, BRANCH, DECISION, CALL, EXIT, MARK_COUNT };

enum opcode {
  /* These are not code: they make no node. */
  OP_LABEL,
  OP_MARK, /* one obligation of `mark` */
  OP_LOAD, /* accumulator = constant */
  OP_ADD,  /* accumulator += constant */

  OP_CODE,      /* does nothing, but is code: the start of a statement or arm */
  OP_READ,      /* accumulator = accumulator * constant + variable */
  OP_WRITE,     /* variable = accumulator */
  OP_CALL,      /* accumulator = callee (accumulator, constant) */
  OP_MAY_LEAVE, /* accumulator = may_leave (accumulator) */
  OP_TEST,      /* a condition: accumulator % modulus < constant, or just the accumulator */
  OP_SWITCH,
  OP_RETURN
};

struct op {
  enum opcode opcode;
  enum mark mark;
  unsigned variable, constant, modulus;
  struct routine *callee;
  struct op *predicate; /* the OP_TEST or OP_SWITCH that a read is a p-use of */
  struct op *next[MAX_SUCCESSORS];
  unsigned next_count;
  unsigned successor_of_case[CASE_VALUES];
  unsigned index;
};

struct routine {
  unsigned index;
  bool is_void;
  GString *text;
  GPtrArray *ops;         /* the first is where it starts */
  GPtrArray *activations; /* each a trace: a GArray of struct event */
};

struct event {
  const struct op *op;
  unsigned successor;
};

/* Appends a random function of about `size` statements, which may call those before it. */
void add_random_routine(GPtrArray *routines, unsigned size);
void routine_free(void *routine);

/* Runs the function on its parameters and the globals, keeps the traces and appends what the
   driver will print. Keeps nothing and returns false if the run is long or reads an unset local. */
bool run_routine(struct routine *routine, const unsigned values[FIRST_LOCAL], GString *output);

#endif
