/* The candidates of the random search. */
#ifndef ASSIST_GENERATE_MUTATION_H
#define ASSIST_GENERATE_MUTATION_H

#include "assist/generate/generation.h"

struct test_case *random_test(const struct goal *goal, GRand *random);

/* Returns a changed copy. `comparisons` (struct gen_record) are those that the test met, or NULL.
 */
struct test_case *mutated_test(const struct goal *goal, GRand *random, const struct test_case *test,
                               const GArray *comparisons);

#endif
