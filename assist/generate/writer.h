/* Names a test's places and values, for the tests' code, their table and findings alike. */
#ifndef ASSIST_GENERATE_WRITER_H
#define ASSIST_GENERATE_WRITER_H

#include "assist/generate/generation.h"

struct writer {
  GString *text;
  const struct goal *goal;
  const struct program *program;
  const struct test_case *test;
};

static inline struct test_object object_at(const struct writer *w, uint64_t index) {
  return g_array_index(w->test->objects, struct test_object, index);
}

/* NULL if the object is declared as bytes. */
char *spell_object(const struct writer *w, uint64_t index);

/* Returns the number of the stub that gives an answer. */
uint32_t stub_of(const struct writer *w, const struct input_place *place);

void append_parameter(const struct writer *w, uint64_t index);

/* Appends the variable that holds the place, and returns its type. */
uint32_t append_root(const struct writer *w, const struct input_place *place);

/* Appends the place as C names it; or else nothing, and returns false. */
bool append_named_place(const struct writer *w, struct input_place place);

/* The same, but falls back on words. */
void append_place(const struct writer *w, const struct input_place *place);

void append_value(const struct writer *w, const struct setting *setting);

/* Appends "a = 1, p = object1, object1[0].x = 2". */
void append_inputs(GString *text, const struct goal *goal, const struct test_case *test);

#endif
