/* Version 2 of what `gcov --json-format --stdout -b --conditions` prints. */
#include "report/exports/exports.h"

#include "report/exports/lines.h"
#include "report/exports/repository.h"
#include "report/json_writer.h"

/* Readers choose the layout by this, so it is the first GCC that wrote conditions. */
#define GCOV_VERSION "14.1.0"

static json_t *json_of_function(const struct line_function *function) {
  return json_pack("{ss ss sI sI sI si sI sI si}", "name", function->name, "demangled_name",
                   function->name, "start_line", (json_int_t)function->at.line, "start_column",
                   (json_int_t)function->at.column, "end_line", (json_int_t)function->last_line,
                   "end_column", 1, "blocks", (json_int_t)function->nodes.total, "blocks_executed",
                   (json_int_t)function->nodes.covered, "execution_count", function->was_entered);
}

/* Readers tell a line's branches apart by their blocks, so each gets a destination of its own. */
static json_t *json_of_branches(const struct line *line) {
  json_t *list = json_array();
  for (unsigned b = 0; b < line->branches->len; b++)
    json_array_append_new(list, json_pack("{si sb sb si sI}", "count",
                                          g_array_index(line->branches, bool, b), "throw", false,
                                          "fallthrough", false, "source_block_id", 0,
                                          "destination_block_id", (json_int_t)b + 1));
  return list;
}

static json_t *json_of_decision(const struct line_condition *conditions) {
  json_t *missing[2] = {json_array(), json_array()};
  json_int_t covered = 0;
  for (unsigned c = 0; c < conditions->of; c++) {
    for (int value = 0; value < 2; value++) {
      if (conditions[c].unmasked[value])
        covered++;
      else
        json_array_append_new(missing[value], json_integer(c));
    }
  }
  return json_pack("{sI sI so so}", "count", 2 * (json_int_t)conditions->of, "covered", covered,
                   "not_covered_true", missing[true], "not_covered_false", missing[false]);
}

static json_t *json_of_line(const struct line *line) {
  json_t *decisions = json_array();
  for (unsigned c = 0; c < line->conditions->len; c++) {
    const struct line_condition *condition =
        &g_array_index(line->conditions, struct line_condition, c);
    if (condition->index == 0)
      json_array_append_new(decisions, json_of_decision(condition));
  }
  return json_pack("{sI ss si sb s[] so s[] so}", "line_number", (json_int_t)line->number,
                   "function_name", line->function, "count", line->code.covered > 0,
                   "unexecuted_block", !is_line_covered(line), "block_ids", "branches",
                   json_of_branches(line), "calls", "conditions", decisions);
}

static void append_file(GString *output, const struct line_file *file) {
  append_json(output, "{\"file\": ", json_string(file->source->name));
  g_string_append(output, ", \"functions\": [");
  for (unsigned f = 0; f < file->functions->len; f++)
    append_json(output, f > 0 ? ", " : "", json_of_function(file->functions->pdata[f]));
  g_string_append(output, "], \"lines\": [");
  for (unsigned l = 0; l < file->lines->len; l++)
    append_json(output, l > 0 ? ", " : "", json_of_line(file->lines->pdata[l]));
  g_string_append(output, "]}");
}

void format_gcov_json(GString *output, const struct project *project,
                      [[maybe_unused]] const struct figures *figures) {
  g_autoptr(GPtrArray) files = lines_of_project(project);
  g_autofree char *top = repository_top(project);
  append_json(output,
              "{\"format_version\": \"2\", \"gcc_version\": \"" GCOV_VERSION "\", "
              "\"data_file\": \"structcov\", \"current_working_directory\": ",
              json_printable(top));
  g_string_append(output, ", \"files\": [");
  for (unsigned f = 0; f < files->len; f++) {
    g_string_append(output, f > 0 ? ", " : "");
    append_file(output, files->pdata[f]);
  }
  g_string_append(output, "]}\n");
}
