/* The trace build: a pass that makes each function log its steps. */
#ifndef PLUGIN_TRACE_H
#define PLUGIN_TRACE_H

#include "plugin/gcc.h"

/* Takes the value of the argument `trace`. Reports a bad one and returns false. */
bool choose_trace(const char *value);
void register_trace_pass(const char *plugin_name);

/* What is declared between these two calls is instrumentation, and is not traced. The second also
   gives the unit the tracer, if it needs it. */
void begin_instrumentation();
void end_instrumentation();

bool is_instrumentation(gimple *statement);

/* Returns a call of one of the tracer's functions, whose operands are all as wide as a pointer. */
tree call_tracer(const char *name, bool has_result, std::vector<tree> arguments);

#endif
