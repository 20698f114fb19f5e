/* How a trace build describes a function: as steps, each of which moves one value.

     x = f(a[i]);     i, memory --> t     t --> argument     --> call f     result --> x

   The trace holds each step that ran, with the addresses and size of its memory. Variables that
   have no address are numbered registers. */
#ifndef MODEL_TRACE_STEPS_H
#define MODEL_TRACE_STEPS_H

#include <stdint.h>

/* In base64: the function's name, its number of parameters, the path and SHA-256 of each source,
   the names of registers and of what else the steps mention, the steps, and the registers read. */
#define TRACED_FUNCTION_TYPE "(sua(ayay)aayauau)"

enum step_origin {
  FROM_REGISTERS,
  FROM_MEMORY,    /* from_index: a name */
  FROM_PARAMETER, /* from_index: its position; past the last, every variable argument */
  FROM_RESULT
};

enum step_target {
  TO_NOTHING,
  TO_ENTRY,
  TO_REGISTER, /* to_index */
  TO_MEMORY,   /* to_index: a name */
  TO_FRESH,    /* memory that begins a new life, without a value */
  TO_ARGUMENT,
  TO_CALL, /* to_index: the callee's name, which is empty for a call through a pointer */
  TO_RETURN,
  TO_BRANCH /* to_index: the block where its ways join */
};

enum step_flag {
  STEP_IS_EFFECT = 1,    /* of the latest call, if its callee has no trace; it uses the arguments */
  STEP_MIXES = 2,        /* each byte written depends on every byte read */
  STEP_HIDES_MEMORY = 4, /* a call with a pointer for which no effect follows */
  STEP_IS_OUTPUT = 8     /* a call that does more than compute, if its callee has no trace */
};

struct trace_step {
  uint32_t from, from_index, to, to_index, flags;
  uint32_t source, line; /* line 0: it is not in the user's text */
  uint32_t block;
  uint32_t first_read, read_count;
  uint32_t first_bit, bit_count; /* of a bit-field, from its address; else 0 */
};

#endif
