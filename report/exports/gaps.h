/* The gaps that a developer should hear of, in the words of `structcov explain`. */
#ifndef REPORT_EXPORTS_GAPS_H
#define REPORT_EXPORTS_GAPS_H

#include "report/obligations.h"
#include "report/project.h"

struct gap {
  const struct source_function *source;
  struct obligation first; /* of those that the text tells */
  bool is_supporting;      /* it is about data flow or paths, which no standard's table asks for */
  char *text;              /* whole lines; a very long one is cut, and says so */
};

/* Returns each struct gap of the functions that project->change touches, the supporting ones last,
   so that a limit drops those first. */
GArray *gaps_of_project(const struct project *project);

/* Cuts whole lines of UTF-8 to about `size` bytes, and then appends `notice` as a line. */
void cut_lines(GString *lines, size_t size, const char *notice);

/* Appends whole lines as a Markdown code block that nothing in them can end. */
void append_code_block(GString *markdown, const char *lines);

#endif
