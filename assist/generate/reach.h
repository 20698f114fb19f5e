/* What a function can reach in its unit: the inputs that may matter, and values worth trying. */
#ifndef ASSIST_GENERATE_REACH_H
#define ASSIST_GENERATE_REACH_H

#include "assist/symbolic/subject.h"
#include "assist/symbolic/test_case.h"

/* Somewhere that inputs lie. `place` names the root, and has the type of all of it. */
struct input_root {
  struct input_place place;
  unsigned depth; /* of the nearest function that uses it: 0 is the function itself */
  struct place at;
};

struct reach {
  GArray *roots;        /* struct input_root, nearest first; no parameter or object */
  GArray *written;      /* uint32_t: the globals that may be assigned */
  GArray *integers;     /* int64_t */
  GArray *floats;       /* double */
  GPtrArray *strings;   /* const char * */
  GArray *pointees;     /* uint32_t: structs that a void pointer may stand for */
  uint8_t *member_rank; /* by member: 0 if unused, else 1 + the depth of its nearest use */
  uint32_t byte;        /* a type of one byte, to fill what a void pointer points to; or NONE */
  bool has_static_locals;
  bool frees;                      /* so its objects have to be on the heap */
  struct unsupported low_register; /* an address where the host can map nothing */
};

struct reach *reach_new(const struct program *program, uint32_t function);
void reach_free(struct reach *reach);

/* All externals are stubs, but for those of the C library that only compute or allocate. */
bool is_stubbed(const struct program *program, const struct program_symbol *symbol);

/* Whether it is the C library's malloc, calloc or realloc, which a test can make fail. */
bool is_allocator(const struct program *program, const struct program_symbol *symbol);

/* Whether the tests have to define this variable. */
bool is_missing_global(const struct program *program, const struct program_symbol *symbol);

/* Whether the type, or that of its elements, is const. */
bool is_constant_type(const struct program *program, uint32_t type);

#endif
