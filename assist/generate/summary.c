/* Tells what became of each open obligation. */
#include <stdio.h>

#include "assist/generate/writer.h"
#include "assist/program/compile.h"
#include "model/printable.h"
#include "report/describe.h"

struct counts {
  unsigned open, covered, infeasible, tests, findings;
};

/* Paths and conditions are the user's text, and may hold control characters. */
static void print_line(GString *line) {
  g_autofree char *shown = printable(line->str);
  puts(shown);
  g_string_truncate(line, 0);
}

static void append_counts(GString *line, struct counts counts) {
  g_string_append_printf(line, ": %u open, %u covered, %u infeasible, %u unknown; %u test%s",
                         counts.open, counts.covered, counts.infeasible,
                         counts.open - counts.covered - counts.infeasible, counts.tests,
                         counts.tests == 1 ? "" : "s");
}

static void append_finding(GString *line, const struct goal *goal, const struct finding *finding) {
  g_autofree char *directory = compile_directory(goal->bench->origin);
  g_autofree char *path = finding->file ? g_canonicalize_filename(finding->file, directory) : NULL;
  if (path && !g_str_has_prefix(path, goal->bench->generation->scratch)) {
    g_autofree char *name = shown_name(path);
    g_string_append_printf(line, "%s:%u", name, finding->line);
  } else {
    g_string_append_printf(line, "%s:%u", file_name_of(goal->source),
                           function_of(goal->source)->at.line);
  }
  g_string_append_printf(line, ": finding in %s: %s, with ", goal->copy->function->name,
                         finding->what);
  append_inputs(line, goal, finding->test);
}

static void print_goal(GString *line, const struct goal *goal, struct counts *total) {
  struct counts counts = {.open = goal->open->len, .tests = goal->tests->len};
  g_autoptr(Observation) observation =
      observe(goal->source, goal->bench->generation->project->hits);
  for (unsigned o = 0; o < goal->open->len; o++) {
    counts.covered += goal->is_covered[o];
    counts.infeasible += goal->proofs[o] != NULL;
  }
  append_function_name(line, goal->source);
  append_counts(line, counts);
  if (goal->bench->generation->shows_times)
    g_string_append_printf(line, "; %.2f s", goal->seconds);
  print_line(line);
  for (unsigned o = 0; o < goal->open->len; o++) {
    if (goal->is_covered[o])
      continue;
    g_string_append(line, "  ");
    append_location(line, goal->source, open_at(goal, o)->at);
    g_string_append(line, goal->proofs[o] ? ": infeasible: " : ": unknown: ");
    describe_obligation(line, observation, open_at(goal, o));
    if (goal->proofs[o])
      g_string_append_printf(line, ". %s", goal->proofs[o]);
    print_line(line);
  }
  for (unsigned f = 0; f < goal->findings->len; f++) {
    append_finding(g_string_append(line, "  "), goal, goal->findings->pdata[f]);
    print_line(line);
  }
  for (unsigned n = 0; n < goal->notes->len; n++) {
    g_string_append_printf(line, "  %s", (char *)goal->notes->pdata[n]);
    print_line(line);
  }
  *total = (struct counts){total->open + counts.open, total->covered + counts.covered,
                           total->infeasible + counts.infeasible, total->tests + counts.tests,
                           total->findings + goal->findings->len};
}

void summary_print(const struct generation *generation) {
  g_autoptr(GString) line = g_string_new(NULL);
  struct counts total = {0};
  for (unsigned g = 0; g < generation->goals->len; g++)
    print_goal(line, generation->goals->pdata[g], &total);
  append_counts(g_string_append(line, "In all"), total);
  g_string_append_printf(line, ", %u finding%s", total.findings, total.findings == 1 ? "" : "s");
  print_line(line);
  if (total.infeasible > 0)
    puts("The proofs hold if " PROOF_PREMISES ".");
}
