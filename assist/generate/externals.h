/* The C that takes the place of other units. */
#ifndef ASSIST_GENERATE_EXTERNALS_H
#define ASSIST_GENERATE_EXTERNALS_H

#include "model/program.h"

/* These take the number of a stub. */
void append_stub_name(GString *text, const struct program *program, uint32_t number);
void append_stub(GString *text, const struct program *program, uint32_t number);

/* Appends a stub for each external function, and a definition of each external variable.
   Allocation can fail only on the host. */
void append_externals(GString *text, const struct program *program, bool is_host);

#endif
