/* The report as XML; docs/schemas/report.xsd describes it. */
#include "report/formats.h"

#include <inttypes.h>

#include "model/printable.h"
#include "model/xml_writer.h"
#include "report/caveats.h"
#include "report/notes.h"

static void start(xmlTextWriter *xml, const char *name) {
  xmlTextWriterStartElement(xml, BAD_CAST name);
}

/* A NULL text is left out. */
static void write_text(xmlTextWriter *xml, const char *name, const char *bytes) {
  g_autofree char *text = bytes ? printable(bytes) : NULL;
  if (text)
    xmlTextWriterWriteAttribute(xml, BAD_CAST name, BAD_CAST text);
}

static void write_number(xmlTextWriter *xml, const char *name, uint64_t number) {
  char digits[sizeof "18446744073709551615"];
  g_snprintf(digits, sizeof digits, "%" PRIu64, number);
  xmlTextWriterWriteAttribute(xml, BAD_CAST name, BAD_CAST digits);
}

static void write_tallies(xmlTextWriter *xml, const struct tallies *tallies, unsigned groups) {
  for (enum criterion c = 0; c < CRITERION_COUNT; c++) {
    if (!criterion_is_in(c, groups))
      continue;
    start(xml, "criterion");
    write_text(xml, "name", criterion_name(c));
    write_number(xml, "covered", tallies->of[c].covered);
    write_number(xml, "justified", tallies->of[c].justified);
    write_number(xml, "unmeasured", tallies->of[c].unmeasured);
    write_number(xml, "total", tallies->of[c].total);
    xmlTextWriterEndElement(xml);
  }
}

static void write_notes(xmlTextWriter *xml, const struct source_function *source) {
  g_autoptr(GArray) notes = notes_of(function_of(source));
  for (unsigned n = 0; n < notes->len; n++) {
    const struct note *note = &g_array_index(notes, struct note, n);
    start(xml, "note");
    write_text(xml, "kind", note_name(note->kind));
    write_text(xml, "file", file_at(source, note->at)->name);
    write_number(xml, "line", note->at.line);
    write_number(xml, "column", note->at.column);
    write_text(xml, "text", note->text);
    xmlTextWriterEndElement(xml);
  }
}

static void write_function(xmlTextWriter *xml, const struct source_function *source,
                           const struct tallies *tallies, unsigned groups) {
  const struct function *function = function_of(source);
  start(xml, "function");
  write_text(xml, "name", function->name);
  write_text(xml, "file", file_name_of(source));
  write_number(xml, "line", function->at.line);
  if (source->variant > 0)
    write_number(xml, "variant", source->variant);
  write_text(xml, "unmeasured-reason", function->unmeasured_reason);
  write_tallies(xml, tallies, groups);
  write_notes(xml, source);
  xmlTextWriterEndElement(xml);
}

static void write_runs(xmlTextWriter *xml, const GPtrArray *attempts) {
  for (unsigned a = 0; a < attempts->len; a++) {
    const struct attempt *attempt = attempts->pdata[a];
    start(xml, "run");
    write_text(xml, "test", attempt->test);
    write_text(xml, "verdict", verdict_name(attempt->verdict));
    write_text(xml, "finished", attempt->finished ? "true" : "false");
    write_text(xml, "standing", standing_name(attempt->standing));
    write_text(xml, "reason", attempt->reason);
    xmlTextWriterEndElement(xml);
  }
}

static void write_omissions(xmlTextWriter *xml, const struct project *project) {
  g_autoptr(GArray) omissions = omissions_of(project);
  for (unsigned i = 0; i < omissions->len; i++) {
    const struct omission *omission = &g_array_index(omissions, struct omission, i);
    start(xml, "not-measured");
    write_text(xml, "file", omission->file);
    write_text(xml, "reason", omission->reason);
    xmlTextWriterEndElement(xml);
  }
}

void format_xml(GString *output, const struct project *project, const struct figures *figures) {
  xmlTextWriter *xml = xml_writer_new(output);
  start(xml, "report");
  write_number(xml, "version", REPORT_VERSION);
  write_text(xml, "tool", "structcov " STRUCTCOV_VERSION);
  start(xml, "totals");
  write_tallies(xml, &figures->totals, project->groups);
  xmlTextWriterEndElement(xml);
  for (unsigned f = 0; f < project->functions->len; f++)
    write_function(xml, project_function(project, f), &figures->functions[f], project->groups);
  write_runs(xml, runs_attempts(project->runs));
  write_omissions(xml, project);
  xml_writer_finish(xml);
}
