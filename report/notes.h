/* What a report lists or flags about a function, apart from its figures. */
#ifndef REPORT_NOTES_H
#define REPORT_NOTES_H

#include "model/unit.h"

enum note_kind {
  NOTE_CONSTANT_DECISION,
  NOTE_CONSTANT_CONDITION,
  NOTE_DEAD_DEFINITION,
  NOTE_APPROXIMATE_PAIRS,
  NOTE_KIND_COUNT
};

struct note {
  enum note_kind kind;
  struct place at;
  const char *text; /* the decision, condition or variable */
};

/* Returns the function's struct note; free the array with g_array_unref. */
GArray *notes_of(const struct function *function);

/* Return "dead-definition", and "dead definition, which is no obligation". */
const char *note_name(enum note_kind kind);
const char *note_meaning(enum note_kind kind);

#endif
