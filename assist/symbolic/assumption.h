/* What an assumption says about a test. */
#ifndef ASSIST_SYMBOLIC_ASSUMPTION_H
#define ASSIST_SYMBOLIC_ASSUMPTION_H

#include "assist/symbolic/test_case.h"
#include "model/assumption.h"

const char *assumption_text(const struct assumption *assumption);

/* Tells whether it holds at each call of the test. An input that the call does not set counts with
   its initial value. */
bool assumption_holds(const struct assumption *assumption, const struct test_case *test);

#endif
