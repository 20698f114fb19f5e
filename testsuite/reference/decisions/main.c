/* Writes a program of random decisions and its tests; prints the figures that they must earn.
   usage: decisions SEED      writes subject.c, driver.c, input.txt and output.txt */
#include "testsuite/reference/decisions/formula.h"

#include <stdlib.h>

enum { SMALL_DECISIONS = 60, SMALL_CONDITIONS = 12, LARGE_TESTS = 60 };

enum shape {
  ANY_SHAPE,
  CHAIN,         /* a && b && c: one more vector than conditions */
  CHAIN_OF_PAIRS /* (a || b) && (c || d): twice the vectors with each pair */
};

static struct formula *formula_new(enum connective connective, struct formula *left,
                                   struct formula *right) {
  struct formula *formula = g_new(struct formula, 1);
  unsigned count = left->count + (connective == NOT ? 0 : right->count);
  *formula = (struct formula){connective, left, right, left->first, count};
  return formula;
}

static void formula_free(struct formula *formula) {
  if (!formula)
    return;
  formula_free(formula->left);
  formula_free(formula->right);
  g_free(formula);
}

static enum connective any_operator(void) { return one_in(2) ? AND : OR; }

static struct formula *random_tree(unsigned first, unsigned count, enum connective top) {
  struct formula *formula;
  if (count == 1) {
    formula = g_new(struct formula, 1);
    *formula = (struct formula){CONDITION, NULL, NULL, first, 1};
  } else {
    unsigned split = 1 + random_below(count - 1);
    struct formula *left = random_tree(first, split, any_operator());
    formula = formula_new(top, left, random_tree(first + split, count - split, any_operator()));
  }
  while (one_in(6))
    formula = formula_new(NOT, formula, NULL);
  return formula;
}

static struct formula *random_formula(enum shape shape, unsigned count) {
  enum connective outer = any_operator(), inner = outer == AND ? OR : AND;
  if (shape == ANY_SHAPE)
    return random_tree(0, count, outer);
  struct formula *chain = random_tree(0, 1, inner);
  while (chain->count < count) {
    unsigned link = MIN(shape == CHAIN ? 1U : 2U, count - chain->count);
    chain = formula_new(outer, chain, random_tree(chain->count, link, inner));
  }
  return chain;
}

/* `loosest` is the last connective, in order of precedence, that needs no parentheses here. */
static void print_formula(GString *text, const struct formula *formula, enum connective loosest) {
  bool is_enclosed = formula->connective > loosest || (formula->count < 20 && one_in(8));
  g_string_append(text, is_enclosed ? "(" : "");
  if (formula->connective == CONDITION) {
    g_string_append_printf(text, one_in(2) ? "v[%u]" : "(v[%u] > 0)", formula->first);
  } else if (formula->connective == NOT) {
    g_string_append(text, "!");
    print_formula(text, formula->left, NOT);
  } else {
    print_formula(text, formula->left, formula->connective);
    g_string_append(text, formula->connective == AND ? " && " : " || ");
    g_string_append(text, formula->right->first % 8 ? "" : "\n    ");
    print_formula(text, formula->right, formula->connective == AND ? NOT : AND);
  }
  g_string_append(text, is_enclosed ? ")" : "");
}

/* Each evaluates its decision once and returns the outcome. */
static const struct position {
  const char *before, *after;
  bool needs_operator; /* a lone condition is no decision here */
} positions[] = {
    {"if (", ") return 1;\n  return 0;", false},
    {"int r;\n  if (", ") r = 1; else r = 0;\n  return r;", false},
    {"while (", ") return 1;\n  return 0;", false},
    {"int r = 0;\n  for (; ", "; r++) { r = 1; break; }\n  return r;", false},
    {"int r = 0;\n  do stop_if(r++); while (", ");\n  return 0;", false},
    {"return ", " ? 1 : 0;", false},
    {"return ", ";", true},
    {"int r = ", ";\n  return r;", true},
    {"return identity(", ");", true},
};

