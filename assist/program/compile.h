/* Compiles a unit again as its sidecar says that it was compiled, and never through a shell. */
#ifndef ASSIST_PROGRAM_COMPILE_H
#define ASSIST_PROGRAM_COMPILE_H

#include "model/program.h"
#include "report/units.h"

/* Returns the compiler, the unit's options, and the plugin with the unit's arguments, as a
   GPtrArray of strings to which the caller adds the rest. Run it in compile_directory. */
GPtrArray *compile_command(const struct origin *origin);
char *compile_directory(const struct origin *origin);

/* Runs a command to its end. If it fails, the error holds what it printed on stderr. */
bool run_command(GPtrArray *command, const char *directory, GError **error);

/* Has the plugin write the unit's export to `path`, which is absolute. */
bool export_unit(const struct origin *origin, const char *path, GError **error);

/* Returns the unit's export, to free with program_free. */
struct program *program_of_unit(const struct origin *origin, GError **error);

/* Returns the index of the program's function that is this function of the sidecar, or NONE. */
uint32_t program_find_function(const struct program *program, const struct function *function);

#endif
