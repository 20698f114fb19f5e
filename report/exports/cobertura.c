/* Cobertura's XML (coverage-04.dtd), with a class for each file. */
#include "report/exports/exports.h"

#include "model/printable.h"
#include "report/exports/lines.h"
#include "report/exports/repository.h"
#include "report/status.h"
#include "report/xml_elements.h"

#define GITLAB_MOST_BYTES ((size_t)10 << 20)

struct rates {
  struct ratio lines, branches;
};

static void add_file(struct rates *rates, const struct line_file *file) {
  for (unsigned l = 0; l < file->lines->len; l++) {
    const struct line *line = file->lines->pdata[l];
    ratio_count(&rates->lines, is_line_covered(line));
    rates->branches.covered += branches_of_line(line).covered;
    rates->branches.total += line->branches->len;
  }
}

/* Rounded down, so that 1 means all. */
static void write_rate(xmlTextWriter *xml, const char *name, struct ratio ratio) {
  unsigned rate = ratio.total ? (unsigned)((uint64_t)ratio.covered * 10000 / ratio.total) : 0;
  xmlTextWriterWriteFormatAttribute(xml, BAD_CAST name, "%u.%04u", rate / 10000, rate % 10000);
}

static void start_with_rates(xmlTextWriter *xml, const char *element, const struct rates *rates) {
  xml_start(xml, element);
  write_rate(xml, "line-rate", rates->lines);
  write_rate(xml, "branch-rate", rates->branches);
  xml_number(xml, "complexity", 0);
}

static void write_line(xmlTextWriter *xml, const struct line *line) {
  struct ratio branches = branches_of_line(line);
  xml_start(xml, "line");
  xml_number(xml, "number", line->number);
  xml_number(xml, "hits", is_line_covered(line));
  if (branches.total > 0) {
    xml_text(xml, "branch", "true");
    xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "condition-coverage", "%u%% (%u/%u)",
                                      100 * branches.covered / branches.total, branches.covered,
                                      branches.total);
  }
  xml_end(xml);
}

static void write_class(xmlTextWriter *xml, const struct line_file *file) {
  struct rates rates = {0};
  add_file(&rates, file);
  start_with_rates(xml, "class", &rates);
  xml_text(xml, "name", file->source->name);
  xml_text(xml, "filename", file->source->name);
  xml_start(xml, "methods");
  xml_end(xml);
  xml_start(xml, "lines");
  for (unsigned l = 0; l < file->lines->len; l++)
    write_line(xml, file->lines->pdata[l]);
  xml_end(xml);
  xml_end(xml);
}

static void write_sources(xmlTextWriter *xml, const struct project *project) {
  g_autofree char *top = repository_top(project);
  g_autofree char *text = printable(top);
  xml_start(xml, "sources");
  xmlTextWriterWriteElement(xml, BAD_CAST "source", BAD_CAST text);
  xml_end(xml);
}

void format_cobertura(GString *output, const struct project *project,
                      [[maybe_unused]] const struct figures *figures) {
  g_autoptr(GPtrArray) files = lines_of_project(project);
  struct rates rates = {0};
  for (unsigned f = 0; f < files->len; f++)
    add_file(&rates, files->pdata[f]);

  xmlTextWriter *xml = xml_writer_new(output);
  xmlTextWriterSetIndentString(xml, BAD_CAST ""); /* more lines fit under GitLab's limit */
  start_with_rates(xml, "coverage", &rates);
  xml_number(xml, "lines-covered", rates.lines.covered);
  xml_number(xml, "lines-valid", rates.lines.total);
  xml_number(xml, "branches-covered", rates.branches.covered);
  xml_number(xml, "branches-valid", rates.branches.total);
  xml_text(xml, "version", "structcov " STRUCTCOV_VERSION);
  xml_number(xml, "timestamp", 0);
  write_sources(xml, project);
  xml_start(xml, "packages");
  start_with_rates(xml, "package", &rates);
  xml_text(xml, "name", "sources");
  xml_start(xml, "classes");
  for (unsigned f = 0; f < files->len; f++)
    write_class(xml, files->pdata[f]);
  xml_writer_finish(xml);
  if (output->len > GITLAB_MOST_BYTES)
    print_message("the report is whole, but GitLab ignores one above 10 MiB; for GitLab, write one "
                  "for each part of the build");
}
