/* Annotated source, as `gcov --stdout -b -c --conditions` prints it. */
#include "report/exports/exports.h"

#include "report/exports/lines.h"

/* The part of a source that is not yet listed. */
struct unlisted {
  const char *at, *end;
  uint32_t number;
};

static void list_source_line(GString *output, struct unlisted *source, const char *count) {
  g_string_append_printf(output, "%9s:%5u:", count, source->number++);
  if (source->at == source->end)
    g_string_append(output, "/*EOF*/");
  while (source->at < source->end && *source->at != '\n' && *source->at != '\r')
    g_string_append_c(output, *source->at++);
  /* As for GCC, a line ends at CR, LF or both. */
  source->at += source->at < source->end && *source->at == '\r';
  source->at += source->at < source->end && *source->at == '\n';
  g_string_append_c(output, '\n');
}

static void list_source_before(GString *output, struct unlisted *source, uint32_t number) {
  while (source->number < number && source->at < source->end)
    list_source_line(output, source, "-");
  source->number = number;
}

static void list_function(GString *output, const struct line_function *function) {
  g_string_append_printf(output, "function %s called %d returned %d%% blocks executed %u%%\n",
                         function->name, function->was_entered,
                         function->exits.covered > 0 ? 100 : 0,
                         100 * function->nodes.covered / MAX(function->nodes.total, 1));
}

static void list_branches(GString *output, const struct line *line) {
  for (unsigned b = 0; b < line->branches->len; b++) {
    if (line->code.covered == 0)
      g_string_append_printf(output, "branch %2u never executed\n", b);
    else
      g_string_append_printf(output, "branch %2u taken %d\n", b,
                             g_array_index(line->branches, bool, b));
  }
}

static void list_decision(GString *output, const struct line_condition *conditions) {
  static const char *const missing[2][2] = {{"true false", "false"}, {"true", NULL}};
  unsigned covered = 0;
  for (unsigned c = 0; c < conditions->of; c++)
    covered += (unsigned)(conditions[c].unmasked[false] + conditions[c].unmasked[true]);
  g_string_append_printf(output, "condition outcomes covered %u/%u\n", covered, 2 * conditions->of);
  for (unsigned c = 0; c < conditions->of; c++) {
    const char *values = missing[conditions[c].unmasked[false]][conditions[c].unmasked[true]];
    if (values)
      g_string_append_printf(output, "condition %2u not covered (%s)\n", c, values);
  }
}

static void list_line(GString *output, struct unlisted *source, const struct line *line) {
  const char *in_part = line->code.covered > 0 ? "1*" : "#####";
  list_source_line(output, source, is_line_covered(line) ? "1" : in_part);
  list_branches(output, line);
  for (unsigned c = 0; c < line->conditions->len; c++) {
    const struct line_condition *condition =
        &g_array_index(line->conditions, struct line_condition, c);
    if (condition->index == 0)
      list_decision(output, condition);
  }
}

static void list_file(GString *output, const struct line_file *file) {
  /* A name that only #line gave may have no text; gcov then lists the counts alone too. */
  g_autofree char *text = NULL;
  size_t size = 0;
  if (!file->source->sha256 || !g_file_get_contents(file->source->path, &text, &size, NULL))
    text = g_strdup("");
  struct unlisted source = {text, text + size, 1};
  g_string_append_printf(output, "%9s:%5u:Source:%s\n", "-", 0, file->source->name);
  for (unsigned l = 0, f = 0; l < file->lines->len; l++) {
    const struct line *line = file->lines->pdata[l];
    list_source_before(output, &source, line->number);
    for (; f < file->functions->len; f++) {
      const struct line_function *function = file->functions->pdata[f];
      if (function->at.line > line->number)
        break;
      list_function(output, function);
    }
    list_line(output, &source, line);
  }
  list_source_before(output, &source, UINT32_MAX);
}

void format_gcov(GString *output, const struct project *project,
                 [[maybe_unused]] const struct figures *figures) {
  g_autoptr(GPtrArray) files = lines_of_project(project);
  for (unsigned f = 0; f < files->len; f++)
    list_file(output, files->pdata[f]);
}
