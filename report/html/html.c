/* Writes the report's pages on all cores, one at a time in each, and then its index. */
#include "report/html/html.h"

#include "report/crosscheck/gcov.h"
#include "report/html/details.h"
#include "report/html/folder.h"
#include "report/html/summary.h"
#include "report/parallel.h"
#include "report/scope.h"

static const unsigned char viewer_style[] = {
#embed "viewer/viewer.css" suffix(, )
    0};
static const unsigned char viewer_script[] = {
#embed "viewer/data.js" suffix(, )
#embed "viewer/parts.js" suffix(, )
#embed "viewer/overview.js" suffix(, )
#embed "viewer/source.js" suffix(, )
#embed "viewer/decisions.js" suffix(, )
#embed "viewer/flow.js" suffix(, )
#embed "viewer/inspector.js" suffix(, )
#embed "viewer/main.js" suffix(, )
    0};

struct html_options html_options;

struct writing {
  const struct project *project;
  const struct figures *figures;
  const struct listings *listings;
  const struct gcov_counts *counts; /* or NULL */
  struct folder *folder;
};

static bool is_drawn(const struct function *function) {
  for (char **pattern = html_options.graphs; pattern && *pattern; pattern++)
    if (g_pattern_match_simple(*pattern, function->name))
      return true;
  return false;
}

static bool check_patterns(const struct project *project, GError **error) {
  for (char **pattern = html_options.graphs; pattern && *pattern; pattern++) {
    bool matches = false;
    for (unsigned f = 0; f < project->functions->len && !matches; f++)
      matches = g_pattern_match_simple(*pattern, function_of(project_function(project, f))->name);
    if (!matches)
      return fail(error, "--graph=%s matches no function", *pattern);
  }
  return true;
}

static bool record_function(const struct writing *writing, GString *text, unsigned index,
                            GError **error) {
  const struct source_function *source = project_function(writing->project, index);
  g_autoptr(Observation) observation = observe(source, writing->project->hits);
  struct records records = {text, file_numbers_of(writing->listings, source)};
  bool has_picture = is_drawn(observation->function);
  record(&records, "function", "u", index);
  record_obligations(&records, observation, writing->project->groups);
  struct source_function whole = *source; /* tables and graphs show all of a function */
  whole.scope = NULL;
  observation->source = &whole;
  record_decisions(&records, observation);
  if (has_picture || observation->function->variable_count > 0) {
    record_flow_graph(&records, observation);
    record_variables(&records, observation);
  }
  return !has_picture || record_picture(&records, observation, error);
}

/* A record gives the number of each line that does not follow from the one before. */
static void record_text(const struct writing *writing, const struct page *page,
                        const struct records *records, GString *source) {
  for (unsigned i = page->begin; i < page->end; i++) {
    const struct text_line *line = &g_array_index(page->listing->lines, struct text_line, i);
    if (i == page->begin || line->number != line[-1].number + 1)
      record(records, "numbering", "uq", i - page->begin, (uint64_t)line->number);
    g_string_append_c(g_string_append_len(source, line->bytes, line->length), '\n');
    const struct scope *scope = writing->project->scope;
    if (scope && line_set_has(scope->lines, page->listing->file, line->number))
      record(records, "sliced", "u", line->number);
    const struct gcov_line *counted =
        writing->counts ? gcov_line_at(writing->counts, page->listing->file, line->number) : NULL;
    if (counted)
      record(records, "count", "uq", line->number, counted->count);
  }
}

static bool write_page(const struct writing *writing, const struct page *page, GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GString) source = g_string_new(NULL);
  struct records records = {.text = text};
  record_text(writing, page, &records, source);
  for (unsigned f = 0; f < page->functions->len; f++)
    if (!record_function(writing, text, g_array_index(page->functions, unsigned, f), error))
      return false;
  g_autofree char *name = g_strdup_printf("%u-%u.js", page->listing->number, page->number);
  g_autoptr(GString) script = records_script(&records, source);
  return folder_add(writing->folder, name, script, error);
}

static bool write_shared_files(const struct writing *writing, GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GString) no_source = g_string_new(NULL);
  struct records records = {.text = text};
  record_summary(&records, writing->project, writing->figures, writing->listings);
  g_autoptr(GString) summary = records_script(&records, no_source);
  return folder_add(writing->folder, "summary.js", summary, error) &&
         folder_add(writing->folder, "viewer.css",
                    g_string_assign(text, (const char *)viewer_style), error) &&
         folder_add(writing->folder, "viewer.js",
                    g_string_assign(text, (const char *)viewer_script), error);
}

static bool write_part(unsigned index, void *data, GError **error) {
  const struct writing *writing = data;
  return index == 0 ? write_shared_files(writing, error)
                    : write_page(writing, writing->listings->pages->pdata[index - 1], error);
}

bool html_report_write(const char *path, const struct project *project,
                       const struct figures *figures, char *const *paths, GError **error) {
  if (!check_patterns(project, error))
    return false;
  g_autoptr(GcovCounts) counts =
      html_options.shows_counts ? gcov_load(project, paths, NULL, error) : NULL;
  if (html_options.shows_counts && !counts)
    return false;
  g_autoptr(Listings) listings = listings_read(project, error);
  g_autoptr(Folder) folder = listings ? folder_open(path, error) : NULL;
  if (!folder)
    return false;
  listings_paginate(listings, project);
  struct writing writing = {project, figures, listings, counts, folder};
  if (!parallel_step("writing pages", listings->pages->len + 1, write_part, &writing, error))
    return false;
  const char *subfolder = folder_seal(folder, error);
  if (!subfolder)
    return false;
  g_autoptr(GString) index = g_string_new(NULL);
  append_index(index, project, figures, subfolder);
  return folder_publish(folder, index, error);
}
