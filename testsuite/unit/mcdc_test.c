/* Independence pairs and advice, against the definitions applied to every two vectors. */
#include <string.h>

#include "report/mcdc.h"
#include "testsuite/unit/harness.h"

#define MOST_CONDITIONS 7
#define TRIALS 1500

struct sample {
  struct decision decision;
  struct term terms[4 * MOST_CONDITIONS];
  struct condition conditions[MOST_CONDITIONS];
  char fixed[MOST_CONDITIONS + 1];
  GPtrArray *possible; /* char *: the vectors that the constants allow */
  GPtrArray *seen;
};

static bool one_in(GRand *random, int odds) { return g_rand_int_range(random, 0, odds) == 0; }

static uint32_t add_term(struct decision *decision, struct term term) {
  decision->terms[decision->term_count] = term;
  return decision->term_count++;
}

static uint32_t add_formula(struct decision *decision, GRand *random, int conditions) {
  struct term term = {TERM_CONDITION, decision->condition_count, 0};
  if (conditions == 1) {
    decision->condition_count++;
  } else {
    int on_left = g_rand_int_range(random, 1, conditions);
    term.kind = one_in(random, 2) ? TERM_AND : TERM_OR;
    term.left = add_formula(decision, random, on_left);
    term.right = add_formula(decision, random, conditions - on_left);
  }
  uint32_t whole = add_term(decision, term);
  return one_in(random, 4) ? add_term(decision, (struct term){TERM_NOT, whole, 0}) : whole;
}

/* Evaluates a term as C would, noting the values in `vector` and '-' for masked in `unmasked`. */
static bool run(const struct term *terms, uint32_t index, const char *inputs, char *vector,
                char *unmasked) {
  struct term term = terms[index];
  if (term.kind == TERM_CONDITION)
    return (vector[term.left] = unmasked[term.left] = inputs[term.left]) == 'T';
  char before[MOST_CONDITIONS];
  memcpy(before, unmasked, sizeof before);
  bool left = run(terms, term.left, inputs, vector, unmasked);
  if (term.kind == TERM_NOT)
    return !left;
  if (left != (term.kind == TERM_AND))
    return left;
  char of_right[MOST_CONDITIONS];
  memset(of_right, '-', sizeof of_right);
  bool right = run(terms, term.right, inputs, vector, of_right);
  for (int c = 0; c < MOST_CONDITIONS; c++) {
    if (right != left)
      unmasked[c] = before[c];
    if (of_right[c] != '-')
      unmasked[c] = of_right[c];
  }
  return right;
}

struct result {
  char vector[MOST_CONDITIONS + 1], unmasked[MOST_CONDITIONS];
  bool outcome;
};

static struct result result_of(const struct decision *decision, const char *inputs) {
  struct result result = {0};
  memset(result.vector, '-', decision->condition_count);
  memset(result.unmasked, '-', sizeof result.unmasked);
  result.outcome =
      run(decision->terms, decision->term_count - 1, inputs, result.vector, result.unmasked);
  return result;
}

static bool is_pair(const struct decision *decision, const char *x, const char *y, uint32_t shown) {
  for (uint32_t c = 0; c < decision->condition_count; c++)
    if ((x[c] != '-' && y[c] != '-' && x[c] != y[c]) != (c == shown))
      return false;
  return result_of(decision, x).outcome != result_of(decision, y).outcome;
}

static bool has_pair(const struct decision *decision, const GPtrArray *xs, const GPtrArray *ys,
                     uint32_t condition) {
  for (unsigned x = 0; x < xs->len; x++)
    for (unsigned y = 0; y < ys->len; y++)
      if (is_pair(decision, xs->pdata[x], ys->pdata[y], condition))
        return true;
  return false;
}

static bool has_unmasked(const struct sample *sample, uint32_t condition, char value) {
  for (unsigned v = 0; v < sample->seen->len; v++)
    if (result_of(&sample->decision, sample->seen->pdata[v]).unmasked[condition] == value)
      return true;
  return false;
}

static bool holds(GPtrArray *vectors, const char *vector) {
  return g_ptr_array_find_with_equal_func(vectors, vector, g_str_equal, NULL);
}

