/* Preconditions and ranges: C expressions over a function's inputs as it is entered.

     mode == 2 && (flags & 0x10)      config->limits[1].high > low      p != NULL
     speed in 0..250                  gain in -1.5..1.5                 read_sensor() < 1024

   Names are parameters, globals, file statics and enumerators. `f()` is every result of an external
   function, and a volatile stands for every read of it. Integers are computed as signed 64-bit
   numbers, or unsigned beside an unsigned 64-bit input; anything beside a float as a double. */
#ifndef MODEL_ASSUMPTION_H
#define MODEL_ASSUMPTION_H

#include "model/scalars.h"

enum number_kind { NUMBER_SIGNED, NUMBER_UNSIGNED, NUMBER_DOUBLE, NUMBER_POINTER };

/* A constant, an input or an operation. `!`, `&&` and `||` are written with comparisons. */
struct clause {
  enum number_kind kind;
  enum program_operator operation; /* OPERATOR_COPY for a constant or an input */
  struct clause *left, *right;
  uint64_t bits;
  GArray *places; /* an input's struct input_place: each lies where the one before points */
  bool repeats;   /* a stub result or volatile */
};

struct assumption {
  const struct program *program;
  char *text;
  GPtrArray *clauses; /* owns them */
  struct clause *whole;
  const struct clause *repeated; /* or NULL */
};

#define ASSUMPTION_ERROR g_quark_from_static_string("structcov-assumption")
enum assumption_error {
  ASSUMPTION_MALFORMED,
  ASSUMPTION_UNKNOWN_NAME /* it may still suit another function or unit */
};

/* Cuts a line of a file down to its condition: no `#` or `//` comment, final semicolon or space. */
char *assumption_trim(char *line);

/* Parses `text` for one function of the program. Returns NULL with an error that names the cause.
 */
struct assumption *assumption_parse(const struct program *program, uint32_t function,
                                    const char *text, GError **error);
void assumption_free(struct assumption *assumption);

#endif
