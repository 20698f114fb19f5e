/* Passes a selection on within a process. */
#include "assist/suite/nesting.h"

static bool may_hold(const struct judged_attempt *outer, const struct judged_attempt *inner) {
  int64_t delay = inner->attempt->start - outer->attempt->start;
  /* Runs that accumulate have no one start. */
  return inner != outer && inner->attempt->id != 0 && !inner->has_left_main &&
         (outer->attempt->id == 0 || (delay >= 0 && delay <= outer->attempt->duration));
}

static void select_for(GTree *tests, const struct judged_attempt *judged, const char *reason) {
  const char *test = judged->attempt->test;
  if (test[0] && !g_tree_lookup(tests, test))
    g_tree_insert(tests, g_strdup(test), g_strdup(reason));
}

void select_by_nesting(const GArray *judged, bool are_independent, GTree *tests) {
  if (judged->len == 0)
    return;
  const struct judged_attempt *first = &g_array_index(judged, struct judged_attempt, 0);
  const struct judged_attempt *end = first + judged->len;
  for (const struct judged_attempt *outer = first; outer < end; outer++) {
    int64_t earliest = INT64_MAX;
    for (const struct judged_attempt *inner = first; inner < end; inner++)
      if (inner->is_reached && may_hold(outer, inner))
        earliest = MIN(earliest, inner->attempt->start);
    if (earliest < INT64_MAX)
      select_for(tests, outer, "a selected test may have run inside it");
    for (const struct judged_attempt *inner = first; inner < end; inner++) {
      if (may_hold(outer, inner) && outer->is_reached)
        select_for(tests, inner, "it may have run inside a selected test");
      else if (may_hold(outer, inner) && !are_independent && inner->attempt->start >= earliest)
        select_for(tests, inner, "it may have followed a selected test in one process");
    }
  }
}
