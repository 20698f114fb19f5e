/* Writes the records that the viewer starts from, and the page that starts the viewer. */
#include "report/html/summary.h"

#include <inttypes.h>

#include "report/caveats.h"
#include "report/html/writer.h"

/* McCabe's number with each condition counted: one, and one for each further way out of a node. */
static uint32_t cyclomatic_complexity(const struct function *function) {
  uint32_t complexity = 1;
  for (uint32_t e = 1; e < function->edge_count; e++)
    complexity += function->edges[e].from == function->edges[e - 1].from;
  return function->is_opaque ? NONE : complexity;
}

static void record_file(const struct records *records, const struct listing *listing) {
  record(records, "file", "uss", listing->number, listing->file->name,
         listing->host ? listing->host->name : NULL);
  for (unsigned p = 0; p < listing->pages->len; p++)
    record(records, NULL, "u", ((const struct page *)listing->pages->pdata[p])->first_line);
}

void record_summary(const struct records *records, const struct project *project,
                    const struct figures *figures, const struct listings *listings) {
  for (enum criterion c = 0; c < CRITERION_COUNT; c++)
    if (criterion_is_in(c, project->groups))
      record(records, "criterion", "us", c, criterion_name(c));
  for (unsigned w = 0; w < project->witnesses->len; w++)
    record(records, "test", "s", ((const struct attempt *)project->witnesses->pdata[w])->test);
  for (unsigned i = 0; i < listings->files->len; i++)
    if (((const struct listing *)listings->files->pdata[i])->pages->len > 0)
      record_file(records, listings->files->pdata[i]);

  g_autoptr(GString) name = g_string_new(NULL);
  for (unsigned f = 0; f < project->functions->len; f++) {
    const struct source_function *source = project_function(project, f);
    const struct function *function = function_of(source);
    append_function_name(g_string_truncate(name, 0), source);
    record(&(struct records){records->text, file_numbers_of(listings, source)}, "function", "spuu",
           name->str, function->at, function->last_line, cyclomatic_complexity(function));
    for (enum criterion c = 0; c < CRITERION_COUNT; c++)
      if (criterion_is_in(c, project->groups))
        record(records, NULL, "t", &figures->functions[f].of[c]);
  }
}

static void write_totals(xmlTextWriter *html, const struct project *project,
                         const struct tallies *totals) {
  html_open(html, "ul");
  for (enum criterion c = 0; c < CRITERION_COUNT; c++) {
    if (!criterion_is_in(c, project->groups))
      continue;
    const struct tally *tally = &totals->of[c];
    html_open(html, "li");
    html_printf(
        html,
        "%s: %" PRIu64 " of %" PRIu64 " covered, %" PRIu64 " justified, %" PRIu64 " unmeasured",
        criterion_name(c), tally->covered, tally->total, tally->justified, tally->unmeasured);
    html_close(html);
  }
  html_close(html);
}

void append_index(GString *output, const struct project *project, const struct figures *figures,
                  const char *subfolder) {
  g_autofree char *style = g_strdup_printf("@import '%s/viewer.css';", subfolder);
  xmlTextWriter *html = html_begin(output, "Coverage", style);
  html_open(html, "main");
  html_element(html, "Coverage", "h1");
  html_element(html, "The source and the details need JavaScript, and the folder beside this page.",
               "p");
  write_totals(html, project, &figures->totals);
  g_autoptr(GString) caveats = g_string_new(NULL);
  append_caveats(caveats, project, "");
  html_element(html, caveats->str, "pre", "id", "caveats");
  html_open(html, "p", "id", "origin");
  html_printf(html, "Runs counted: %u of %u. Written by structcov " STRUCTCOV_VERSION ".",
              project->witnesses->len, runs_attempts(project->runs)->len);
  html_close(html);
  html_close(html);
  g_autofree char *viewer = g_strconcat(subfolder, "/viewer.js", NULL);
  html_element(html, "", "script", "src", viewer);
  html_finish(html);
}
