/* structcov crosscheck: compares with gcov, and tells disagreements from known differences. */
#include "report/commands.h"

#include "report/caveats.h"
#include "report/crosscheck/findings.h"
#include "report/options.h"
#include "report/output.h"

static const struct usage usage = {
    .command = "crosscheck",
    .operands = "[PATH...]",
    .loads_project = true,
    .summary = "Compares functions, lines and, with GCC 14 or later, masking MC/DC with gcov's,\n"
               "on a build that has --coverage too. Exits with 1 if the two disagree.",
    .example = "gcc -O0 -fplugin=structcov --coverage -fcondition-coverage brake*.c -o tests\n"
               "./tests skidding && structcov crosscheck"};

static const struct {
  const char *name, *meaning;
} classes[CLASS_COUNT] = {
    [CLASS_DISAGREEMENT] = {"disagreement", NULL},
    [CLASS_NO_COVERAGE_BUILD] = {"no-coverage-build", "gcov has nothing of the file"},
    [CLASS_UNMEASURED] = {"unmeasured", "structcov does not measure it"},
    [CLASS_NO_CODE] = {"no-code", "GCC made no code for it, so gcov does not list it"},
    [CLASS_NO_DECISION] = {"no-decision", "gcov lists no decision of that size there"},
    [CLASS_OTHER_RUNS] = {"other-runs", "gcov counts failed tests, and loses unfinished runs"},
    [CLASS_DEAD_CODE] = {"dead-code",
                         "GCC deleted a statement that cannot run from a line that did"},
    [CLASS_STRAIGHT_RUN] = {"straight-run",
                            "gcov counts 0 for the first line of a node, yet counts the next"},
    [CLASS_SHARED_RETURN] = {"shared-return",
                             "GCC merged several returns, and gcov counts them on one line"},
    [CLASS_MASKED_CREDIT] = {"masked-credit", "gcov credits a value that occurred, but was masked"},
};

static bool is_uncompared(enum finding_class class) {
  return class >= CLASS_NO_COVERAGE_BUILD && class < CLASS_OTHER_RUNS;
}

static struct finding *finding_at(const GArray *findings, unsigned index) {
  return &g_array_index(findings, struct finding, index);
}

/* gcov sees the runs that finished, whatever their verdict. A disagreement that goes away on those
   runs is one about runs. */
static bool explain_by_runs(GArray *findings, const struct project *project,
                            const struct gcov_counts *gcov, GError **error) {
  const GPtrArray *attempts = runs_attempts(project->runs);
  g_autoptr(GPtrArray) finished = g_ptr_array_new();
  bool differs = false;
  for (unsigned a = 0; a < attempts->len; a++) {
    struct attempt *attempt = attempts->pdata[a];
    bool is_seen = attempt->finished && attempt->standing != ATTEMPT_STALE &&
                   attempt->standing != ATTEMPT_UNRELATED;
    if (is_seen)
      g_ptr_array_add(finished, attempt);
    differs |= is_seen != (attempt->standing == ATTEMPT_COUNTS);
  }
  if (!differs)
    return true;
  struct hits *hits = hits_new(project->units);
  bool is_ok = hits_add_attempts(hits, project->runs, finished, error);
  g_autoptr(GArray) others = findings_of(project, hits, gcov);
  for (unsigned f = 0; f < findings->len; f++)
    if (finding_at(findings, f)->class == CLASS_DISAGREEMENT &&
        finding_at(others, f)->class != CLASS_DISAGREEMENT)
      finding_at(findings, f)->class = CLASS_OTHER_RUNS;
  hits_free(hits);
  return is_ok;
}

struct summary {
  unsigned of[SUBJECT_COUNT][CLASS_COUNT], all[CLASS_COUNT];
};

static struct summary append_findings(GString *text, const GArray *findings, bool lists_all) {
  static const char *const subjects[] = {"function", "line", "decision"};
  struct summary summary = {0};
  for (unsigned f = 0; f < findings->len; f++) {
    const struct finding *finding = finding_at(findings, f);
    enum finding_class class = finding->class;
    summary.of[finding->subject][class]++;
    summary.all[class]++;
    if (class == CLASS_DISAGREEMENT || (lists_all && class != CLASS_AGREEMENT))
      g_string_append_printf(text, "%s:%u: %s: %s\n", finding->file->name, finding->line,
                             classes[class].name,
                             is_uncompared(class) ? subjects[finding->subject] : finding->text);
  }
  return summary;
}

