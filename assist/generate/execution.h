/* Runs candidates in a goal's harness, each alone and within a limit. */
#ifndef ASSIST_GENERATE_EXECUTION_H
#define ASSIST_GENERATE_EXECUTION_H

#include "assist/generate/encoding.h"

struct outcome {
  enum gen_ending ending;
  GString *fault; /* "WHAT\nFILE"; WHAT is empty if the harness could not take the test */
  unsigned line;
  uint64_t blocks;
  uint64_t cost;       /* about how many nanoseconds it took; the same in every run */
  GArray *probes;      /* uint32_t */
  uint8_t *sets;       /* or NULL if they are empty */
  GArray *comparisons; /* struct gen_record */
  GArray *visits;      /* struct gen_record: of blocks */
  GArray *outputs;     /* struct output */
  unsigned watched;
};

struct executor;

struct executor *executor_new(const struct goal *goal);
void executor_free(struct executor *executor);

/* Returns a struct outcome * for each struct test_case *, or NULL if nothing
   can be run. */
GPtrArray *execute(struct executor *executor, const GPtrArray *tests, struct manner manner,
                   GError **error);

/* Runs a command until it ends, has printed `count` lines that start with `last`, or is silent for
   too long. Returns what it printed on stdout, or NULL. */
char *run_for_output(GPtrArray *command, char **environment, const char *last, unsigned count,
                     GError **error);

/* The same until it ends, at addresses that the system picks anew. */
char *run_anywhere(GPtrArray *command, char **environment, GError **error);

#endif
