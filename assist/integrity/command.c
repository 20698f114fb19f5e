/* structcov integrity: reports what the checks of an integrity build found. */
#include "assist/commands.h"

#include <string.h>

#include "assist/slice/dynamic_log.h"
#include "model/integrity.h"
#include "model/printable.h"
#include "report/options.h"
#include "report/output.h"

static const struct usage usage = {
    .command = "integrity",
    .operands = "RULES [PATH...]",
    .loads_project = true,
    .summary =
        "Lists the lines and tests that broke a rule about variables, from the runs under each\n"
        "PATH (default: .) of a build with -fplugin-arg-structcov-integrity=RULES. Exits\n"
        "with 1 if a rule was broken or never checked.",
    .example = "structcov integrity brake.rules build"};

struct violation {
  char *file;
  uint32_t line;
  char *rule, *test;
};

struct findings {
  GHashTable *is_broken; /* by the text of each rule that was checked */
  GTree *violations;     /* a set */
};

static int compare_violations(const void *a, const void *b, [[maybe_unused]] void *data) {
  const struct violation *x = a, *y = b;
  int order = strcmp(x->file, y->file);
  order = order ? order : (x->line > y->line) - (x->line < y->line);
  order = order ? order : strcmp(x->rule, y->rule);
  return order ? order : strcmp(x->test, y->test);
}

static void free_violation(void *data) {
  struct violation *violation = data;
  g_free(violation->file);
  g_free(violation->rule);
  g_free(violation->test);
  g_free(violation);
}

static void add_check(struct findings *findings, struct log_reader *log, GHashTable *rules) {
  g_auto(GStrv) parts = g_strsplit(log->text, "\n", 4);
  log->is_damaged = g_strv_length(parts) < 4;
  if (log->is_damaged || !g_hash_table_contains(rules, parts[0]))
    return;
  bool is_stale = false, is_broken = log->record.kind == RECORD_BROKEN;
  const struct source_file *file = logs_source(log->logs, parts[3], parts[2], &is_stale);
  if (is_stale)
    return;
  if (is_broken || !g_hash_table_contains(findings->is_broken, parts[0]))
    g_hash_table_insert(findings->is_broken, g_strdup(parts[0]), GINT_TO_POINTER(is_broken));
  if (!is_broken)
    return;
  struct violation violation = {file ? g_strdup(file->name) : shown_name(parts[3]),
                                (uint32_t)g_ascii_strtoull(parts[1], NULL, 10), printable(parts[0]),
                                printable(log->attempt->test)};
  g_tree_insert(findings->violations, g_memdup2(&violation, sizeof violation), NULL);
}

static bool read_logs(struct findings *findings, const struct project *project, const GArray *rules,
                      GError **error) {
  g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned r = 0; r < rules->len; r++)
    g_hash_table_add(texts, g_array_index(rules, struct integrity_rule, r).text);
  g_autoptr(Logs) logs = logs_find(project, CHECKS_SUFFIX);
  for (unsigned p = 0; p < logs->paths->len; p++) {
    g_autoptr(LogReader) log = log_reader_new(logs, logs->paths->pdata[p], error);
    if (!log)
      return false;
    bool is_current = false;
    while (log_next(log)) {
      is_current |= log->attempt != NULL;
      if (log->record.kind >= RECORD_HELD && log->attempt)
        add_check(findings, log, texts);
    }
    g_autofree char *shortfall = log_shortfall(log);
    if (!log_check(log, error))
      return false;
    if (shortfall && is_current)
      return fail(error, "%s %s, so it may lack violations; run the test again", log->path,
                  shortfall);
  }
  return true;
}

static int append_violation(void *key, [[maybe_unused]] void *value, void *output) {
  const struct violation *violation = key;
  g_string_append_printf(output, "%s:%u: `%s` is broken in ", violation->file, violation->line,
                         violation->rule);
  if (*violation->test)
    g_string_append_printf(output, "test \"%s\"\n", violation->test);
  else
    g_string_append(output, "a run without a name\n");
  return false;
}

/* Returns whether every rule held. */
static bool append_rules(GString *output, const struct findings *findings, const GArray *rules,
                         const char *path) {
  g_autofree char *name = printable(path);
  unsigned broken = 0, unchecked = 0;
  for (unsigned r = 0; r < rules->len; r++) {
    const struct integrity_rule *rule = &g_array_index(rules, struct integrity_rule, r);
    broken += g_hash_table_lookup(findings->is_broken, rule->text) != NULL;
    if (g_hash_table_contains(findings->is_broken, rule->text))
      continue;
    g_autofree char *text = printable(rule->text);
    g_string_append_printf(output, "%s:%u: `%s` was never checked\n", name, rule->line, text);
    unchecked++;
  }
  if (unchecked > 0)
    g_string_append(output, "A rule is checked if it was there at the build, its names are right, "
                            "and a test defines one of them.\n");
  g_string_append_printf(output, "rules: %u held, %u broken, %u never checked\n",
                         rules->len - broken - unchecked, broken, unchecked);
  return broken + unchecked == 0;
}

int command_integrity(int argc, char **argv) {
  g_auto(GStrv) operands = options_parse(&usage, (const GOptionEntry[]){{0}}, argc, argv);
  if (!operands)
    return STATUS_BAD_INPUT;
  if (!operands[0])
    return usage_error(&usage, "integrity needs the file of RULES");
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) rules = integrity_rules_read(operands[0], &error);
  g_autoptr(Project) project = rules ? project_load(operands + 1, &error) : NULL;
  g_autoptr(GHashTable) is_broken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GTree) violations = g_tree_new_full(compare_violations, NULL, free_violation, NULL);
  struct findings findings = {is_broken, violations};
  if (!project || !read_logs(&findings, project, rules, &error))
    return print_error(error);
  g_autoptr(GString) output = g_string_new(NULL);
  g_tree_foreach(violations, append_violation, output);
  bool all_held = append_rules(output, &findings, rules, operands[0]);
  if (!output_write(NULL, output->str, output->len, &error))
    return print_error(error);
  return all_held ? STATUS_SUCCESS : STATUS_GATE_NOT_MET;
}
