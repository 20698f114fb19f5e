/* Writes a random program as one.c and two.c, with one statement to a line. Run with a number, the
   program changes the statement that has M(that number). It prints a hash of all the values that
   each SEE(k, value) saw.

   Usage: slices SEED */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define FUNCTIONS 6
#define PICK(...)                                                                                  \
  ((const char *[]){__VA_ARGS__}[below(sizeof(const char *[]){__VA_ARGS__} / sizeof(char *))])

static uint64_t state;
static unsigned mutants, watchers, function;
static FILE *out;

static unsigned below(size_t limit) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (unsigned)((state >> 33) % limit);
}

static const char *place(void) {
  if (below(3) > 0)
    return PICK("x", "y", "z", "a", "g0", "g1", "g2", "g3", "own", "s.a", "s.b", "t.a", "t.b");
  return PICK("*p", "*gp", "*q", "r->a", "r->b", "row[0]", "row[2]", "row[x % 3]", "s.v[y % 2]",
              "s.v[1]", "*heap", "*(unsigned *)address", "*s.link", "u.whole", "u.half[1]",
              "t.bits");
}

static void write_value(void) {
  fprintf(out, "(%s", place());
  if (below(2))
    fprintf(out, " * 3 + %s", place());
  fprintf(out, " + %u + M(%u))", below(9), ++mutants);
}

static void write_line(const char *before, const char *after) {
  fputs(before, out);
  write_value();
  fprintf(out, "%s\n", after);
}

static void write_pointer_change(void) {
  const char *first = PICK("&g0", "&g1", "&row[1]", "&t.b", "heap");
  const char *second = PICK("&g2", "&own", "row", "t.v");
  const char *start = PICK("gp = ", "q = ", "s.link = ", "address = (uintptr_t)");
  if (start[0] == 'q')
    second = PICK("&y", "&s.a", "p");
  fprintf(out, "%s(M(%u) ? %s : %s);\n", start, ++mutants, first, second);
}

static void write_call(void) {
  unsigned callee = below(FUNCTIONS);
  if (callee <= function && below(3) > 0)
    callee = function + 1;
  if (callee >= FUNCTIONS)
    return;
  fprintf(out, "if (depth > 0)\n%s = ", PICK("x", "z", "g3"));
  if (below(5) == 0)
    fputs("table[y % 2]", out);
  else
    fprintf(out, "f%u", callee);
  fprintf(out, "(depth - 1, %s, ", PICK("&x", "&g1", "p", "&s.b", "q"));
  fprintf(out, "%s, ", PICK("&s", "&t", "r"));
  write_line("", ");");
}

static void write_block(unsigned nesting, int is_in_loop);

static void write_statement(unsigned nesting, int is_in_loop) {
  unsigned kind = below(nesting < 2 ? 24 : 20);
  if (kind < 9) {
    fputs(place(), out);
    write_line(" = ", ";");
  } else if (kind < 11) {
    write_pointer_change();
  } else if (kind < 14) {
    write_call();
  } else if (kind < 16) {
    fprintf(out, "SEE(%u, %s);\n", watchers++, place());
  } else if (kind == 16) {
    fprintf(out, "if (!M(%u)) %s;\n", ++mutants,
            PICK("s = t", "memcpy(&z, gp, sizeof z)", "memmove(row, s.v, sizeof s.v)", "s = *r"));
  } else if (kind == 17) {
    write_line("y = second(1, ", ");");
  } else if (kind < 20) {
    write_line("if (", " % 5 == 0)");
    const char *jump = is_in_loop ? PICK("break", "continue")
                       : below(4) ? PICK("return z", "goto end")
                                  : PICK("finish()", "ESCAPE");
    fprintf(out, "%s;\n", jump);
  } else if (kind < 23) {
    write_line("if (", " % 2) {");
    write_block(nesting + 1, is_in_loop);
    fputs("} else {\n", out);
    write_block(nesting + 1, is_in_loop);
    fputs("}\n", out);
  } else {
    write_line("for (unsigned i = ", " % 3; i > 0; i--) {");
    write_block(nesting + 1, 1);
    fputs("}\n", out);
  }
}

static void write_block(unsigned nesting, int is_in_loop) {
  for (unsigned n = nesting == 0 ? 7 + below(4) : 1 + below(3); n > 0; n--)
    write_statement(nesting, is_in_loop);
}

static void write_declarations(int uses_longjmp) {
  fputs("#include <setjmp.h>\n#include <stdarg.h>\n#include <stdint.h>\n#include <stdio.h>\n"
        "#include <stdlib.h>\n#include <string.h>\n#define M(n) (mutant == n)\n"
        "#define SEE(k, value) seen[k] = seen[k] * 31 + (value) + 1\n"
        "struct s { unsigned a, b, v[2], bits : 3, *link; };\n"
        "union u { unsigned whole; unsigned short half[2]; };\n"
        "typedef unsigned f(int depth, unsigned *p, struct s *r, unsigned a);\n"
        "extern f f0, f1, f2, f3, f4, f5, *table[2];\n"
        "extern unsigned seen[100], g0, g1, g2, g3, row[3], *gp, *heap, second(int, ...);\n"
        "extern int mutant; extern struct s t; extern union u u; extern uintptr_t address;\n"
        "extern jmp_buf landing; void finish(void);\nstatic unsigned own = 5;\n",
        out);
  fprintf(out, "#define ESCAPE %s\n", uses_longjmp ? "longjmp(landing, 1)" : "return x");
}

static void write_main(int uses_longjmp) {
  fprintf(out,
          "unsigned seen[100], g0 = 1, g1 = 2, g2, g3, row[3], *gp = &g0, *heap;\n"
          "int mutant; struct s t = {.link = &g3}; union u u; uintptr_t address; jmp_buf landing;\n"
          "f *table[2] = {f4, f5};\n"
          "unsigned second(int n, ...) {\nva_list list;\nva_start(list, n);\n"
          "unsigned value = va_arg(list, unsigned);\nva_end(list);\nreturn value;\n}\n"
          "void finish(void) {\nfor (int k = 0; k < %u; k++)\nprintf(\"%%u \", seen[k]);\n"
          "exit(0);\n}\n"
          "int main(int argc, char **argv) {\nmutant = atoi(argv[1]);\n"
          "heap = calloc(1, sizeof *heap);\naddress = (uintptr_t)&g2;\n",
          watchers);
  for (unsigned call = 0; call < 4; call++)
    fprintf(out, "%sf%u(2, &g%u, &t, %u);\n", uses_longjmp ? "if (!setjmp(landing))\n" : "", call,
            call, call);
  fputs("finish();\n}\n", out);
}

int main(int argc, char **argv) {
  if (argc != 2)
    return 2;
  state = strtoull(argv[1], NULL, 10);
  int uses_longjmp = state % 3 == 0;
  for (unsigned unit = 0; unit < 2; unit++) {
    out = fopen(unit == 0 ? "one.c" : "two.c", "w");
    if (!out)
      return 2;
    write_declarations(uses_longjmp);
    for (function = unit; function < FUNCTIONS; function += 2) {
      fprintf(out,
              "unsigned f%u(int depth, unsigned *p, struct s *r, unsigned a) {\n"
              "unsigned x = 1, y = 2, z = 3, *q = &z;\nstruct s s = {.link = &own};\n",
              function);
      write_block(0, 0);
      fprintf(out, "end:\nSEE(%u, %s);\n", watchers++, place());
      write_line("return ", ";\n}");
    }
    if (unit == 1)
      write_main(uses_longjmp);
    if (fclose(out) != 0)
      return 2;
  }
  return 0;
}
