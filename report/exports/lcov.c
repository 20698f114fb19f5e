/* The LCOV tracefile, as geninfo(1) describes it.

   LCOV has no line that ran in part, so such a line is not hit. lcov 2 then refuses a file in which
   a branch of that line is taken, or a function is hit though none of its lines is. Those hits are
   withheld: it is the one way to be read that overstates nothing. */
#include "report/exports/exports.h"

#include "report/exports/lines.h"
#include "report/status.h"

struct record {
  GString *output;
  const struct line_file *file;
  unsigned withheld;
};

static void write_totals(GString *output, const char *kind, struct ratio ratio) {
  g_string_append_printf(output, "%sF:%u\n%sH:%u\n", kind, ratio.total, kind, ratio.covered);
}

/* lcov ends a function where the next begins. `next` is where to search from, and only advances. */
static bool has_covered_line(const struct line_file *file, unsigned index, unsigned *next) {
  struct line_function *const *functions = (struct line_function *const *)file->functions->pdata;
  uint32_t first = functions[index]->at.line;
  uint32_t last = functions[index]->last_line;
  while (index < file->functions->len && functions[index]->at.line == first)
    index++;
  if (index < file->functions->len)
    last = MIN(last, functions[index]->at.line - 1);
  for (; *next < file->lines->len; ++*next) {
    const struct line *line = file->lines->pdata[*next];
    if (line->number >= first && is_line_covered(line))
      return line->number <= last;
  }
  return false;
}

static void write_functions(struct record *record) {
  const GPtrArray *functions = record->file->functions;
  for (unsigned f = 0; f < functions->len; f++) {
    const struct line_function *function = functions->pdata[f];
    g_string_append_printf(record->output, "FN:%u,%s\n", function->at.line, function->name);
  }
  struct ratio ratio = {0};
  for (unsigned f = 0, next = 0; f < functions->len; f++) {
    const struct line_function *function = functions->pdata[f];
    bool is_hit = function->was_entered && has_covered_line(record->file, f, &next);
    record->withheld += function->was_entered && !is_hit;
    ratio_count(&ratio, is_hit);
    g_string_append_printf(record->output, "FNDA:%d,%s\n", is_hit, function->name);
  }
  write_totals(record->output, "FN", ratio);
}

static void write_branches(struct record *record) {
  struct ratio ratio = {0};
  for (unsigned l = 0; l < record->file->lines->len; l++) {
    const struct line *line = record->file->lines->pdata[l];
    bool is_hit = is_line_covered(line);
    for (unsigned b = 0; b < line->branches->len; b++) {
      bool is_taken = g_array_index(line->branches, bool, b);
      record->withheld += is_taken && !is_hit;
      ratio_count(&ratio, is_taken && is_hit);
      g_string_append_printf(record->output, "BRDA:%u,0,%u,%c\n", line->number, b,
                             is_hit ? '0' + is_taken : '-');
    }
  }
  write_totals(record->output, "BR", ratio);
}

/* lcov would add up two groups of one size on one line, so a line's conditions are one group.
   A pair shows both senses at once, which makes lcov's percentage that of `mcdc`. */
static void write_conditions(const struct record *record) {
  struct ratio ratio = {0};
  for (unsigned l = 0; l < record->file->lines->len; l++) {
    const struct line *line = record->file->lines->pdata[l];
    for (unsigned c = 0; c < line->conditions->len; c++) {
      const struct line_condition *condition =
          &g_array_index(line->conditions, struct line_condition, c);
      for (const char *sense = "tf"; *sense; sense++) {
        ratio_count(&ratio, condition->has_pair);
        g_string_append_printf(record->output, "MCDC:%u,%u,%c,%d,%u,%s\n", line->number,
                               line->conditions->len, *sense, condition->has_pair, c,
                               condition->text);
      }
    }
  }
  write_totals(record->output, "MC", ratio);
}

static void write_lines(const struct record *record) {
  struct ratio ratio = {0};
  for (unsigned l = 0; l < record->file->lines->len; l++) {
    const struct line *line = record->file->lines->pdata[l];
    ratio_count(&ratio, is_line_covered(line));
    g_string_append_printf(record->output, "DA:%u,%d\n", line->number, is_line_covered(line));
  }
  write_totals(record->output, "L", ratio);
}

void format_lcov(GString *output, const struct project *project,
                 [[maybe_unused]] const struct figures *figures) {
  g_autoptr(GPtrArray) files = lines_of_project(project);
  struct record record = {.output = output};
  for (unsigned f = 0; f < files->len; f++) {
    record.file = files->pdata[f];
    g_string_append_printf(output, "TN:\nSF:%s\n", record.file->source->name);
    write_functions(&record);
    write_branches(&record);
    write_conditions(&record);
    write_lines(&record);
    g_string_append(output, "end_of_record\n");
  }
  if (record.withheld > 0)
    print_message("LCOV has no line that ran in part, so %u covered branches or functions on such "
                  "lines are written as not hit",
                  record.withheld);
}
