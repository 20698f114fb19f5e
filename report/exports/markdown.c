/* A comment for a merge request. All that users wrote is in code blocks, where no code host reads
   mentions, references, HTML or table cells. */
#include "report/exports/exports.h"

#include <inttypes.h>
#include <string.h>

#include "report/caveats.h"
#include "report/exports/gaps.h"
#include "report/gate/change.h"

/* GitHub takes 65,536 characters. The rest is for fences, the closing lines and the user's own. */
#define MOST_BYTES 50000
#define MOST_BYTES_OF_CAVEATS 3000

static void append_percentage(GString *output, const struct tally *tally) {
  g_autofree char *percentage = tally_percentage(tally);
  g_string_append_printf(output, " %s |", percentage);
}

/* Returns whether anything is open or unmeasured. */
static bool append_figures(GString *output, const struct project *project,
                           const struct figures *figures) {
  bool has_gaps = false;
  const struct change *change = project->change;
  struct tallies totals = change ? change_totals(change, project, figures) : figures->totals;
  g_string_append_printf(output,
                         "\n| Criterion | Covered | Justified | Unmeasured | Open | Coverage |%s\n"
                         "|---|--:|--:|--:|--:|--:|%s\n",
                         change ? " Whole project |" : "", change ? "--:|" : "");
  for (enum criterion c = 0; c < CRITERION_COUNT; c++) {
    const struct tally *tally = &totals.of[c];
    if (!criterion_is_in(c, project->groups))
      continue;
    g_string_append_printf(
        output, "| %s | %" PRIu64 "/%" PRIu64 " | %" PRIu64 " | %" PRIu64 " | %" PRIu64 " |",
        criterion_name(c), tally->covered, tally->total, tally->justified, tally->unmeasured,
        tally->total - tally->covered - tally->justified - tally->unmeasured);
    append_percentage(output, tally);
    if (change)
      append_percentage(output, &figures->totals.of[c]);
    g_string_append_c(output, '\n');
    has_gaps |= tally->covered + tally->justified < tally->total;
  }
  return has_gaps;
}

static void append_warnings(GString *output, const struct project *project) {
  g_autoptr(GString) caveats = g_string_new(NULL);
  append_caveats(caveats, project, "");
  if (caveats->len == 0)
    return;
  cut_lines(caveats, MOST_BYTES_OF_CAVEATS, "(cut here; structcov report tells all)");
  g_string_append(output, "\n### Before you trust these figures\n\n");
  append_code_block(output, caveats->str);
}

/* Appends the gaps of one sort from *next on, as far as they fit. */
static void append_gaps(GString *output, const GArray *gaps, unsigned *next, bool are_supporting) {
  g_autoptr(GString) lines = g_string_new(NULL);
  for (; *next < gaps->len; ++*next) {
    const struct gap *gap = &g_array_index(gaps, struct gap, *next);
    if (gap->is_supporting != are_supporting ||
        output->len + lines->len + strlen(gap->text) > MOST_BYTES)
      break;
    g_string_append(lines, gap->text);
  }
  if (lines->len == 0)
    return;
  g_string_append(output, are_supporting
                              ? "\n<details><summary>Gaps in data flow and paths</summary>\n\n"
                              : "\n### Missing tests\n\n");
  append_code_block(output, lines->str);
  g_string_append(output, are_supporting ? "\n</details>\n" : "");
}

void format_markdown(GString *output, const struct project *project,
                     const struct figures *figures) {
  const struct change *change = project->change;
  g_string_append(output, "## Structural coverage\n");
  if (change)
    g_string_append_printf(output, "\nThe change since `%.12s` touches %u of %u functions.\n",
                           change->commit, change->touched_count, project->functions->len);
  append_warnings(output, project);
  if (change && change->touched_count == 0)
    return;
  if (!append_figures(output, project, figures)) {
    g_string_append(output, "\nEvery obligation above is covered or justified.\n");
    return;
  }

  g_autoptr(GArray) gaps = gaps_of_project(project);
  unsigned shown = 0;
  append_gaps(output, gaps, &shown, false);
  append_gaps(output, gaps, &shown, true);
  if (gaps->len == 0)
    g_string_append(output, "\n`structcov explain --criterion=NAME FILE` tells what is open.\n");
  if (shown < gaps->len)
    g_string_append_printf(output,
                           "\n%u of %u gaps are left out to fit a comment; "
                           "`structcov explain FILE` tells them.\n",
                           gaps->len - shown, gaps->len);
}
