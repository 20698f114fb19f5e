/* The commands of structcov-assist. Each takes its own name as argv[0], and returns the status. */
#ifndef ASSIST_COMMANDS_H
#define ASSIST_COMMANDS_H

#include "report/assist_commands.h"

#define DECLARE_COMMAND(name, summary) int command_##name(int argc, char **argv);
ASSIST_COMMANDS(DECLARE_COMMAND)
#undef DECLARE_COMMAND

#endif
