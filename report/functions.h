/* The functions of the source. One that several units compiled alike is one function. */
#ifndef REPORT_FUNCTIONS_H
#define REPORT_FUNCTIONS_H

#include "report/sources.h"

/* A function as one unit compiled it. */
struct copy {
  const struct function *function;
  const struct unit *unit;
  unsigned unit_index;
  struct source_file *const *files; /* indexed by a place's source */
  unsigned
      shared_sections; /* a bit for each enum section that it has in common with the first copy */
};

struct source_function {
  /* The first copy measures the most, and its obligations are the function's. */
  struct copy *copies;
  unsigned copy_count;
  unsigned variant; /* 0, or from 1 among the functions with this name and place */
  const GArray *
      *writes; /* for each of its accesses to a global, every struct global_write of that */
  bool counts_sidetrips; /* a du-path is also covered when it was toured with them */
  GHashTable *scope;     /* NULL, or the only lines whose obligations count: report/line_set.h */
  struct bindings *justifications; /* those made for it, or NULL; justifications_apply reads them */
};

/* Returns each struct source_function of the units, ordered by file name and place. */
GArray *functions_unite(const GPtrArray *units, const struct sources *sources);

/* Returns 0 for a variant. Beyond control flow and pairs, sections may differ, as they do under
   other criteria or limits; then the copy proves only those that it shares. */
unsigned find_shared_sections(const struct copy *first, const struct copy *copy);

static inline const struct function *function_of(const struct source_function *function) {
  return function->copies[0].function;
}

/* Returns the file of one of the function's places. */
static inline const struct source_file *file_at(const struct source_function *function,
                                                struct place at) {
  return function->copies[0].files[at.source];
}

static inline const char *file_name_of(const struct source_function *function) {
  return file_at(function, function_of(function)->at)->name;
}

/* Whether a place is on this line of the file, or with line 0 anywhere in it. A name that only
   #line gave is also part of the unit's main source. */
bool is_place_in(const struct source_function *function, struct place at,
                 const struct source_file *file, uint32_t line);

bool is_in_unit(const struct source_function *function, const struct unit *unit);

/* Appends "file:line:column", without an unknown column. */
void append_location(GString *text, const struct source_function *function, struct place at);

/* Appends the name, and the variant if there are several. */
void append_function_name(GString *text, const struct source_function *function);

#endif
