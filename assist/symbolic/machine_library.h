/* What the machine's versions of library functions share. */
#ifndef ASSIST_SYMBOLIC_MACHINE_LIBRARY_H
#define ASSIST_SYMBOLIC_MACHINE_LIBRARY_H

#include "assist/symbolic/machine.h"

struct invocation {
  struct machine *m;
  const char *name;
  formula arguments[3];
  const struct object *callee;
};

struct library_function {
  const char *name;
  uint32_t count; /* of its arguments */
  formula (*run)(const struct invocation *call);
};

/* Those on bytes, strings and characters. It ends with a NULL name. */
extern const struct library_function text_functions[];

static inline struct spot bytes_in(const struct invocation *call, int position, uint64_t offset,
                                   uint64_t size) {
  formula start = without_null(call->m, call->arguments[position]);
  return spot_at(call->m, f_with(call->m->pool, F_OFFSET, start, offset), size);
}

static inline formula null_pointer(const struct machine *m) {
  return f_constant(m->pool, m->pointer_width, 0);
}

#endif
