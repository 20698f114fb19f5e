/* Writes a function's text and its operations side by side. */
#ifndef TESTSUITE_REFERENCE_FUNCTIONS_BUILDER_H
#define TESTSUITE_REFERENCE_FUNCTIONS_BUILDER_H

#include "testsuite/reference/functions/program.h"

struct builder {
  const GPtrArray *routines; /* those that it may call, itself among them */
  struct routine *routine;
  struct op *last;      /* what control falls from; NULL after a jump */
  struct op *predicate; /* the innermost condition or switch being written */
  unsigned readable;    /* a bit for each variable */
  unsigned locked;      /* a bit for each variable that an enclosing assignment writes */
};

G_GNUC_PRINTF(2, 3) void say(struct builder *builder, const char *format, ...);

/* Returns an operation that is in the function but not yet in its flow. */
struct op *op_new(struct builder *builder, struct op op);
struct op *label_new(struct builder *builder);
void add_successor(struct op *from, struct op *to);

/* These continue the flow. */
void place(struct builder *builder, struct op *op);
void emit(struct builder *builder, struct op op);
void emit_mark(struct builder *builder, enum mark mark);
void jump(struct builder *builder, struct op *target);

/* Each writes a random expression. No two operands with effects are unsequenced. */
void write_sum(struct builder *builder);
void write_value(struct builder *builder, unsigned depth);
void write_effect(struct builder *builder);

/* Writes the decision of an if, a loop or ?:. With `changes`, it tends to alter what it reads. */
void write_branch(struct builder *builder, struct op *if_true, struct op *if_false, unsigned depth,
                  bool changes);

#endif
