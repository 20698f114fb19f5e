/* A program's scalars: where one lies, and how it is encoded. */
#ifndef MODEL_SCALARS_H
#define MODEL_SCALARS_H

#include "model/program.h"

enum root_kind {
  ROOT_PARAMETER, /* index: its position, from 0 */
  ROOT_GLOBAL,    /* index: the symbol of a global or file static */
  ROOT_OBJECT,    /* index: one of the test's objects */
  ROOT_REGISTER,  /* index: a fixed address, as in *(volatile uint32_t *)0x40001000 */
  ROOT_RESULT,    /* index: the symbol of a stubbed function */
  ROOT_OUTPUT,    /* index: the number of a stub, which writes where its `argument` points */
  ROOT_CALLBACK   /* index: a function type; the result of its VALUE_CALLBACK stub */
};

/* A scalar: a whole variable, or a member, bit-field or element at any depth. */
struct input_place {
  enum root_kind root;
  uint64_t index;
  uint32_t argument;   /* from 0 */
  uint32_t occurrence; /* which call of a stub or read of a volatile, from 0 in each test_call */
  uint64_t bit;        /* from the start of the root, as program_member.position counts */
  uint32_t type;
  bool is_bit_field; /* it has the type's precision, and not its size */
};

static inline bool is_scalar(const struct program_type *type) {
  return type->kind >= TYPE_KIND_INTEGER && type->kind <= TYPE_KIND_POINTER;
}

/* Whether a formula can hold every value of the type: not so for long double or __int128. */
bool is_modelled(const struct program_type *type);

/* The size in bytes, with 1 for a type that has none. */
uint64_t stride_of(const struct program_type *type);

/* Between a number and its encoding in 32 or 64 bits. */
double float_value(uint64_t bits, uint32_t width);
uint64_t float_bits(double value, uint32_t width);

#endif
