/* structcov qualify: runs the validation suite on the user's toolchain, and writes its report. */
#include "report/commands.h"

#include <stdio.h>
#include <stdlib.h>

#include "report/folders.h"
#include "report/options.h"
#include "report/output.h"
#include "report/parallel.h"
#include "report/progress.h"
#include "report/qualify/record.h"
#include "report/qualify/trial.h"
#include "report/temporary.h"

#define DEFAULT_TIMEOUT 60
#define DEFAULT_OUTPUT "structcov-validation"

static const struct usage usage = {
    .command = "qualify",
    .operands = "",
    .summary = "Runs the validation suite with your compiler, options and target, and writes\n"
               "validation.html and validation.json. Exits with 1 unless the validation passes.",
    .example = "structcov qualify --cc gcc --cflags '-O2 -DNDEBUG'"};

struct session {
  const struct suite *suite;
  const struct toolchain *toolchain;
  const char *scratch;
};

static bool try_numbered(unsigned index, void *data, GError **error) {
  const struct session *session = data;
  g_autofree char *folder = g_strdup_printf("%s/%u", session->scratch, index);
  if (!make_folder(folder, error))
    return false;
  try_case(session->suite->cases->pdata[index], session->suite, session->toolchain, folder);
  return true;
}

/* A runner may drive one board, so it gets one case at a time. */
static bool try_all(const struct suite *suite, const struct toolchain *toolchain, GError **error) {
  g_autoptr(Temporary) scratch = temporary_folder(error);
  if (!scratch)
    return false;
  struct session session = {suite, toolchain, scratch->path};
  bool is_ok = true;
  if (toolchain->runner_words) {
    g_autoptr(StepProgress) progress = step_begin("validating", suite->cases->len);
    for (unsigned c = 0; is_ok && c < suite->cases->len; c++) {
      is_ok = try_numbered(c, &session, error);
      step_advance(progress);
    }
  } else
    is_ok = parallel_step("validating", suite->cases->len, try_numbered, &session, error);
  return is_ok;
}

static bool write_reports(const json_t *record, const char *folder, GError **error) {
  g_autofree char *page_path = g_build_filename(folder, "validation.html", NULL);
  g_autofree char *json_path = g_build_filename(folder, "validation.json", NULL);
  g_autoptr(GString) page = g_string_new(NULL);
  record_append_html(page, record);
  g_autofree char *dump = json_dumps(record, JSON_INDENT(1));
  g_autoptr(GString) json = g_string_append_c(g_string_new(dump), '\n');
  g_autoptr(GString) summary = g_string_new(NULL);
  record_append_summary(summary, record);
  g_string_append_printf(summary, "Wrote %s and %s\n", page_path, json_path);
  return output_write(page_path, page->str, page->len, error) &&
         output_write(json_path, json->str, json->len, error) &&
         output_write(NULL, summary->str, summary->len, error);
}

static int qualify(struct toolchain *toolchain, const char *suite_folder, const char *output) {
  g_autoptr(GError) error = NULL;
  if (!toolchain_complete(toolchain, &error))
    return print_error(error);
  g_autofree char *own =
      toolchain_own_file(toolchain, "validation", "../share/structcov/testsuite");
  g_autoptr(Suite) suite = suite_load(suite_folder ? suite_folder : own, &error);
  if (!suite || !make_folder(output, &error) || !try_all(suite, toolchain, &error))
    return print_error(error);
  json_t *record = record_new(suite, toolchain, &error);
  if (!record)
    return print_error(error);
  int status = record_has_failed(record) ? STATUS_GATE_NOT_MET : STATUS_SUCCESS;
  if (!write_reports(record, output, &error))
    status = print_error(error);
  json_decref(record);
  return status;
}

#define TEXT_OPTION(name, letter, variable, help, value)                                           \
  {name, letter, 0, G_OPTION_ARG_FILENAME, (void *)&(variable), help, value}

int command_qualify(int argc, char **argv) {
  g_auto(Toolchain) toolchain = {.timeout = DEFAULT_TIMEOUT};
  g_autofree char *suite = NULL, *output = NULL;
  const GOptionEntry entries[] = {
      TEXT_OPTION("cc", 0, toolchain.cc, "The compiler (default: gcc)", "COMPILER"),
      TEXT_OPTION("cflags", 0, toolchain.cflags, "Its options, and the plugin's", "OPTIONS"),
      TEXT_OPTION("ldflags", 0, toolchain.ldflags, "More options and files for linking", "OPTIONS"),
      TEXT_OPTION("plugin", 0, toolchain.plugin, "The plugin (default: the compiler's)", "FILE"),
      TEXT_OPTION("runner", 0, toolchain.runner, "Runs a program, given as {} or at the end",
                  "COMMAND"),
      TEXT_OPTION("write-byte", 0, toolchain.write_byte, "The firmware's output function", "NAME"),
      {"timeout", 0, 0, G_OPTION_ARG_INT, &toolchain.timeout, "For each command (default: 60)",
       "SECONDS"},
      TEXT_OPTION("suite", 0, suite, "Run this suite instead of the installed one", "FOLDER"),
      TEXT_OPTION("output", 'o', output, "Write here (default: " DEFAULT_OUTPUT ")", "FOLDER"),
      {0}};
  g_auto(GStrv) operands = options_parse(&usage, entries, argc, argv);
  if (!operands)
    return STATUS_BAD_INPUT;
  if (operands[0])
    return usage_error(&usage, "qualify takes no operand, such as '%s'", operands[0]);
  return qualify(&toolchain, suite, output ? output : DEFAULT_OUTPUT);
}
