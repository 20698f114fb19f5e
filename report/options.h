/* The command line of one structcov command. */
#ifndef REPORT_OPTIONS_H
#define REPORT_OPTIONS_H

#include "report/status.h"

struct usage {
  const char *command;  /* "report" */
  const char *operands; /* "[PATH...]" */
  const char *summary;
  const char *example;   /* whole command lines, one to a line */
  bool loads_project;    /* it also takes project_options */
  bool stops_at_operand; /* what follows the first operand is never an option */
};

/* Parses argv, whose first word is the command's name, into `entries`. Returns the operands as a
   NULL-terminated list to free with g_strfreev, or NULL after printing a usage error.
   --help prints the help and exits. Use G_OPTION_ARG_FILENAME for text: it takes any bytes. */
GStrv options_parse(const struct usage *usage, const GOptionEntry *entries, int argc, char **argv);

/* Prints the message and a pointer to --help, and returns STATUS_BAD_INPUT. */
int usage_error(const struct usage *usage, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
