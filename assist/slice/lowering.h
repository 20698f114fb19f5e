/* What the files that turn exports into code share. */
#ifndef ASSIST_SLICE_LOWERING_H
#define ASSIST_SLICE_LOWERING_H

#include "assist/slice/code.h"

struct lowering {
  struct code *code;
  const struct exported_unit *unit;
  const struct program *program;
  uint32_t *objects; /* by symbol */
  uint32_t routine;
  struct span at;
};

uint32_t add_object(struct code *code, struct object object);

/* Returns a new object in the current routine's frame. */
uint32_t add_temporary(struct lowering *lowering);

/* Begins an action, to which the accesses that follow belong. The pointer lasts until the next. */
struct action *add_action(struct lowering *lowering, enum action_kind kind);

void add_constraint(struct code *code, enum constraint_kind kind, uint32_t to, uint32_t from,
                    int64_t offset);

/* These access the whole of an object, and of all that it points to. */
void access_object(struct lowering *lowering, uint32_t object, enum access_mode mode);
void access_pointees(struct lowering *lowering, uint32_t pointer, enum access_mode mode);

/* Reads an expression, and lets `to` point where its value may. */
void read_into(struct lowering *lowering, uint32_t to, uint32_t expression);

/* Reads an expression, and returns an object that points where its value may. */
uint32_t read_value(struct lowering *lowering, uint32_t expression);

/* Writes what `value` points to into an lvalue, if the expression is one. */
void write_value(struct lowering *lowering, uint32_t expression, uint32_t value,
                 enum access_mode mode);

int64_t bits_of_type(const struct program *program, uint32_t type);

/* Gives `value` to the outside, which may then read and write all that it can reach. */
void lower_escape(struct lowering *lowering, uint32_t value);

/* Makes each alias stand for its target, once all `count` units are declared. */
void link_aliases(struct lowering *lowerings, unsigned count);

void lower_call(struct lowering *lowering, const struct program_statement *statement);
void lower_other(struct lowering *lowering, const struct program_statement *statement);

#endif
