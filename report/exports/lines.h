/* Coverage by line, derived once for every format that thinks in lines. Only a covered obligation
   counts as run: these formats have no place for justified or unmeasured. */
#ifndef REPORT_EXPORTS_LINES_H
#define REPORT_EXPORTS_LINES_H

#include "report/project.h"

struct ratio {
  unsigned covered, total;
};

struct line_condition {
  const char *text;
  unsigned index, of; /* its place among the conditions of its decision */
  bool has_pair;      /* unique-cause MC/DC */
  bool unmasked[2];   /* masking MC/DC: seen false, and seen true */
};

/* A decision's branches and conditions are on its first line, and a switch's cases on its own. */
struct line {
  uint32_t number;
  const char *function;
  struct ratio code;  /* the entries, statements, decisions and switches that begin here */
  GArray *branches;   /* bool: taken */
  GArray *conditions; /* struct line_condition, decision by decision */
};

struct line_function {
  const char *name; /* unique in its file */
  struct place at;
  uint32_t last_line;
  bool was_entered;
  struct ratio nodes, exits;
};

struct line_file {
  const struct source_file *source;
  GPtrArray *lines;     /* struct line *, ascending */
  GPtrArray *functions; /* struct line_function *, ascending */
  GStringChunk *names;
};

/* Returns each struct line_file *, ordered by name. It refers to the project. */
GPtrArray *lines_of_project(const struct project *project);

static inline void ratio_count(struct ratio *ratio, bool is_covered) {
  ratio->covered += is_covered;
  ratio->total++;
}

/* Tells whether all of the line's code ran. */
static inline bool is_line_covered(const struct line *line) {
  return line->code.covered == line->code.total;
}

struct ratio branches_of_line(const struct line *line);

#endif
