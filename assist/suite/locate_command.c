/* structcov locate: sorts the attempts by verdict, and prints the suspects. */
#include "assist/commands.h"

#include "assist/slice/dynamic.h"
#include "assist/suite/locate.h"
#include "model/printable.h"
#include "report/json_writer.h"
#include "report/options.h"
#include "report/output.h"
#include "report/text_table.h"

enum { LOCATE_VERSION = 1, DEFAULT_TOP = 20 };

static const struct usage usage = {
    .command = "locate",
    .operands = "[PATH...]",
    .loads_project = true,
    .summary = "Ranks lines by how likely they are to hold the fault that makes tests fail, from\n"
               "the sidecars, runs and traces under each PATH (default: .).",
    .example = "structcov locate build\n"
               "structcov locate --wrong=tests/brake.c:80:pressure --format=json build"};

/* A test that ended without a verdict crashed or was stopped. A run that never had one is no test.
 */
static bool sort_attempts(const struct project *project, struct locating *locating,
                          GError **error) {
  const GPtrArray *attempts = runs_attempts(project->runs);
  for (unsigned a = 0; a < attempts->len; a++) {
    struct attempt *attempt = attempts->pdata[a];
    if (attempt->standing == ATTEMPT_COUNTS && attempt->verdict == VERDICT_PASSED)
      g_ptr_array_add(locating->passed, attempt);
    else if (attempt->standing == ATTEMPT_FAILED &&
             (attempt->verdict == VERDICT_FAILED || attempt->verdict == VERDICT_INTERRUPTED))
      g_ptr_array_add(locating->failed, attempt);
  }
  return locating->failed->len > 0 ||
         fail(error, "no test of this build failed, so there is nothing to locate; give tests "
                     "verdicts with 'structcov run --test NAME' or --junit");
}

static unsigned slice_count(const struct locating *locating) {
  return locating->slices ? g_hash_table_size(locating->slices) : 0;
}

static void append_text(GString *output, const struct locating *locating, const GArray *suspects,
                        unsigned top) {
  static const char *const titles[] = {"rank",      "line",   "function", "because of",
                                       "suspicion", "failed", "passed",   "slices"};
  unsigned columns = G_N_ELEMENTS(titles) - (slice_count(locating) == 0);
  g_string_append_printf(output, "tests: %u failed (%u with a trace), %u passed\n",
                         locating->failed->len, slice_count(locating), locating->passed->len);
  g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
  for (unsigned c = 0; c < columns; c++)
    g_ptr_array_add(cells, g_strdup(titles[c]));
  unsigned left_off = 0;
  for (unsigned s = 0; s < suspects->len; s++) {
    const struct suspect *suspect = &g_array_index(suspects, struct suspect, s);
    left_off += suspect->failed > 0 && s >= top;
    if (suspect->failed == 0 || s >= top)
      continue;
    g_ptr_array_add(cells, g_strdup_printf("%u", suspect->rank));
    g_ptr_array_add(cells, g_strdup_printf("%s:%u", suspect->at.file->name, suspect->at.line));
    g_ptr_array_add(cells, printable(suspect->function));
    g_ptr_array_add(cells, printable(suspect->reason));
    g_ptr_array_add(cells, g_strdup_printf("%.3f", suspect->suspicion));
    g_ptr_array_add(cells, g_strdup_printf("%u", suspect->failed));
    g_ptr_array_add(cells, g_strdup_printf("%u", suspect->passed));
    if (slice_count(locating) > 0)
      g_ptr_array_add(cells, g_strdup_printf("%u", suspect->slices));
  }
  append_table(output, cells, columns, 4);
  if (left_off > 0)
    g_string_append_printf(output, "and %u more lines that a failed test ran; see --top\n",
                           left_off);
}

static void append_all_json(GString *output, const struct locating *locating,
                            const GArray *suspects) {
  g_string_append_printf(output,
                         "{\"format\": \"structcov-locate\", \"version\": %d, \"failed\": %u, "
                         "\"passed\": %u, \"traced\": %u,\n\"lines\": [",
                         LOCATE_VERSION, locating->failed->len, locating->passed->len,
                         slice_count(locating));
  for (unsigned s = 0; s < suspects->len; s++) {
    const struct suspect *suspect = &g_array_index(suspects, struct suspect, s);
    append_json(output, s == 0 ? "\n" : ",\n",
                json_pack("{sisssisososfsisisisi}", "rank", suspect->rank, "file",
                          suspect->at.file->name, "line", suspect->at.line, "function",
                          json_printable(suspect->function), "reason",
                          json_printable(suspect->reason), "suspicion", suspect->suspicion,
                          "failed", suspect->failed, "passed", suspect->passed, "slices",
                          suspect->slices, "statements", suspect->statements));
  }
  g_string_append(output, "]}\n");
}

