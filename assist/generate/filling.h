/* Gives inputs boundary and random values, and the code's constants. */
#ifndef ASSIST_GENERATE_FILLING_H
#define ASSIST_GENERATE_FILLING_H

#include "assist/generate/generation.h"

/* How far from the function a member or global may be first used, to be filled unasked. */
enum { FILLED_RANK = 3 };

struct mutation {
  const struct goal *goal;
  const struct program *program;
  const struct reach *reach;
  GRand *random;
  struct test_case *test;
  GArray *settings; /* of the call that is being changed */
};

static inline uint32_t below(const struct mutation *m, uint64_t limit) {
  return (uint32_t)g_rand_int_range(m->random, 0, (int32_t)CLAMP(limit, 1, INT32_MAX));
}

static inline bool one_in(const struct mutation *m, unsigned n) { return below(m, n) == 0; }

uint64_t integer_constant(const struct mutation *m);
uint64_t element_size(const struct mutation *m, uint32_t type);
bool is_character(const struct mutation *m, uint32_t type);

void set_number(const struct mutation *m, struct input_place place, uint64_t bits);

/* `depth` is how many pointers lead to the place. */
void fill(const struct mutation *m, struct input_place place, unsigned depth);

/* Goes down to one member or element, preferring members that the nearest code uses. */
struct input_place random_part(const struct mutation *m, struct input_place place);

#endif
