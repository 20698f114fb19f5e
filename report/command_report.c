/* structcov report: writes the figures in one of the formats. */
#include "report/commands.h"

#include "report/caveats.h"
#include "report/evidence/evidence.h"
#include "report/exports/exports.h"
#include "report/exports/repository.h"
#include "report/formats.h"
#include "report/gate/change.h"
#include "report/html/html.h"
#include "report/options.h"
#include "report/output.h"
#include "report/scope.h"

#define FORMAT_NAMES                                                                               \
  "text, html, evidence, evidence-xml, json, xml, lcov, gcov, gcov-json, cobertura, sonarqube, "   \
  "sarif, junit or markdown"

static const struct format {
  const char *name;
  report_format *write;
  /* Writes its own files, in place of `write`. */
  bool (*deliver)(const char *destination, const struct project *project,
                  const struct figures *figures, GError **error);
  bool is_export;   /* it names files from the top of the repository */
  bool takes_diff;  /* it obeys project->change */
  bool takes_slice; /* it says what its scope is */
} formats[] = {
    {.name = "text", .write = format_text, .takes_slice = true},
    {.name = "html", .takes_slice = true}, /* a folder, not one file */
    {.name = "evidence", .deliver = evidence_write_page},
    {.name = "evidence-xml", .deliver = evidence_write_xml},
    {.name = "json", .write = format_json, .takes_slice = true},
    {.name = "xml", .write = format_xml},
    {.name = "lcov", .write = format_lcov, .is_export = true},
    {.name = "gcov", .write = format_gcov, .is_export = true},
    {.name = "gcov-json", .write = format_gcov_json, .is_export = true},
    {.name = "cobertura", .write = format_cobertura, .is_export = true},
    {.name = "sonarqube", .write = format_sonarqube, .is_export = true},
    {.name = "sarif",
     .write = format_sarif,
     .is_export = true,
     .takes_diff = true,
     .takes_slice = true},
    {.name = "junit", .write = format_junit, .is_export = true},
    {.name = "markdown",
     .write = format_markdown,
     .is_export = true,
     .takes_diff = true,
     .takes_slice = true},
};

static const struct usage usage = {
    .command = "report",
    .operands = "[PATH...]",
    .loads_project = true,
    .summary = "Reports the coverage of the sidecars and runs under each PATH (default: .).",
    .example = "structcov report --format=json -o coverage.json build\n"
               "structcov report --format=markdown --diff origin/main build\n"
               "structcov report --format=evidence --asil D -o evidence.html build\n"
               "structcov report --format=html -o coverage --graph='brake_*' build"};

static const struct format *find_format(const char *name) {
  for (size_t f = 0; f < G_N_ELEMENTS(formats); f++)
    if (g_ascii_strcasecmp(name, formats[f].name) == 0)
      return &formats[f];
  return NULL;
}

static bool write_report(const struct format *format, const char *destination,
                         struct project *project, const struct figures *figures, GError **error) {
  if (format->deliver)
    return format->deliver(destination, project, figures, error);
  g_autoptr(GString) output = g_string_new(NULL);
  if (format->is_export)
    name_sources_from_repository(project);
  format->write(output, project, figures);
  return output_write(destination, output->str, output->len, error);
}

int command_report(int argc, char **argv) {
  g_autofree char *format_name = NULL;
  g_autofree char *destination = NULL;
  g_autofree char *revision = NULL;
  g_autofree char *slice = NULL;
  const GOptionEntry entries[] = {
      {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name, FORMAT_NAMES " (default: text)",
       "FORMAT"},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &destination,
       "Write to OUT, not to the standard output", "OUT"},
      {"diff", 0, 0, G_OPTION_ARG_FILENAME, &revision,
       "For markdown and sarif: only what changed since this git revision", "REV"},
      {"slice", 0, 0, G_OPTION_ARG_FILENAME, &slice, "Count only the lines of this slice", "JSON"},
      HTML_OPTIONS,
      EVIDENCE_OPTIONS,
      {0}};
  g_auto(GStrv) paths = options_parse(&usage, entries, argc, argv);
  if (!paths)
    return STATUS_BAD_INPUT;
  const struct format *format = find_format(format_name ? format_name : "text");
  if (!format)
    return usage_error(&usage, "unknown format '%s'; use " FORMAT_NAMES, format_name);
  if (revision && !format->takes_diff)
    return usage_error(&usage, "--diff limits only the formats markdown and sarif");
  if (slice && !format->takes_slice)
    return usage_error(&usage, "--slice limits only text, html, json, markdown and sarif");
  bool is_html = g_str_equal(format->name, "html");
  if (is_html && (!destination || g_str_equal(destination, "-")))
    return usage_error(&usage, "--format=html writes a folder; name it with -o");
  if (!is_html && (html_options.graphs || html_options.shows_counts))
    return usage_error(&usage, "--graph and --gcov-counts need --format=html");
  if (!format->deliver && evidence_option_given())
    return usage_error(&usage, "%s needs --format=evidence", evidence_option_given());

  g_autoptr(GError) error = NULL;
  g_autoptr(Project) project = project_load(paths, &error);
  if (!project || (slice && !scope_load(project, slice, &error)))
    return print_error(error);
  g_autoptr(Change) change = revision ? change_since(project, revision, &error) : NULL;
  if (error)
    return print_error(error);
  project->change = change;
  if (format->write != format_text || destination)
    print_caveats(project);
  g_autofree struct figures *figures = figures_count(project, project->hits);
  bool is_written = is_html ? html_report_write(destination, project, figures, paths, &error)
                            : write_report(format, destination, project, figures, &error);
  return is_written ? STATUS_SUCCESS : print_error(error);
}
