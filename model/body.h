/* A function's obligations while they are being collected: the parser lists what is written, and
   the walk over the compiled code adds what only the compiler knows. */
#ifndef MODEL_BODY_H
#define MODEL_BODY_H

#include "model/unit.h"

/* The first fact of something that is an obligation only if it turns up in the compiled code,
   such as a decision in an arm of _Generic. */
#define FACT_ABSENT (UINT32_MAX - 2)

struct body {
  struct function function; /* its arrays are filled by body_finish */
  GArray *statements, *calls, *exits, *decisions, *switches;
  GHashTable *written_names; /* every name in the user's own text */
};

#define BODY_ITEM(array, type, index) (&g_array_index(array, struct type, index))

struct body *body_new(const char *name, struct place at);

/* Moves the lists into the function, without what stayed absent, frees the body and returns the
   function. */
struct function body_finish(struct body *body);

/* Returns the index of the default among the cases, or NONE. */
uint32_t default_case(const struct case_label *cases, uint32_t count);

/* Makes obligations unmeasured: those on the flow graph, or all. */
void function_leave_graph_unmeasured(struct function *function, const char *reason);
void function_leave_unmeasured(struct function *function, const char *reason);

/* Frees the array and returns its elements and their number. */
void *take_elements(GArray *array, uint32_t *count);

#endif
