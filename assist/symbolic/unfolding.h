/* Turns a function into formulas that allow at least all of its executions. Each statement is run
   once, on the join of the paths to it. A loop starts with any value in all that it writes, so one
   pass stands for every iteration. */
#ifndef ASSIST_SYMBOLIC_UNFOLDING_H
#define ASSIST_SYMBOLIC_UNFOLDING_H

#include "assist/symbolic/history.h"
#include "assist/symbolic/subject.h"

struct state {
  formula guard; /* when control is here; NULL for never */
  history memory;
};

/* One result of an external function, or one read of a volatile. */
struct sample {
  struct input_place place;
  formula variable, guard;
};

struct unfolding {
  const struct program *program;
  struct formulas *pool;
  struct histories *histories;
  uint32_t function;
  formula doubt;
  /* For each statement of the function, counted from its first: */
  struct state *states;
  formula *heeded; /* NULL, or a variable that is false to let the branch there go either way */
  GArray *samples; /* struct sample, in the order of execution */
  struct unsupported obstacle;
  uint32_t frame_count, callee_statements;
};

struct unfolding *unfolding_new(struct inputs_table *inputs, uint32_t function);
void unfolding_free(struct unfolding *unfolding);

/* Goes on from the STATEMENT_EDGE `mark` in a state of one's own. Returns the state at `next`, a
   mark that is reached with no other in between. */
struct state unfold_step(struct unfolding *unfolding, uint32_t mark, struct state state,
                         uint32_t next);

/* effects.c: what statements do, in one activation. */
struct activation {
  struct unfolding *unfolding;
  uint32_t frame;
  struct state state;
};

formula value_in(struct activation *activation, uint32_t expression);
struct region region_in(struct activation *activation, uint32_t expression);
struct region region_of_symbol(const struct activation *activation, uint32_t symbol);

/* Stores the value of an expression of any type. */
void pass_in(struct activation *activation, struct region to, uint32_t expression);

void run_assignment(struct activation *activation, const struct program_statement *statement);

/* Runs a call without looking at the callee's code. */
void run_opaque_call(struct activation *activation, const struct program_statement *call);

/* Writes anything to all that the statement could write, whatever the values it reads. */
void forget_writes(struct activation *activation, const struct program_statement *statement);

formula condition_in(struct activation *activation, const struct program_statement *statement);

#endif
