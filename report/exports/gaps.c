/* Collects what `structcov explain` tells, gap by gap. */
#include "report/exports/gaps.h"

#include <string.h>

#include "report/explain.h"
#include "report/gate/change.h"

/* The vectors of one huge decision would fill a whole comment. */
#define MOST_BYTES_OF_GAP 3000

void cut_lines(GString *lines, size_t size, const char *notice) {
  if (lines->len <= size)
    return;
  const char *end = memrchr(lines->str, '\n', size);
  if (!end)
    end = g_utf8_prev_char(lines->str + size);
  g_string_append_printf(g_string_truncate(lines, (size_t)(end - lines->str)), "\n%s\n", notice);
}

void append_code_block(GString *markdown, const char *lines) {
  size_t length = 3;
  for (const char *at = lines; (at = strchr(at, '`')); at += strspn(at, "`"))
    length = MAX(length, strspn(at, "`") + 1);
  g_autofree char *fence = g_strnfill(length, '`');
  g_string_append_printf(markdown, "%stext\n%s%s\n", fence, lines, fence);
}

static bool is_supporting(const struct function *function, enum obligation_kind kind) {
  switch (kind) {
  case OBLIGATION_UNLISTED:
    return !function->is_opaque;
  case OBLIGATION_ENTRY:
  case OBLIGATION_EXIT:
  case OBLIGATION_CALL:
  case OBLIGATION_STATEMENT:
  case OBLIGATION_CASE:
  case OBLIGATION_OUTCOME:
  case OBLIGATION_VALUE:
  case OBLIGATION_UNIQUE_CAUSE:
  case OBLIGATION_MASKING:
    return false;
  default:
    return true;
  }
}

static void keep_gap(const struct explanation *explanation, const struct obligation *first,
                     void *gaps) {
  const struct observation *observation = explanation->observation;
  cut_lines(explanation->output, MOST_BYTES_OF_GAP, "  (cut here; structcov explain tells all)");
  struct gap gap = {observation->source, *first, is_supporting(observation->function, first->kind),
                    g_strdup(explanation->output->str)};
  g_array_append_val(gaps, gap);
  g_string_truncate(explanation->output, 0);
}

static void clear_gap(void *gap) { g_free(((struct gap *)gap)->text); }

static int compare_gaps(const void *left, const void *right) {
  return ((const struct gap *)left)->is_supporting - ((const struct gap *)right)->is_supporting;
}

GArray *gaps_of_project(const struct project *project) {
  GArray *gaps = g_array_new(false, false, sizeof(struct gap));
  g_array_set_clear_func(gaps, clear_gap);
  g_autoptr(GString) text = g_string_new(NULL);
  for (unsigned f = 0; f < project->functions->len; f++) {
    if (!change_touches(project->change, f))
      continue;
    g_autoptr(Observation) observation = observe(project_function(project, f), project->hits);
    struct explanation explanation = {.output = text,
                                      .observation = observation,
                                      .witnesses = project->witnesses,
                                      .groups = project->groups,
                                      .focus = {.criterion = CRITERION_COUNT}};
    explain_each_gap(&explanation, keep_gap, gaps);
  }
  g_array_sort(gaps, compare_gaps); /* stable */
  return gaps;
}
