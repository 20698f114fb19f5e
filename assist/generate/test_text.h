/* Tests as C, and as rows for review. */
#ifndef ASSIST_GENERATE_TEST_TEXT_H
#define ASSIST_GENERATE_TEST_TEXT_H

#include "assist/generate/generation.h"

/* Returns the header that holds a bench's stubs and tests. */
char *tests_text(const struct bench *bench);

/* Returns a row for each input and each observed output of every test. */
char *table_text(const struct generation *generation);

#endif
