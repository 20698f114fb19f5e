/* The candidates that got somewhere new, which the random search changes further. */
#ifndef ASSIST_GENERATE_CORPUS_H
#define ASSIST_GENERATE_CORPUS_H

#include "assist/generate/execution.h"

struct parent {
  struct test_case *test;
  GArray *comparisons; /* struct gen_record */
  GArray *probes;      /* uint32_t */
  uint64_t spent;      /* nanoseconds, on itself and its children */
  bool has_ended;
};

struct corpus;

struct corpus *corpus_new(const struct goal *goal);
void corpus_free(struct corpus *corpus);

/* Keeps a copy of the test if its run did something that none before it did. */
void corpus_offer(struct corpus *corpus, const struct test_case *test,
                  const struct outcome *outcome);

/* Returns NULL while it is empty. */
struct parent *corpus_pick(const struct corpus *corpus, GRand *random);

#endif