static void append_summary(GString *text, const struct summary *summary,
                           const struct gcov_counts *gcov) {
  static const char *const subjects[] = {"functions", "lines", "decisions"};
  g_string_append_printf(text, "Compared with %s\n%-10s%10s%10s%10s%14s\n", gcov_description(gcov),
                         "", "agree", "disagree", "explained", "not compared");
  for (enum subject s = 0; s < SUBJECT_COUNT; s++) {
    unsigned others[2] = {0, 0};
    for (enum finding_class c = CLASS_NO_COVERAGE_BUILD; c < CLASS_COUNT; c++)
      others[is_uncompared(c)] += summary->of[s][c];
    if (s == SUBJECT_DECISION && !gcov_has_decisions(gcov))
      g_string_append(text, "decisions are not compared: that needs GCC 14 or later and "
                            "-fcondition-coverage\n");
    else
      g_string_append_printf(text, "%-10s%10u%10u%10u%14u\n", subjects[s],
                             summary->of[s][CLASS_AGREEMENT], summary->of[s][CLASS_DISAGREEMENT],
                             others[0], others[1]);
  }
  for (enum finding_class c = CLASS_NO_COVERAGE_BUILD; c < CLASS_COUNT; c++)
    if (summary->all[c] > 0)
      g_string_append_printf(text, "%s, %u %s: %s\n",
                             is_uncompared(c) ? "Not compared" : "Explained", summary->all[c],
                             classes[c].name, classes[c].meaning);
}

/* GCC inlines and merges before it counts, so that gcov's figures are no longer the source's. */
static bool check_unoptimised(const struct project *project, GError **error) {
  for (unsigned u = 0; u < project->units->len; u++) {
    const struct unit *unit = project->units->pdata[u];
    const char *level = "-O0";
    bool is_counted = false;
    for (string_list option = unit->options; option && *option; option++) {
      level = g_str_has_prefix(*option, "-O") ? *option : level;
      is_counted |= g_str_equal(*option, "-ftest-coverage");
    }
    if (is_counted && !g_str_equal(level, "-O0"))
      return fail(error,
                  "%s was compiled with %s, which changes what gcov counts; build it with -O0, "
                  "which does not change structcov's figures",
                  sources_of_unit(project->sources, u)[0]->name, level);
  }
  return true;
}

int command_crosscheck(int argc, char **argv) {
  g_autofree char *program = NULL;
  gboolean lists_all = false;
  const GOptionEntry entries[] = {{"gcov", 0, 0, G_OPTION_ARG_FILENAME, (void *)&program,
                                   "Run this gcov (default: $GCOV, or the compiler's)", "PROGRAM"},
                                  {"all", 0, 0, G_OPTION_ARG_NONE, &lists_all,
                                   "Also list what is explained or not compared", NULL},
                                  {0}};
  g_auto(GStrv) paths = options_parse(&usage, entries, argc, argv);
  if (!paths)
    return STATUS_BAD_INPUT;
  g_autoptr(GError) error = NULL;
  g_autoptr(Project) project = project_load(paths, &error);
  if (!project || !check_unoptimised(project, &error))
    return print_error(error);
  g_autoptr(GcovCounts) gcov = gcov_load(project, paths, program, &error);
  if (!gcov)
    return print_error(error);
  print_caveats(project);
  g_autoptr(GArray) findings = findings_of(project, project->hits, gcov);
  if (!explain_by_runs(findings, project, gcov, &error))
    return print_error(error);

  g_autoptr(GString) text = g_string_new(NULL);
  struct summary summary = append_findings(text, findings, lists_all);
  if (summary.all[CLASS_AGREEMENT] + summary.all[CLASS_DISAGREEMENT] +
          summary.all[CLASS_OTHER_RUNS] ==
      0)
    return usage_error(&usage,
                       "gcov has none of the measured code; compile it with --coverage too");
  append_summary(text, &summary, gcov);
  if (!output_write(NULL, text->str, text->len, &error))
    return print_error(error);
  return summary.all[CLASS_DISAGREEMENT] > 0 ? STATUS_GATE_NOT_MET : STATUS_SUCCESS;
}
