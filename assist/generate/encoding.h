/* Turns a test into a harness's steps. */
#ifndef ASSIST_GENERATE_ENCODING_H
#define ASSIST_GENERATE_ENCODING_H

#include "assist/generate/generation.h"
#include "assist/generate/support/protocol.h"

/* How a test is to be run. */
struct manner {
  uint8_t fill; /* what memory holds that the code does not initialise */
  enum gen_layout layout;
  bool is_watched; /* its outputs are wanted */
  bool is_alone;   /* on the host, in a process that no other test has run in */
};

/* Appends struct gen_step, and a struct output for each watch. Returns false, and appends no step,
   if the test is too large or sets what the harness cannot. */
bool encode_test(GArray *steps, GArray *outputs, const struct goal *goal,
                 const struct test_case *test, struct manner manner);

#endif
