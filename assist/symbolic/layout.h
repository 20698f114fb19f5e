/* Questions about a program's types, initialisers and statements. */
#ifndef ASSIST_SYMBOLIC_LAYOUT_H
#define ASSIST_SYMBOLIC_LAYOUT_H

#include "assist/symbolic/test_case.h"

static inline const struct program_type *type_of(const struct program *program,
                                                 uint32_t expression) {
  return &program->types[program->expressions[expression].type];
}

static inline uint32_t operand_of(const struct program *program,
                                  const struct program_statement *statement, uint32_t position) {
  return program->operands[statement->operands.first + position];
}

static inline bool is_static(const struct program_symbol *symbol) {
  return symbol->kind >= SYMBOL_STATIC_LOCAL;
}

/* The bits of the formula for a value of the type, and of a place in memory that holds one. */
uint32_t value_width(const struct program_type *type);
uint32_t stored_width(const struct program_type *type, bool is_bit_field);
uint32_t place_width(const struct program *program, const struct input_place *place);

/* Returns a named integer type of one byte, or NONE. */
uint32_t byte_type(const struct program *program);

/* Returns, by type, whether it is a struct that some parameter points to. Such a struct is not
   local to a function, so a test can name it. */
bool *find_parameter_targets(const struct program *program);

bool is_bit_field(const struct program *program, uint32_t expression);
bool is_volatile(const struct program *program, uint32_t expression);

/* Whether the symbol, or each element of it, is const and not volatile. */
bool is_read_only(const struct program *program, const struct program_symbol *symbol);

/* Finds the scalar that holds place->bit in an array of `type`, and sets the place's bit and type
   to it. Returns false in padding. */
bool find_scalar(const struct program *program, uint32_t type, struct input_place *place);

/* Reads up to 64 bits of an initialiser, or of zeros if it is NONE. Returns false if they are not a
   plain number; `other` is then the expression that fills exactly those bits, or NONE. */
bool initial_bits(const struct program *program, uint32_t initial, uint64_t bit, uint32_t width,
                  uint64_t *bits, uint32_t *other);

/* Returns the symbol that an expression is, or is a part of; NONE behind a pointer. */
uint32_t symbol_around(const struct program *program, uint32_t expression);

/* Returns the edge that control takes if it goes straight on from a statement, or NONE. */
uint32_t edge_ahead(const struct program *program, uint32_t statement);

/* Returns the symbol that a call names, or NONE for a call through a pointer. */
uint32_t callee_of(const struct program *program, const struct program_statement *call);

/* Returns a function's name without "__builtin_". */
const char *plain_name(const struct program *program, uint32_t symbol);

#endif
