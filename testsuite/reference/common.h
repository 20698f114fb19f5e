/* What the naive references share: seeded choices, and the files that they write. */
#ifndef TESTSUITE_REFERENCE_COMMON_H
#define TESTSUITE_REFERENCE_COMMON_H

#include <glib.h>
#include <stdio.h>

/* Returns a number from 0 to bound - 1, in the sequence that g_random_set_seed started. */
static inline unsigned random_below(unsigned bound) {
  return (unsigned)g_random_int_range(0, (gint32)bound);
}

static inline bool one_in(unsigned odds) { return random_below(odds) == 0; }

struct figure {
  unsigned covered, unmeasured, total;
};

static inline void count_obligation(struct figure *figure, bool is_covered) {
  figure->total++;
  figure->covered += is_covered;
}

/* Prints a line of the form that testsuite/reference/compare.sh takes from a report. */
static inline void print_figure(unsigned function, const char *criterion, struct figure figure) {
  printf("f%u %s %u/%u unmeasured=%u\n", function, criterion, figure.covered, figure.total,
         figure.unmeasured);
}

/* Writes and frees the text. */
static inline void save_text(const char *path, GString *text) {
  if (!g_file_set_contents(path, text->str, -1, NULL))
    g_error("cannot write %s", path);
  g_string_free(text, TRUE);
}

#endif
