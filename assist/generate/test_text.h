/* Tests as C, and as rows for review. */
#ifndef ASSIST_GENERATE_TEST_TEXT_H
#define ASSIST_GENERATE_TEST_TEXT_H

#include "assist/generate/generation.h"

/* Returns the header that holds a bench's stubs and tests. */
char *tests_text(const struct bench *bench);

/* Appends "a = 1, p = object1, object1[0].x = 2". */
void append_inputs(GString *text, const struct goal *goal, const struct test_case *test);

/* Returns a row for each input and each observed output of every test. */
char *table_text(const struct generation *generation);

#endif
