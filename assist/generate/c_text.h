/* Types and values of a program, written as C. */
#ifndef ASSIST_GENERATE_C_TEXT_H
#define ASSIST_GENERATE_C_TEXT_H

#include "assist/symbolic/layout.h"
#include "assist/symbolic/test_case.h"

/* The size that tests give an external array whose own is not known. */
#define UNSIZED_ARRAY_BYTES 4096

/* Returns a type specifier that can be assigned and passed like the type, or NULL if it has none.
   Every pointer is `void *`. Free it with g_free. */
char *spell_type(const struct program *program, uint32_t type);

/* Whether a test can give the type a value: it is an integer, pointer, float or double. */
bool is_settable_type(const struct program_type *type);

uint64_t object_size(const struct program *program, struct test_object object);

/* Cuts bits to an integer type's precision, and extends them as it says. */
uint64_t fit_integer(const struct program_type *type, uint64_t bits);
double float_of_bits(const struct program_type *type, uint64_t bits);

/* Appends a constant: an enumerator or number, or 0 for a null pointer. */
void append_constant(GString *text, const struct program *program, uint32_t type, uint64_t bits);

/* Appends the start of a call, with its parenthesis, that no macro or built-in can replace. */
void append_callee(GString *text, const struct program *program, uint32_t function);

#endif
