/* The structcov command: hands the command line to one of its commands. */
#include <libxml/parser.h>
#include <string.h>

#include "report/assist_commands.h"
#include "report/commands.h"
#include "report/evidence/evidence.h"
#include "report/output.h"
#include "report/runs/runs.h"

static const struct {
  const char *name;
  int (*run)(int argc, char **argv);
  const char *summary;
} commands[] = {
    {"run", command_run, "Run a test, and record its name and verdict"},
    {"report", command_report, "Report the coverage"},
    {"explain", command_explain, "Tell what the tests miss in a file, line or function"},
    {"check", command_check, "Fail unless the coverage meets thresholds"},
    {"justify", command_justify, "Record why an obligation stays untested"},
    {"verify", command_verify, "Check that the inputs of some evidence are unchanged"},
    {"import", command_import, "Take runs from a firmware's log or a debugger's dump"},
    {"merge", command_merge, "Combine run files into one"},
    {"crosscheck", command_crosscheck, "Compare the coverage with gcov's"},
    {"qualify", command_qualify, "Validate the tool with your compiler, options and target"},
#define ASSIST_ROW(name, summary) {#name, command_assist, summary},
    ASSIST_COMMANDS(ASSIST_ROW)};

static int print(const char *text) {
  g_autoptr(GError) error = NULL;
  return output_write(NULL, text, strlen(text), &error) ? STATUS_SUCCESS : print_error(error);
}

static int print_help(void) {
  g_autoptr(GString) help =
      g_string_new("Usage:\n  structcov COMMAND [OPTION...]\n  structcov --version\n\n"
                   "Structural coverage of C: MC/DC, all-DU-paths and the criteria below them.\n\n"
                   "Commands (each takes --help):\n");
  for (size_t c = 0; c < G_N_ELEMENTS(commands); c++)
    g_string_append_printf(help, "  %-12s%s\n", commands[c].name, commands[c].summary);
  g_string_append(help, "\nExit status: 0 success, 1 a gate was not met, 2 bad input or usage.\n\n"
                        "Example:\n"
                        "  gcc -fplugin=structcov brake.c brake_test.c -o brake_test\n"
                        "  structcov run --test coasting -- ./brake_test coasting\n"
                        "  structcov report\n"
                        "  structcov check --min mcdc=100\n");
  return print(help->str);
}

int main(int argc, char **argv) {
  if (argc < 2) {
    print_message("a command is needed; see 'structcov --help'");
    return STATUS_BAD_INPUT;
  }
  if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0)
    return print_help();
  if (strcmp(argv[1], "--version") == 0)
    return print("structcov " STRUCTCOV_VERSION "\n");

  xmlInitParser(); /* libxml2 asks for this before any thread uses it */
  for (size_t c = 0; c < G_N_ELEMENTS(commands); c++)
    if (strcmp(argv[1], commands[c].name) == 0)
      return commands[c].run(argc - 1, argv + 1);
  print_message("unknown command '%s'; see 'structcov --help'", argv[1]);
  return STATUS_BAD_INPUT;
}
