/* The report as XML; docs/schemas/report.xsd describes it. */
#include "report/formats.h"

#include "report/caveats.h"
#include "report/notes.h"
#include "report/xml_elements.h"

static void write_tallies(xmlTextWriter *xml, const struct tallies *tallies, unsigned groups) {
  for (enum criterion c = 0; c < CRITERION_COUNT; c++) {
    if (!criterion_is_in(c, groups))
      continue;
    xml_start(xml, "criterion");
    xml_text(xml, "name", criterion_name(c));
    xml_number(xml, "covered", tallies->of[c].covered);
    xml_number(xml, "justified", tallies->of[c].justified);
    xml_number(xml, "unmeasured", tallies->of[c].unmeasured);
    xml_number(xml, "total", tallies->of[c].total);
    xml_end(xml);
  }
}

static void write_notes(xmlTextWriter *xml, const struct source_function *source) {
  g_autoptr(GArray) notes = notes_of(function_of(source));
  for (unsigned n = 0; n < notes->len; n++) {
    const struct note *note = &g_array_index(notes, struct note, n);
    xml_start(xml, "note");
    xml_text(xml, "kind", note_name(note->kind));
    xml_text(xml, "file", file_at(source, note->at)->name);
    xml_number(xml, "line", note->at.line);
    xml_number(xml, "column", note->at.column);
    xml_text(xml, "text", note->text);
    xml_end(xml);
  }
}

static void write_function(xmlTextWriter *xml, const struct source_function *source,
                           const struct tallies *tallies, unsigned groups) {
  const struct function *function = function_of(source);
  xml_start(xml, "function");
  xml_text(xml, "name", function->name);
  xml_text(xml, "file", file_name_of(source));
  xml_number(xml, "line", function->at.line);
  if (source->variant > 0)
    xml_number(xml, "variant", source->variant);
  xml_text(xml, "unmeasured-reason", function->unmeasured_reason);
  write_tallies(xml, tallies, groups);
  write_notes(xml, source);
  xml_end(xml);
}

static void write_runs(xmlTextWriter *xml, const GPtrArray *attempts) {
  for (unsigned a = 0; a < attempts->len; a++) {
    const struct attempt *attempt = attempts->pdata[a];
    xml_start(xml, "run");
    xml_text(xml, "test", attempt->test);
    xml_text(xml, "verdict", verdict_name(attempt->verdict));
    xml_text(xml, "finished", attempt->finished ? "true" : "false");
    xml_text(xml, "standing", standing_name(attempt->standing));
    xml_text(xml, "reason", attempt->reason);
    xml_end(xml);
  }
}

static void write_omissions(xmlTextWriter *xml, const struct project *project) {
  g_autoptr(GArray) omissions = omissions_of(project);
  for (unsigned i = 0; i < omissions->len; i++) {
    const struct omission *omission = &g_array_index(omissions, struct omission, i);
    xml_start(xml, "not-measured");
    xml_text(xml, "file", omission->file);
    xml_text(xml, "reason", omission->reason);
    xml_end(xml);
  }
}

void format_xml(GString *output, const struct project *project, const struct figures *figures) {
  xmlTextWriter *xml = xml_writer_new(output);
  xml_start(xml, "report");
  xml_number(xml, "version", REPORT_VERSION);
  xml_text(xml, "tool", "structcov " STRUCTCOV_VERSION);
  xml_start(xml, "totals");
  write_tallies(xml, &figures->totals, project->groups);
  xml_end(xml);
  for (unsigned f = 0; f < project->functions->len; f++)
    write_function(xml, project_function(project, f), &figures->functions[f], project->groups);
  write_runs(xml, runs_attempts(project->runs));
  write_omissions(xml, project);
  xml_writer_finish(xml);
}
