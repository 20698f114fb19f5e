/* Writes three units of random functions that share globals, runs them in an interpreter that keeps
   the latest write of each global, and prints the coupling figures that they must earn.
   usage: coupling SEED    writes subject0.c to subject2.c, driver.c, input.txt and output.txt */
#include "testsuite/reference/common.h"

#include <stdlib.h>

enum { UNITS = 3, FUNCTIONS = 12, MAX_STATEMENTS = 6, STATEMENTS = FUNCTIONS * MAX_STATEMENTS };
enum { TESTS = 25, GUARD_BITS = 4, SHARED_CELLS = 8, CELLS = 11, ALL_CELLS = CELLS * UNITS };

static const char declarations[] = "struct two { unsigned x, y; };\n"
                                   "struct nest { unsigned a; struct two in; };\n"
                                   "extern unsigned g, h, array[2];\n"
                                   "extern struct nest s;\n"
                                   "extern _Thread_local unsigned local;\n";

/* A cell holds one number. The statics have the same names in every unit. */
static const char *const cell_names[CELLS] = {"array[0]", "array[1]", "g",   "h",   "local", "s.a",
                                              "s.in.x",   "s.in.y",   "own", "t.x", "t.y"};

static const struct {
  const char *name;
  unsigned first_cell;
} structures[] = {{"s.in", 6}, {"t", 9}};

enum kind { READ, TEST, WRITE, UPDATE, STORE_RESULT, READ_WHOLE, WRITE_WHOLE, CALL, KINDS };

struct statement {
  enum kind kind;
  unsigned cell, structure, callee;
  unsigned guard; /* it runs if the parameter has this bit; 0 for always */
};

static struct statement statements[STATEMENTS];
static unsigned statement_counts[FUNCTIONS];
static unsigned values[ALL_CELLS];
static unsigned latest_write[ALL_CELLS];                 /* a statement plus one, by global */
static bool was_seen[STATEMENTS][ALL_CELLS][STATEMENTS]; /* by read, global and write */

static unsigned function_of(unsigned statement) { return statement / MAX_STATEMENTS; }

static unsigned width_of(unsigned index) {
  enum kind kind = statements[index].kind;
  return kind == READ_WHOLE || kind == WRITE_WHOLE ? 2 : kind != CALL;
}

static unsigned cell_of(unsigned index, unsigned part) {
  unsigned cell = statements[index].cell + part;
  return cell < SHARED_CELLS ? cell : cell + function_of(index) % UNITS * CELLS;
}

/* The array is one global. */
static unsigned global_of(unsigned index, unsigned part) { return MAX(cell_of(index, part), 1); }

static bool reads(enum kind kind) {
  return kind == READ || kind == TEST || kind == UPDATE || kind == READ_WHOLE;
}

static bool writes(enum kind kind) {
  return kind == WRITE || kind == UPDATE || kind == STORE_RESULT || kind == WRITE_WHOLE;
}

static struct statement random_statement(unsigned function) {
  struct statement statement = {.kind = random_below(KINDS)};
  statement.cell = random_below(CELLS);
  statement.structure = random_below(G_N_ELEMENTS(structures));
  statement.guard = one_in(2) ? 0 : 1U << random_below(GUARD_BITS);
  if (statement.kind == READ_WHOLE || statement.kind == WRITE_WHOLE)
    statement.cell = structures[statement.structure].first_cell;
  if (function > 0)
    statement.callee = random_below(function);
  else if (statement.kind == CALL || statement.kind == STORE_RESULT)
    statement.kind = WRITE;
  return statement;
}

static char *text_of(struct statement statement) {
  const char *cell = cell_names[statement.cell], *whole = structures[statement.structure].name;
  switch (statement.kind) {
  case READ:
    return g_strdup_printf("sum = sum * 3 + %s;", cell);
  case TEST:
    return g_strdup_printf("if (%s & 1) sum++;", cell);
  case WRITE:
    return g_strdup_printf("%s = sum;", cell);
  case UPDATE:
    return g_strdup_printf("%s += sum;", cell);
  case STORE_RESULT:
    return g_strdup_printf("%s = f%u(sum);", cell, statement.callee);
  case READ_WHOLE:
    return g_strdup_printf("struct two copy = %s; sum = (sum * 3 + copy.x) * 3 + copy.y;", whole);
  case WRITE_WHOLE:
    return g_strdup_printf("%s = (struct two){sum, sum};", whole);
  default:
    return g_strdup_printf("sum = f%u(sum);", statement.callee);
  }
}