static GHashTable *take_slices(const struct project *project, const GPtrArray *failed,
                               const char *wrong, GError **error) {
  g_autoptr(Point) point = wrong ? point_parse(project, wrong, error) : NULL;
  if (wrong && !point)
    return NULL;
  g_autoptr(GHashTable) slices = dynamic_outcome_slices(project, failed, point, error);
  if (!slices || !wrong)
    return g_steal_pointer(&slices);
  GHashTableIter each;
  g_hash_table_iter_init(&each, slices);
  for (void *slice; g_hash_table_iter_next(&each, NULL, &slice);)
    if (g_hash_table_size(((struct outcome_slice *)slice)->inside) == 0)
      g_hash_table_iter_remove(&each);
  if (g_hash_table_size(slices) > 0)
    return g_steal_pointer(&slices);
  fail(error,
       "no failed test has a trace that reaches %s; build with -fplugin-arg-structcov-trace=on",
       wrong);
  return NULL;
}

static bool is_word(const char *value, const char *word) {
  return value && g_ascii_strcasecmp(value, word) == 0;
}

int command_locate(int argc, char **argv) {
  g_autofree char *formula = NULL, *format = NULL, *wrong = NULL, *path = NULL;
  gboolean only_statements = false, ignores_traces = false;
  int top = DEFAULT_TOP;
  const GOptionEntry entries[] = {
      {"formula", 0, 0, G_OPTION_ARG_FILENAME, &formula, "ochiai (the default) or dstar", "NAME"},
      {"wrong", 0, 0, G_OPTION_ARG_FILENAME, &wrong,
       "Slice the failed tests' traces from this wrong value", "FILE:LINE[:VARIABLE]"},
      {"no-slices", 0, 0, G_OPTION_ARG_NONE, &ignores_traces, "Do not use traces", NULL},
      {"statements", 0, 0, G_OPTION_ARG_NONE, &only_statements, "Do not use vectors and pairs",
       NULL},
      {"top", 0, 0, G_OPTION_ARG_INT, &top, "Print this many lines of text (default: 20)", "N"},
      {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, "text (the default) or json", "NAME"},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "Write to this file", "FILE"},
      {0}};
  g_auto(GStrv) operands = options_parse(&usage, entries, argc, argv);
  if (!operands)
    return STATUS_BAD_INPUT;
  if (formula && !is_word(formula, "ochiai") && !is_word(formula, "dstar"))
    return usage_error(&usage, "--formula is ochiai or dstar, not '%s'", formula);
  if (format && !is_word(format, "text") && !is_word(format, "json"))
    return usage_error(&usage, "--format is text or json, not '%s'", format);
  if (top < 1)
    return usage_error(&usage, "--top is at least 1");
  if (wrong && ignores_traces)
    return usage_error(&usage, "give --wrong or --no-slices, not both");

  g_autoptr(GError) error = NULL;
  g_autoptr(Project) project = project_load(operands, &error);
  g_autoptr(GPtrArray) failed = g_ptr_array_new(), passed = g_ptr_array_new();
  struct locating locating = {is_word(formula, "dstar") ? FORMULA_DSTAR : FORMULA_OCHIAI,
                              only_statements, failed, passed, NULL};
  if (!project || !sort_attempts(project, &locating, &error))
    return print_error(error);
  g_autoptr(GHashTable) slices =
      ignores_traces ? NULL : take_slices(project, failed, wrong, &error);
  locating.slices = slices;
  g_autoptr(GArray) suspects = error ? NULL : locate_suspects(project, &locating, &error);
  if (!suspects)
    return print_error(error);
  g_autoptr(GString) output = g_string_new(NULL);
  if (is_word(format, "json"))
    append_all_json(output, &locating, suspects);
  else
    append_text(output, &locating, suspects, (unsigned)top);
  return output_write(path, output->str, output->len, &error) ? STATUS_SUCCESS : print_error(error);
}
