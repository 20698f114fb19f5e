/* The report for a terminal: functions, files, totals, and what to know about them. */
#include "report/formats.h"

#include <inttypes.h>

#include "report/caveats.h"
#include "report/notes.h"
#include "report/text_table.h"

static const enum criterion headline_criteria[] = {CRITERION_STATEMENT, CRITERION_BRANCH,
                                                   CRITERION_MCDC, CRITERION_ALL_USES,
                                                   CRITERION_ALL_DU_PATHS};

static char *fraction(const struct tally *tally) {
  if (tally->total == 0)
    return g_strdup("n/a");
  return g_strdup_printf("%" PRIu64 "/%" PRIu64 "%s", tally->covered, tally->total,
                         tally->unmeasured > 0 ? "?" : "");
}

/* Takes `label`. Without tallies, the row is the heading. */
static void add_headline_row(GPtrArray *cells, char *label, const struct tallies *tallies,
                             unsigned groups) {
  g_ptr_array_add(cells, label);
  for (size_t i = 0; i < G_N_ELEMENTS(headline_criteria); i++) {
    enum criterion criterion = headline_criteria[i];
    if (criterion_is_in(criterion, groups))
      g_ptr_array_add(cells, tallies ? fraction(&tallies->of[criterion])
                                     : g_strdup(criterion_name(criterion)));
  }
}

/* Adds the file of function `first` and its functions. Returns the first of the next file. */
static unsigned add_file(GPtrArray *cells, const struct project *project,
                         const struct figures *figures, unsigned first) {
  const char *file = file_name_of(project_function(project, first));
  struct tallies sum = {0};
  unsigned end = first;
  while (end < project->functions->len && file_name_of(project_function(project, end)) == file)
    tallies_add(&sum, &figures->functions[end++]);
  add_headline_row(cells, g_strdup(file), &sum, project->groups);
  for (unsigned f = first; f < end; f++) {
    GString *label = g_string_new("  ");
    append_function_name(label, project_function(project, f));
    add_headline_row(cells, g_string_free(label, false), &figures->functions[f], project->groups);
  }
  return end;
}

static void append_functions(GString *output, const struct project *project,
                             const struct figures *figures) {
  g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
  add_headline_row(cells, g_strdup("file and function"), NULL, project->groups);
  unsigned columns = cells->len;
  for (unsigned f = 0; f < project->functions->len;)
    f = add_file(cells, project, figures, f);
  append_table(output, cells, columns, 1);
}

static void append_totals(GString *output, const struct project *project,
                          const struct tallies *totals) {
  static const char *const headings[] = {"criterion", "covered", "justified", "unmeasured",
                                         "open",      "total",   "percent"};
  g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
  for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
    g_ptr_array_add(cells, g_strdup(headings[i]));
  bool has_unmeasured = false;
  for (enum criterion c = 0; c < CRITERION_COUNT; c++) {
    if (!criterion_is_in(c, project->groups))
      continue;
    const struct tally *tally = &totals->of[c];
    uint64_t open = tally->total - tally->covered - tally->justified - tally->unmeasured;
    uint64_t counts[] = {tally->covered, tally->justified, tally->unmeasured, open, tally->total};
    g_ptr_array_add(cells, g_strdup(criterion_name(c)));
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
      g_ptr_array_add(cells, g_strdup_printf("%" PRIu64, counts[i]));
    g_ptr_array_add(cells, tally_percentage(tally));
    has_unmeasured |= tally->unmeasured > 0;
  }
  append_table(output, cells, G_N_ELEMENTS(headings), 1);
  if (has_unmeasured)
    g_string_append(output, "\nA figure with unmeasured obligations is marked ? and has no "
                            "percentage.\n");
}

static void append_note_counts(GString *output, const struct project *project) {
  unsigned counts[NOTE_KIND_COUNT] = {0};
  for (unsigned f = 0; f < project->functions->len; f++) {
    g_autoptr(GArray) notes = notes_of(function_of(project_function(project, f)));
    for (unsigned n = 0; n < notes->len; n++)
      counts[g_array_index(notes, struct note, n).kind]++;
  }
  for (enum note_kind kind = 0; kind < NOTE_KIND_COUNT; kind++)
    if (counts[kind] > 0)
      g_string_append_printf(output, "%s: %u (`structcov explain` lists them)\n",
                             note_meaning(kind), counts[kind]);
}

void format_text(GString *output, const struct project *project, const struct figures *figures) {
  append_functions(output, project, figures);
  g_string_append_c(output, '\n');
  append_totals(output, project, &figures->totals);
  g_string_append_printf(output, "\nruns counted: %u of %u\n", project->witnesses->len,
                         runs_attempts(project->runs)->len);
  append_caveats(output, project, "");
  append_note_counts(output, project);
}
