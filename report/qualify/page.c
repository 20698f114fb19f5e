/* The tool-validation report as one page that prints well. */
#include "report/html/writer.h"
#include "report/qualify/record.h"

static const char style[] =
    "body{font:10pt/1.4 sans-serif;color:#000;background:#fff;max-width:62em;margin:2em auto;"
    "padding:0 1em}table{border-collapse:collapse;width:100%;margin:.5em 0}"
    "th,td{border:1px solid #999;padding:.25em .5em;text-align:left;vertical-align:top}"
    "th{background:#eee}tr{break-inside:avoid}h2{break-after:avoid}a{color:inherit}"
    "code{font-size:8pt;overflow-wrap:anywhere}.failed{font-weight:bold;background:#fdd}"
    ".short{white-space:nowrap}.blank{height:2.5em;width:27%}"
    "@page{margin:15mm;@bottom-right{content:'Page ' counter(page) ' of ' counter(pages);"
    "font:8pt sans-serif}}@media print{body{margin:0;max-width:none}a{text-decoration:none}}";

static void begin_table(xmlTextWriter *html, const char *title, const char *headings) {
  html_element(html, title, "h2");
  html_open(html, "table");
  html_open(html, "thead");
  html_open(html, "tr");
  g_auto(GStrv) names = g_strsplit(headings, "|", -1);
  for (char **name = names; *name; name++)
    html_element(html, *name, "th", "scope", "col");
  html_close(html);
  html_close(html);
}

static const char *class_of(const json_t *item) {
  return record_has_failed(item) ? "failed" : NULL;
}

static void write_code_cell(xmlTextWriter *html, const char *text) {
  html_open(html, "td");
  html_element(html, text, "code");
  html_close(html);
}

static void write_result_cell(xmlTextWriter *html, const json_t *item) {
  html_open(html, "td", "class", class_of(item));
  html_text(html, record_text(item, "result"));
  html_close(html);
}

static void write_verdict(xmlTextWriter *html, const json_t *record) {
  g_autofree char *requirements = record_counts(record, "requirements");
  g_autofree char *cases = record_counts(record, "cases");
  html_open(html, "h2", "class", class_of(record));
  html_printf(html, "Validation %s", record_text(record, "result"));
  html_close(html);
  html_open(html, "p");
  html_printf(html, "Requirements: %s. Cases: %s.", requirements, cases);
  html_close(html);
  html_element(
      html,
      "Each case was compiled, run and reported on in the setting below, and the result was "
      "compared with the one that the case states. A requirement passes if one of its cases "
      "passed and none failed. What is not applicable, or is no listed requirement, was not "
      "validated. This report is "
      "evidence for validating a software tool (ISO 26262-8, 11.4.9), for this setting only "
      "and under the assumptions of the safety manual. It is not a certificate.",
      "p");
}

static void write_setting(xmlTextWriter *html, const json_t *record) {
  begin_table(html, "Setting", "Item|Value");
  const char *key;
  json_t *value;
  json_object_foreach(json_object_get(record, "setting"), key, value) {
    g_autofree char *label = g_strdelimit(g_strdup(key), "_", ' ');
    html_open(html, "tr");
    html_element(html, label, "td", "class", "short");
    write_code_cell(html, json_string_length(value) > 0 ? json_string_value(value) : "none");
    html_close(html);
  }
  html_close(html);
}

static void write_file(xmlTextWriter *html, const json_t *file) {
  html_element(html, record_text(file, "role"), "td", "class", "short");
  write_code_cell(html, record_text(file, "path"));
  write_code_cell(html, record_text(file, "sha256"));
}

static void write_requirement(xmlTextWriter *html, const json_t *requirement) {
  html_element(html, record_text(requirement, "id"), "td", "class", "short");
  html_element(html, record_text(requirement, "text"), "td");
  html_open(html, "td");
  size_t index;
  const json_t *traced;
  json_array_foreach(json_object_get(requirement, "cases"), index, traced) {
    g_autofree char *link = g_strconcat("#", record_text(traced, "name"), NULL);
    g_autofree char *name = g_path_get_basename(record_text(traced, "name"));
    html_text(html, index > 0 ? ", " : "");
    html_element(html, name, "a", "href", link, "class", class_of(traced));
    if (!g_str_equal(record_text(traced, "result"), "passed"))
      html_printf(html, " (%s)", record_text(traced, "result"));
  }
  html_element(html, record_text(requirement, "remark"), "div");
  html_close(html);
  write_result_cell(html, requirement);
}

static void write_case(xmlTextWriter *html, const json_t *tried) {
  html_open(html, "td", "id", record_text(tried, "name"));
  html_element(html, record_text(tried, "name"), "div");
  html_element(html, record_text(tried, "sha256"), "code");
  html_close(html);
  html_open(html, "td");
  html_element(html, record_text(tried, "remark"), "div");
  const json_t *checks = json_object_get(tried, "checks"), *check;
  if (json_array_size(checks) == 0 && !*record_text(tried, "remark"))
    html_text(html, "builds, is measured and exits with 0");
  size_t index;
  json_array_foreach(checks, index, check) {
    const char *got = record_text(check, "got");
    html_open(html, "div", "class", class_of(check));
    html_printf(html, "%s, %s: wanted %s, %s%s", record_text(check, "subject"),
                record_text(check, "measure"), record_text(check, "wanted"),
                *got ? "got " : "not checked", got);
    html_close(html);
  }
  html_close(html);
  write_result_cell(html, tried);
}

static void write_rows(xmlTextWriter *html, const json_t *list,
                       void (*write_cells)(xmlTextWriter *, const json_t *)) {
  for (size_t i = 0; i < json_array_size(list); i++) {
    html_open(html, "tr");
    write_cells(html, json_array_get(list, i));
    html_close(html);
  }
  html_close(html);
}

static void write_sign_off(xmlTextWriter *html) {
  static const char *const roles[] = {"Performed by", "Reviewed by"};
  begin_table(html, "Sign-off", "Role|Name|Date|Signature");
  for (size_t r = 0; r < G_N_ELEMENTS(roles); r++) {
    html_open(html, "tr");
    html_element(html, roles[r], "td");
    for (int cell = 0; cell < 3; cell++)
      html_element(html, "", "td", "class", "blank");
    html_close(html);
  }
  html_close(html);
}

void record_append_html(GString *output, const json_t *record) {
  static const char title[] = "structcov: tool-validation report";
  xmlTextWriter *html = html_begin(output, title, style);
  html_element(html, title, "h1");
  write_verdict(html, record);
  write_setting(html, record);
  begin_table(html, "Files", "Role|Path|SHA-256");
  write_rows(html, json_object_get(record, "files"), write_file);
  begin_table(html, "Tool requirements", "ID|Requirement|Cases|Result");
  write_rows(html, json_object_get(record, "requirements"), write_requirement);
  begin_table(html, "Cases", "Case and SHA-256|Checks|Result");
  write_rows(html, json_object_get(record, "cases"), write_case);
  write_sign_off(html);
  html_finish(html);
}
