/* Makes up inputs: boundary and random values, the code's constants, and changes to earlier ones.
 */
#ifndef ASSIST_GENERATE_MUTATION_H
#define ASSIST_GENERATE_MUTATION_H

#include "assist/generate/generation.h"

struct test_case *random_test(const struct goal *goal, GRand *random);

/* Returns a changed copy. `comparisons` (struct gen_record) are those that the test met, or NULL.
 */
struct test_case *mutated_test(const struct goal *goal, GRand *random, const struct test_case *test,
                               const GArray *comparisons);

/* Removes the objects that no input leads to, with their settings. */
void drop_unused_objects(struct test_case *test);

static inline struct test_call *call_at(const struct test_case *test, unsigned index) {
  return &g_array_index(test->calls, struct test_call, index);
}

#endif
