/* Preconditions and ranges: C expressions over a function's inputs as it is entered.

     mode == 2 && (flags & 0x10)      config->limits[1].high > low      p != NULL
     speed in 0..250                  gain in -1.5..1.5                 read_sensor() < 1024

   Names are parameters, globals, file statics and enumerators. `f()` is every result of an external
   function, and a volatile stands for every read of it. Integers are computed as signed 64-bit
   numbers, or unsigned beside an unsigned 64-bit input; anything beside a float as a double. */
#ifndef ASSIST_SYMBOLIC_ASSUMPTION_H
#define ASSIST_SYMBOLIC_ASSUMPTION_H

#include "assist/symbolic/test_case.h"

struct assumption;

#define ASSUMPTION_ERROR g_quark_from_static_string("structcov-assumption")
enum assumption_error {
  ASSUMPTION_MALFORMED,
  ASSUMPTION_UNKNOWN_NAME /* it may still suit another function or unit */
};

/* Parses `text` for one function of the program. Returns NULL with an error that names the cause.
 */
struct assumption *assumption_parse(const struct program *program, uint32_t function,
                                    const char *text, GError **error);
void assumption_free(struct assumption *assumption);

const char *assumption_text(const struct assumption *assumption);

/* Tells whether it holds at each call of the test. An input that the call does not set counts with
   its initial value. */
bool assumption_holds(const struct assumption *assumption, const struct test_case *test);

/* If it has the form `NAME in LOW..HIGH`, returns NAME as written and sets the bounds; else NULL.
 */
const char *assumption_range(const struct assumption *assumption, double *low, double *high);

#endif