static void print_function(GString *text, unsigned index, const struct formula *formula) {
  const struct position *position;
  do
    position = &positions[random_below(G_N_ELEMENTS(positions))];
  while (position->needs_operator && formula->count == 1);
  g_string_append_printf(text, "int f%u(const char *v) {\n  %s", index, position->before);
  print_formula(text, formula, OR);
  g_string_append_printf(text, "%s\n}\n", position->after);
}

/* Sets inputs that give this outcome. Uniform inputs would never get far into a long chain. */
static void force_outcome(const struct formula *formula, bool outcome, char *inputs) {
  if (formula->connective == CONDITION) {
    inputs[formula->first] = outcome ? 'T' : 'F';
  } else if (formula->connective == NOT) {
    force_outcome(formula->left, !outcome, inputs);
  } else {
    bool goes_on = formula->connective == AND;
    bool left_decides = outcome != goes_on && random_below(formula->count) < formula->left->count;
    force_outcome(formula->left, left_decides ? outcome : goes_on, inputs);
    force_outcome(formula->right, left_decides ? one_in(2) : outcome, inputs);
  }
}

/* Returns new inputs, or earlier ones with an evaluated condition turned round. */
static char *random_inputs(const struct formula *formula, const GPtrArray *earlier) {
  if (earlier->len == 0 || one_in(3)) {
    char *inputs = g_strnfill(formula->count, 'F');
    force_outcome(formula, one_in(2), inputs);
    return inputs;
  }
  const struct evaluation *model = earlier->pdata[random_below(earlier->len)];
  unsigned turned;
  do
    turned = random_below(formula->count);
  while (model->values[turned] == '-');
  char *inputs = g_strdup(model->inputs);
  inputs[turned] = inputs[turned] == 'T' ? 'F' : 'T';
  return inputs;
}

struct files {
  GString *subject, *driver, *input, *output;
  unsigned function_count;
};

static void add_decision(struct files *files, enum shape shape, unsigned conditions) {
  unsigned index = files->function_count++;
  struct formula *formula = random_formula(shape, conditions);
  print_function(files->subject, index, formula);
  g_string_append_printf(files->driver, "  int f%u(const char *);\n", index);
  g_string_append_printf(files->driver, "  if (index == %u) return f%u(v);\n", index, index);

  g_autoptr(GPtrArray) evaluations = g_ptr_array_new_with_free_func(evaluation_free);
  unsigned tests = conditions > SMALL_CONDITIONS ? LARGE_TESTS : random_below(3 * conditions + 2);
  while (evaluations->len < tests) {
    struct evaluation *test = evaluation_new(formula, random_inputs(formula, evaluations));
    g_ptr_array_add(evaluations, test);
    g_string_append_printf(files->input, "%u %s\n", index, test->inputs);
    g_string_append_printf(files->output, "%d\n", test->outcome);
  }
  print_logic_figures(index, conditions, evaluations);
  formula_free(formula);
}

int main(int argc, char **argv) {
  if (argc != 2)
    g_error("usage: decisions SEED");
  g_random_set_seed((guint32)strtoul(argv[1], NULL, 10));
  struct files files = {
      .subject = g_string_new("int identity(int);\nvoid stop_if(int);\n"),
      .driver = g_string_new("#include \"decisions_driver.h\"\n"
                             "static int call(int index, const char *v) {\n"),
      .input = g_string_new(""),
      .output = g_string_new(""),
  };
  for (unsigned i = 0; i < SMALL_DECISIONS; i++)
    add_decision(&files, ANY_SHAPE, 1 + i % SMALL_CONDITIONS);
  for (enum shape shape = ANY_SHAPE; shape <= CHAIN_OF_PAIRS; shape++) {
    add_decision(&files, shape, 13 + random_below(17));
    add_decision(&files, shape, 30 + random_below(100));
  }
  add_decision(&files, (enum shape)(strtoul(argv[1], NULL, 10) % 3), 1000);

  save_text("subject.c", files.subject);
  save_text("driver.c", g_string_append(files.driver, "  abort();\n}\n"));
  save_text("input.txt", files.input);
  save_text("output.txt", files.output);
  return EXIT_SUCCESS;
}