static void add_function(GString *text, unsigned function) {
  g_string_append_printf(text, "unsigned f%u(unsigned p) {\n  unsigned sum = p;\n", function);
  statement_counts[function] = 1 + random_below(MAX_STATEMENTS);
  for (unsigned i = 0; i < statement_counts[function]; i++) {
    struct statement statement = random_statement(function);
    statements[function * MAX_STATEMENTS + i] = statement;
    g_autofree char *action = text_of(statement);
    if (statement.guard)
      g_string_append_printf(text, "  if (p & %u)", statement.guard);
    g_string_append_printf(text, "  { %s }\n", action);
  }
  g_string_append(text, "  return sum;\n}\n");
}

static void save_program(void) {
  g_autoptr(GString) header = g_string_new(declarations);
  g_autoptr(GString) names = g_string_new("");
  for (unsigned function = 0; function < FUNCTIONS; function++) {
    g_string_append_printf(header, "extern unsigned f%u(unsigned);\n", function);
    g_string_append_printf(names, "f%u, ", function);
  }
  for (unsigned unit = 0; unit < UNITS; unit++) {
    GString *text = g_string_new(header->str);
    g_string_append(text, "static unsigned own;\nstatic struct two t;\n");
    if (unit == 0)
      g_string_append(text, "unsigned g, array[2];\nstruct nest s;\n");
    for (unsigned function = unit; function < FUNCTIONS; function += UNITS)
      add_function(text, function);
    g_autofree char *name = g_strdup_printf("subject%u.c", unit);
    save_text(name, text);
  }
  GString *driver = g_string_new(header->str);
  g_string_append_printf(driver,
                         "#include <stdio.h>\n"
                         "unsigned h;\n_Thread_local unsigned local;\n"
                         "int main(void) {\n"
                         "  unsigned (*functions[])(unsigned) = {%s}, index, p;\n"
                         "  while (scanf(\"%%u %%u\", &index, &p) == 2)\n"
                         "    printf(\"%%u\\n\", functions[index](p));\n"
                         "}\n",
                         names->str);
  save_text("driver.c", driver);
}

static unsigned load(unsigned index, unsigned part) {
  unsigned global = global_of(index, part);
  if (latest_write[global])
    was_seen[index][global][latest_write[global] - 1] = true;
  return values[cell_of(index, part)];
}

static unsigned run(unsigned function, unsigned p);

/* Returns the new sum. */
static unsigned execute(unsigned index, unsigned sum) {
  enum kind kind = statements[index].kind;
  if (kind == CALL)
    return run(statements[index].callee, sum);
  if (kind == TEST)
    return sum + (load(index, 0) & 1);
  unsigned value = kind == STORE_RESULT ? run(statements[index].callee, sum) : sum;
  for (unsigned part = 0; part < width_of(index); part++)
    if (writes(kind)) {
      values[cell_of(index, part)] = kind == UPDATE ? load(index, part) + value : value;
      latest_write[global_of(index, part)] = index + 1;
    } else {
      sum = sum * 3 + load(index, part);
    }
  return sum;
}

static unsigned run(unsigned function, unsigned p) {
  unsigned sum = p, first = function * MAX_STATEMENTS;
  for (unsigned i = first; i < first + statement_counts[function]; i++)
    if (!statements[i].guard || p & statements[i].guard)
      sum = execute(i, sum);
  return sum;
}

static void count_pairs(struct figure *figure, unsigned read, unsigned global) {
  for (unsigned writer = 0; writer < FUNCTIONS; writer++)
    for (unsigned i = 0; writer != function_of(read) && i < statement_counts[writer]; i++) {
      unsigned write = writer * MAX_STATEMENTS + i;
      for (unsigned part = 0; writes(statements[write].kind) && part < width_of(write); part++)
        if (global_of(write, part) == global)
          count_obligation(figure, was_seen[read][global][write]);
    }
}

int main(int argc, char **argv) {
  if (argc != 2)
    g_error("usage: coupling SEED");
  g_random_set_seed((guint32)strtoul(argv[1], NULL, 10));
  save_program();
  GString *input = g_string_new(""), *output = g_string_new("");
  for (unsigned i = 0; i < TESTS; i++) {
    unsigned function = random_below(FUNCTIONS), p = random_below(1U << GUARD_BITS);
    g_string_append_printf(input, "%u %u\n", function, p);
    g_string_append_printf(output, "%u\n", run(function, p));
  }
  save_text("input.txt", input);
  save_text("output.txt", output);

  for (unsigned function = 0; function < FUNCTIONS; function++) {
    struct figure figure = {0};
    for (unsigned i = 0; i < statement_counts[function]; i++) {
      unsigned read = function * MAX_STATEMENTS + i;
      for (unsigned part = 0; reads(statements[read].kind) && part < width_of(read); part++)
        count_pairs(&figure, read, global_of(read, part));
    }
    print_figure(function, "coupling", figure);
  }
  return EXIT_SUCCESS;
}
