/* The functions that a trace describes. */
#ifndef ASSIST_SLICE_DYNAMIC_CODE_H
#define ASSIST_SLICE_DYNAMIC_CODE_H

#include "assist/slice/dynamic_log.h"
#include "model/trace_steps.h"
#include "report/line_set.h"

struct traced_function {
  GVariant *storage;
  const char *name;
  uint32_t parameter_count;
  const char **names;
  const struct trace_step *steps;
  const uint32_t *reads;
  size_t name_count, step_count, read_count;
  struct source_line *lines; /* for each step; without a file if it is in none of the project's */
};

/* Returns NULL if the description is damaged. Sets *is_stale if a source has changed since. */
struct traced_function *traced_function_read(const struct logs *logs, const char *description,
                                             bool *is_stale);
void traced_function_free(void *function);

#endif
