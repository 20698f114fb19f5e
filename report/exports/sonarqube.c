/* SonarQube's generic coverage format. */
#include "report/exports/exports.h"

#include "report/exports/lines.h"
#include "report/xml_elements.h"

static void write_line(xmlTextWriter *xml, const struct line *line) {
  struct ratio branches = branches_of_line(line);
  xml_start(xml, "lineToCover");
  xml_number(xml, "lineNumber", line->number);
  xml_text(xml, "covered", is_line_covered(line) ? "true" : "false");
  if (branches.total > 0) {
    xml_number(xml, "branchesToCover", branches.total);
    xml_number(xml, "coveredBranches", branches.covered);
  }
  xml_end(xml);
}

void format_sonarqube(GString *output, const struct project *project,
                      [[maybe_unused]] const struct figures *figures) {
  g_autoptr(GPtrArray) files = lines_of_project(project);
  xmlTextWriter *xml = xml_writer_new(output);
  xml_start(xml, "coverage");
  xml_number(xml, "version", 1);
  for (unsigned f = 0; f < files->len; f++) {
    const struct line_file *file = files->pdata[f];
    xml_start(xml, "file");
    xml_text(xml, "path", file->source->name);
    for (unsigned l = 0; l < file->lines->len; l++)
      write_line(xml, file->lines->pdata[l]);
    xml_end(xml);
  }
  xml_writer_finish(xml);
}
