/* Guards and assigned values: whole numbers, counters, In('state') and C's operators on them. */
#ifndef ASSIST_SCENARIO_EXPRESSION_H
#define ASSIST_SCENARIO_EXPRESSION_H

#include <stdint.h>

#include "report/status.h"

struct expression;

/* Returns the index of a counter, or of a state, or -1 if there is none of that name. */
typedef int name_finder(const char *name, bool is_state, void *data);

/* Returns NULL, with an error that quotes the place, for anything outside this language. */
struct expression *expression_parse(const char *text, name_finder *find, void *data,
                                    GError **error);
void expression_free(struct expression *expression);

/* Sets the flag of each counter that it reads. Returns whether one was not set before. */
bool expression_mark_counters(const struct expression *expression, bool *flags);

/* `active` holds the unsigned indices of states. Returns false if a value does not fit in 32 bits
   or a remainder is taken by zero. */
bool expression_evaluate(const struct expression *expression, const int32_t *counters,
                         const GArray *active, int32_t *value);

#endif
