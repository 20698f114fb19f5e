/* structcov-assist, which structcov starts with its own command line. */
#include <libxml/parser.h>
#include <string.h>

#include "assist/commands.h"
#include "report/status.h"

int main(int argc, char **argv) {
  xmlInitParser(); /* libxml2 asks for this before any thread uses it */
  const char *command = argc > 1 ? argv[1] : "";
#define RUN_COMMAND(name, summary)                                                                 \
  if (strcmp(command, #name) == 0)                                                                 \
    return command_##name(argc - 1, argv + 1);
  ASSIST_COMMANDS(RUN_COMMAND)
  print_message("unknown command '%s'; see 'structcov --help'", command);
  return STATUS_BAD_INPUT;
}