static void make_sample(struct sample *sample, GRand *random) {
  sample->decision = (struct decision){.terms = sample->terms, .conditions = sample->conditions};
  int count = g_rand_int_range(random, 1, MOST_CONDITIONS + 1);
  add_formula(&sample->decision, random, count);
  for (int c = 0; c < count; c++) {
    sample->conditions[c].is_constant = one_in(random, 6);
    sample->fixed[c] = "FT--"[2 * !sample->conditions[c].is_constant + one_in(random, 2)];
  }
  for (unsigned bits = 0; bits < 1U << count; bits++) {
    char inputs[MOST_CONDITIONS];
    memcpy(inputs, sample->fixed, sizeof inputs);
    for (int c = 0; c < count; c++)
      if (inputs[c] == '-')
        inputs[c] = "FT"[bits >> c & 1];
    struct result result = result_of(&sample->decision, inputs);
    if (!holds(sample->possible, result.vector))
      g_ptr_array_add(sample->possible, g_strdup(result.vector));
  }
  for (int n = g_rand_int_range(random, 0, 2 * count); n > 0; n--)
    g_ptr_array_add(sample->seen,
                    sample->possible->pdata[g_rand_int(random) % sample->possible->len]);
}

static void check_advice(const struct sample *sample, const struct mcdc *mcdc, uint32_t c) {
  const struct decision *decision = &sample->decision;
  struct advice advice = mcdc_advise(mcdc, decision, c, sample->fixed);
  CU_ASSERT(is_pair(decision, advice.values[0], advice.values[1], c));
  for (int value = 0; value < 2; value++) {
    struct result result = result_of(decision, advice.values[value]);
    CU_ASSERT_STRING_EQUAL(result.vector, advice.values[value]);
    CU_ASSERT_EQUAL(result.outcome, advice.outcome[value]);
    CU_ASSERT_EQUAL(result.unmasked[c], "FT"[value]);
    CU_ASSERT_EQUAL(is_proved(advice.by[value]), holds(sample->seen, advice.values[value]));
  }
  CU_ASSERT_EQUAL(advice.obstacle == NONE,
                  has_pair(decision, sample->possible, sample->possible, c));
  if (has_pair(decision, sample->seen, sample->possible, c))
    CU_ASSERT(is_proved(advice.by[0]) || is_proved(advice.by[1]));
  advice_clear(&advice);
}

static void check_sample(const struct sample *sample) {
  const struct decision *decision = &sample->decision;
  struct mcdc mcdc = {.vectors = g_new0(struct seen_vector, sample->seen->len),
                      .vector_count = sample->seen->len};
  for (unsigned v = 0; v < sample->seen->len; v++)
    mcdc.vectors[v] = (struct seen_vector){.values = sample->seen->pdata[v], .by = v};
  mcdc_analyse(&mcdc, decision);
  for (uint32_t c = 0; c < decision->condition_count; c++) {
    struct independence shown = mcdc.conditions[c];
    CU_ASSERT_EQUAL(shown.unmasked[0] != NONE, has_unmasked(sample, c, 'F'));
    CU_ASSERT_EQUAL(shown.unmasked[1] != NONE, has_unmasked(sample, c, 'T'));
    CU_ASSERT_EQUAL(shown.pair[0] != NONE, has_pair(decision, sample->seen, sample->seen, c));
    if (shown.pair[0] == NONE)
      check_advice(sample, &mcdc, c);
    else
      CU_ASSERT(is_pair(decision, mcdc.vectors[shown.pair[0]].values,
                        mcdc.vectors[shown.pair[1]].values, c));
  }
  mcdc_clear(&mcdc);
}

static void test_random_decisions(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int trial = 0; trial < TRIALS; trial++) {
    g_autoptr(GPtrArray) possible = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    struct sample sample = {.possible = possible, .seen = seen};
    make_sample(&sample, random);
    check_sample(&sample);
  }
}

const CU_TestInfo unit_tests[] = {UNIT_TEST(test_random_decisions), CU_TEST_INFO_NULL};
