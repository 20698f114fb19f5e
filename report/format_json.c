/* The report as JSON. */
#include "report/formats.h"

#include "report/caveats.h"
#include "report/json_writer.h"
#include "report/notes.h"
#include "report/scope.h"

static json_t *json_of_tallies(const struct tallies *tallies, unsigned groups) {
  json_t *criteria = json_object();
  for (enum criterion c = 0; c < CRITERION_COUNT; c++) {
    const struct tally *tally = &tallies->of[c];
    if (criterion_is_in(c, groups))
      json_object_set_new(criteria, criterion_name(c),
                          json_pack("{sI sI sI sI}", "covered", (json_int_t)tally->covered,
                                    "justified", (json_int_t)tally->justified, "unmeasured",
                                    (json_int_t)tally->unmeasured, "total",
                                    (json_int_t)tally->total));
  }
  return criteria;
}

static json_t *json_of_notes(const struct source_function *source) {
  json_t *list = json_array();
  g_autoptr(GArray) notes = notes_of(function_of(source));
  for (unsigned n = 0; n < notes->len; n++) {
    const struct note *note = &g_array_index(notes, struct note, n);
    json_array_append_new(list, json_pack("{ss ss sI sI ss}", "kind", note_name(note->kind), "file",
                                          file_at(source, note->at)->name, "line",
                                          (json_int_t)note->at.line, "column",
                                          (json_int_t)note->at.column, "text", note->text));
  }
  return list;
}

static json_t *json_of_function(const struct source_function *source, const struct tallies *tallies,
                                unsigned groups) {
  const struct function *function = function_of(source);
  return json_pack("{ss ss sI so* ss* so so}", "name", function->name, "file", file_name_of(source),
                   "line", (json_int_t)function->at.line, "variant",
                   source->variant > 0 ? json_integer(source->variant) : NULL, "unmeasured_reason",
                   function->unmeasured_reason, "criteria", json_of_tallies(tallies, groups),
                   "notes", json_of_notes(source));
}

static json_t *json_of_runs(const GPtrArray *attempts) {
  json_t *list = json_array();
  for (unsigned a = 0; a < attempts->len; a++) {
    const struct attempt *attempt = attempts->pdata[a];
    json_array_append_new(
        list, json_pack("{so ss sb ss so*}", "test", json_printable(attempt->test), "verdict",
                        verdict_name(attempt->verdict), "finished", attempt->finished, "standing",
                        standing_name(attempt->standing), "reason",
                        attempt->reason ? json_printable(attempt->reason) : NULL));
  }
  return list;
}

static json_t *json_of_omissions(const struct project *project) {
  json_t *list = json_array();
  g_autoptr(GArray) omissions = omissions_of(project);
  for (unsigned i = 0; i < omissions->len; i++) {
    const struct omission *omission = &g_array_index(omissions, struct omission, i);
    json_array_append_new(list,
                          json_pack("{ss ss}", "file", omission->file, "reason", omission->reason));
  }
  return list;
}

/* One function to a line: it diffs well, and the whole report is never a tree in memory. */
void format_json(GString *output, const struct project *project, const struct figures *figures) {
  append_json(output, "{\"version\": ", json_integer(REPORT_VERSION));
  append_json(output, ",\n\"tool\": ", json_string("structcov " STRUCTCOV_VERSION));
  append_json(output,
              ",\n\"tour\": ", json_string(project->counts_sidetrips ? "sidetrip" : "direct"));
  if (project->scope)
    append_json(output, ",\n\"scope\": ", json_string(project->scope->description));
  append_json(output, ",\n\"totals\": ", json_of_tallies(&figures->totals, project->groups));
  g_string_append(output, ",\n\"functions\": [");
  for (unsigned f = 0; f < project->functions->len; f++)
    append_json(
        output, f > 0 ? ",\n" : "\n",
        json_of_function(project_function(project, f), &figures->functions[f], project->groups));
  append_json(output, "],\n\"runs\": ", json_of_runs(runs_attempts(project->runs)));
  append_json(output, ",\n\"not_measured\": ", json_of_omissions(project));
  g_string_append(output, "}\n");
}
