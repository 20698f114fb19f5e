/* Conditioned slices: finds the edges that the assumptions make impossible. */
#include "assist/slice/graph.h"

#include "assist/program/compile.h"
#include "assist/symbolic/assumption.h"
#include "assist/symbolic/proof.h"

static GPtrArray *parse_all(const struct subject *subject, char *const *texts, GError **error) {
  g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)assumption_free);
  for (; *texts; texts++) {
    struct assumption *one = assumption_parse(subject->program, subject->function, *texts, error);
    if (!one)
      return NULL;
    g_ptr_array_add(all, one);
  }
  return g_steal_pointer(&all);
}

static void mark_edges(struct exported_unit *unit, uint32_t function, struct prover *prover) {
  const struct program *program = unit->program;
  g_autofree bool *is_impossible = prove_edges_impossible(prover);
  if (!unit->is_impossible)
    unit->is_impossible = g_new0(bool, program->statements_count);
  struct items code = program->functions[function].statements;
  for (uint32_t s = code.first; s < code.first + code.count; s++)
    unit->is_impossible[s] =
        program->statements[s].kind == STATEMENT_EDGE && is_impossible[program->statements[s].edge];
}

static bool assume_in(struct exported_unit *unit, const struct function *listed, char *const *texts,
                      GError **error) {
  struct subject subject = {unit->program, program_find_function(unit->program, listed), listed,
                            NULL};
  if (subject.function == NONE)
    return fail(error, "%s now compiles to other code; rebuild it", listed->name);
  g_autoptr(GPtrArray) assumptions = parse_all(&subject, texts, error);
  if (!assumptions)
    return false;
  subject.assumptions = assumptions;
  struct prover *prover = prover_new(&subject);
  const char *obstacle = prover_obstacle(prover).what;
  bool is_usable = false;
  if (obstacle)
    fail(error, "--assume cannot be used in %s, which has %s", listed->name, obstacle);
  else if (prover_assumptions_conflict(prover))
    fail(error, "no input of %s meets the assumptions", listed->name);
  else
    is_usable = true;
  if (is_usable)
    mark_edges(unit, subject.function, prover);
  prover_free(prover);
  return is_usable;
}

bool apply_assumptions(const struct project *project, struct exported_unit *units,
                       const struct graph_options *options, GError **error) {
  const struct point *point = options->assumed_at;
  bool is_found = false;
  for (unsigned f = 0; f < project->functions->len; f++) {
    const struct source_function *source = project_function(project, f);
    const struct function *function = function_of(source);
    if (file_at(source, function->at) != point->file || point->line < function->at.line ||
        point->line > function->last_line)
      continue;
    is_found = true;
    for (const struct copy *copy = source->copies; copy < source->copies + source->copy_count;
         copy++)
      if (!assume_in(&units[copy->unit_index], copy->function, options->assumptions, error))
        return false;
  }
  return is_found || fail(error, "--assume is about a function's inputs, but %s:%u is in none",
                          point->file->name, point->line);
}
