/* What the grammar in assumption.c and the names in assumption_names.c share. */
#ifndef MODEL_ASSUMPTION_PARSER_H
#define MODEL_ASSUMPTION_PARSER_H

#include "model/assumption.h"

/* After an error it goes on with zeros, and reads no more. */
struct parser {
  struct assumption *assumption;
  const struct program *program;
  uint32_t function;
  const char *at;
  unsigned depth;
  GError *error;
};

/* Keeps the first error, and ends the text. */
G_GNUC_PRINTF(3, 4)
void parser_reject(struct parser *parser, enum assumption_error code, const char *format, ...);

/* Returns a new clause, which the assumption owns. */
struct clause *parser_constant(struct parser *parser, enum number_kind kind, uint64_t bits);

/* Returns the parameter, global or external function's result of that name, or NULL. */
struct clause *find_input(struct parser *parser, const char *name);

/* Returns the value of an enumerator, NULL, false or true. Rejects any other name. */
struct clause *find_constant(struct parser *parser, const char *name);

/* Moves an input to its member, even within an anonymous one. Returns whether there is one. */
bool enter_member(struct parser *parser, struct clause *input, const char *name);

/* Moves an input to an element of the array that it is or points to. */
void enter_element(struct parser *parser, struct clause *input, uint64_t index);

/* Ends the way to an input, which is now used as a number. Returns the same clause. */
struct clause *as_value(struct parser *parser, struct clause *clause);

#endif
