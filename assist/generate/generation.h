/* The state of one `structcov generate`.

     open obligations --> a harness for each unit --> search and proof for each function
                      --> the suite, compiled and run --> figures, read from its runs      */
#ifndef ASSIST_GENERATE_GENERATION_H
#define ASSIST_GENERATE_GENERATION_H

#include "assist/generate/reach.h"
#include "assist/symbolic/proof.h"
#include "assist/symbolic/search.h"
#include "report/project.h"
#include "report/units.h"

/* Ends the name of the file that includes a unit and its tests. */
#define WRAPPER_SUFFIX "_generated.c"

struct generation {
  char *folder;     /* DIR, absolute */
  char *scratch;    /* a temporary folder */
  GArray *criteria; /* enum criterion */
  double seconds;   /* for each function */
  uint32_t seed;
  enum search_order order;
  bool is_random_only, shows_times;
  int jobs;
  GStrv runner, link; /* for firmware, else NULL */
  const char *output_function;

  struct project *project;
  GPtrArray *benches; /* struct bench * */
  GPtrArray *goals;   /* struct goal *, in the project's order */
};

/* A unit with open obligations. */
struct bench {
  const struct generation *generation;
  const struct origin *origin;
  char *name;   /* an identifier, unique among the benches */
  char *folder; /* in the scratch folder */
  struct program *program;
  struct unit *harness; /* the sidecar of the build that candidates run against */
  GPtrArray *goals;     /* struct goal * */
  char *problem;        /* why it has no tests, or NULL */
};

/* A place whose value a test checks after its last call. */
struct output {
  struct input_place place;
  bool is_result; /* of the function; then the place has no root */
  uint64_t before, after;
};

/* A test that ran to its end, with the same result twice. */
struct kept_test {
  struct test_case *test;
  GArray *probes;  /* uint32_t, of the harness */
  GBytes *sets;    /* its vector sets, or NULL */
  GArray *outputs; /* struct output */
  bool leaves;     /* it ends in a stub that does not return */
  char *name;
};

struct finding {
  char *what;
  char *file; /* NULL if the place is not known */
  unsigned line;
  struct test_case *test;
};

/* A function with open obligations. */
struct goal {
  struct bench *bench;
  const struct source_function *source;
  const struct copy *copy;           /* in the bench's unit */
  const struct function *in_harness; /* the same in the harness; NULL if it has none like it */
  uint32_t function;                 /* of the program, or NONE */
  struct reach *reach;
  GPtrArray *assumptions; /* struct assumption * */

  GArray *open;        /* struct obligation */
  char **proofs;       /* by open obligation: why it is infeasible, or NULL */
  bool *is_covered;    /* by open obligation: set once the written suite has run */
  GPtrArray *tests;    /* struct kept_test * */
  GPtrArray *findings; /* struct finding * */
  GPtrArray *notes;    /* char *: whole lines, on what is not supported */
  double seconds;
};

static inline const struct obligation *open_at(const struct goal *goal, unsigned index) {
  return &g_array_index(goal->open, struct obligation, index);
}

static inline const struct program_type *signature_of(const struct goal *goal) {
  const struct program *program = goal->bench->program;
  return &program->types[program->symbols[program->functions[goal->function].symbol].type];
}

static inline const struct program_symbol *parameter_of(const struct goal *goal, uint64_t index) {
  const struct program *program = goal->bench->program;
  return &program->symbols[program->functions[goal->function].parameters.first + index];
}

static inline uint32_t parameter_count(const struct goal *goal) {
  return goal->bench->program->functions[goal->function].parameters.count;
}

/* Fills generation->goals and benches with what the runs leave open. `names` is NULL for all. */
bool goals_find(struct generation *generation, char *const *names, GError **error);
void goals_free(struct generation *generation);

/* Sets is_open[i] for each of the goal's obligations, as the observation has it. */
void goal_find_open(const struct goal *goal, const struct observation *observation, bool *is_open);

/* Adds the line "FILE:LINE: in FUNCTION: TEXT", with the function's place if at.line is 0. */
void goal_note(struct goal *goal, struct place at, const char *format, ...) G_GNUC_PRINTF(3, 4);

static inline const uint8_t *sets_of_test(const struct kept_test *test) {
  return test->sets ? g_bytes_get_data(test->sets, NULL) : NULL;
}

void kept_test_free(void *data);

/* Gives each goal that has an export the preconditions in the file that suit it. */
bool preconditions_read(struct generation *generation, const char *path, GError **error);

/* Searches for tests and proofs. Fails only if the harness or the runner cannot be run. */
bool goal_explore(struct goal *goal, GError **error);

/* Prints the figures, findings and notes, and what is left. */
void summary_print(const struct generation *generation);

#endif
