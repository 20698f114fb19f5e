/* Tells, with the report's own code, what a goal's tests cover together with the project's runs. */
#ifndef ASSIST_GENERATE_TALLY_H
#define ASSIST_GENERATE_TALLY_H

#include "assist/generate/generation.h"

struct tally;

/* The harness has to have the function. */
struct tally *tally_new(const struct goal *goal);
void tally_free(struct tally *tally);

/* Forgets every test. */
void tally_clear(struct tally *tally);
void tally_add(struct tally *tally, const struct kept_test *test);

/* Returns what the hits prove so far. */
struct observation *tally_observe(const struct tally *tally);

/* Sets is_open[i] for each of the goal's obligations, and returns how many are. */
unsigned tally_find_open(const struct tally *tally, bool *is_open);

/* Whether a probe of the harness may prove something about the function. */
bool tally_needs_probe(const struct tally *tally, uint32_t probe);

#endif
