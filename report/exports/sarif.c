/* SARIF 2.1.0, with a result for each gap and a rule for each kind of obligation. */
#include "report/exports/exports.h"

#include <string.h>

#include "report/caveats.h"
#include "report/exports/gaps.h"
#include "report/exports/repository.h"
#include "report/json_writer.h"
#include "report/status.h"

/* GitHub keeps no more than this of a run, and would drop the rest without a word. */
#define MOST_RESULTS 5000

/* In a message, braces mark placeholders, and `table[i](x)` would be a link. */
static json_t *json_of_message(const char *lines) {
  g_autoptr(GString) text = g_string_new(lines);
  g_string_replace(text, "{", "{{", 0);
  g_string_replace(text, "}", "}}", 0);
  g_string_replace(text, "](", "] (", 0);
  g_autoptr(GString) markdown = g_string_new(NULL);
  append_code_block(markdown, text->str);
  return json_pack("{ss ss}", "text", g_strchomp(text->str), "markdown", markdown->str);
}

static json_t *json_of_rule(const char *kind) {
  return json_pack(
      "{ss s{ss++} s{ss} s{ss}}", "id", kind, "shortDescription", "text", "Coverage gap (", kind,
      ")", "fullDescription", "text",
      "An obligation of structural coverage is neither covered by a test nor justified.", "help",
      "text",
      "Add the test that the message asks for, or record why there is none with structcov "
      "justify.");
}

/* Columns are left out: ours count bytes, and SARIF's count characters. */
static json_t *json_of_location(const struct gap *gap, const char *top) {
  const char *path = path_below(top, file_at(gap->source, gap->first.at));
  bool is_outside = g_path_is_absolute(path);
  g_autofree char *escaped = g_uri_escape_string(path, "/", false);
  return json_pack("{s{s{ss+ ss*} s{sI}} s[{ss ss}]}", "physicalLocation", "artifactLocation",
                   "uri", is_outside ? "file://" : "", escaped, "uriBaseId",
                   is_outside ? NULL : "%SRCROOT%", "region", "startLine",
                   (json_int_t)MAX(gap->first.at.line, 1), "logicalLocations", "name",
                   function_of(gap->source)->name, "kind", "function");
}

/* Adds the result's rule to `rules`, which is keyed by id. */
static json_t *json_of_result(const struct gap *gap, const char *top, json_t *rules) {
  g_autofree char *identity = obligation_identity(&gap->first);
  g_autofree char *kind = g_strndup(identity, strcspn(identity, "."));
  if (!json_object_get(rules, kind))
    json_object_set_new(rules, kind, json_of_rule(kind));
  g_autoptr(GString) fingerprint = g_string_new(file_name_of(gap->source));
  append_function_name(g_string_append_c(fingerprint, ':'), gap->source);
  g_string_append_printf(fingerprint, ":%s", identity);
  return json_pack("{ss ss so s[o] s{ss}}", "ruleId", kind, "level",
                   gap->is_supporting ? "note" : "warning", "message", json_of_message(gap->text),
                   "locations", json_of_location(gap, top), "partialFingerprints", "obligation/v1",
                   fingerprint->str);
}

static json_t *json_of_invocation(const struct project *project, unsigned gap_count) {
  g_autoptr(GString) lines = g_string_new(NULL);
  if (gap_count > MOST_RESULTS) {
    g_string_printf(lines, "%u of %u gaps are left out to fit code scanning; --diff lists fewer",
                    gap_count - MOST_RESULTS, gap_count);
    print_message("%s", lines->str);
    g_string_append_c(lines, '\n');
  }
  append_caveats(lines, project, "");
  json_t *notifications = json_array();
  if (lines->len > 0)
    json_array_append_new(notifications, json_pack("{ss so}", "level", "warning", "message",
                                                   json_of_message(lines->str)));
  return json_pack("{sb so}", "executionSuccessful", true, "toolExecutionNotifications",
                   notifications);
}

void format_sarif(GString *output, const struct project *project,
                  [[maybe_unused]] const struct figures *figures) {
  g_autoptr(GArray) gaps = gaps_of_project(project);
  g_autofree char *top = repository_top(project);
  json_t *rule_by_id = json_object();
  g_string_append(output, "{\"version\": \"2.1.0\",\n\"$schema\": \"https://docs.oasis-open.org/"
                          "sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json\",\n"
                          "\"runs\": [{\"results\": [");
  for (unsigned g = 0; g < MIN(gaps->len, MOST_RESULTS); g++)
    append_json(output, g > 0 ? ",\n" : "\n",
                json_of_result(&g_array_index(gaps, struct gap, g), top, rule_by_id));

  json_t *rules = json_array();
  for (void *at = json_object_iter(rule_by_id); at; at = json_object_iter_next(rule_by_id, at))
    json_array_append(rules, json_object_iter_value(at));
  json_decref(rule_by_id);
  append_json(output, "],\n\"tool\": ",
              json_pack("{s{ss ss so}}", "driver", "name", "structcov", "version",
                        STRUCTCOV_VERSION, "rules", rules));
  append_json(output, ",\n\"invocations\": [", json_of_invocation(project, gaps->len));
  g_string_append(output, "]}]}\n");
}
