/* Picks the functions to work on, and their open obligations. */
#include <string.h>

#include "assist/generate/generation.h"
#include "assist/symbolic/assumption.h"
#include "report/status.h"

static unsigned hash_obligation(const void *key) {
  const struct obligation *o = key;
  return ((o->kind * 31U + o->owner) * 8191U + o->part) * 131U + o->detail;
}

static gboolean is_same_obligation(const void *left, const void *right) {
  const struct obligation *a = left, *b = right;
  return a->kind == b->kind && a->owner == b->owner && a->part == b->part && a->detail == b->detail;
}

struct collection {
  GHashTable *seen;
  GArray *list; /* or NULL */
};

static void collect_open(const struct obligation *obligation, void *data) {
  struct collection *collection = data;
  if (obligation->status == OBLIGATION_OPEN &&
      g_hash_table_add(collection->seen, g_memdup2(obligation, sizeof *obligation)) &&
      collection->list)
    g_array_append_vals(collection->list, obligation, 1);
}

static GHashTable *open_obligations(const struct generation *generation,
                                    const struct observation *observation, GArray *list) {
  struct collection collection = {
      g_hash_table_new_full(hash_obligation, is_same_obligation, g_free, NULL), list};
  for (unsigned c = 0; c < generation->criteria->len; c++)
    obligations_visit(observation, g_array_index(generation->criteria, enum criterion, c),
                      collect_open, &collection);
  return collection.seen;
}

static void collect_uncovered(const struct obligation *obligation, void *seen) {
  if (obligation->status != OBLIGATION_COVERED)
    g_hash_table_add(seen, g_memdup2(obligation, sizeof *obligation));
}

void goal_find_open(const struct goal *goal, const struct observation *observation, bool *is_open) {
  const GArray *criteria = goal->bench->generation->criteria;
  g_autoptr(GHashTable) open =
      g_hash_table_new_full(hash_obligation, is_same_obligation, g_free, NULL);
  for (unsigned c = 0; c < criteria->len; c++)
    obligations_visit(observation, g_array_index(criteria, enum criterion, c), collect_uncovered,
                      open);
  for (unsigned o = 0; o < goal->open->len; o++)
    is_open[o] = g_hash_table_contains(open, open_at(goal, o));
}

void goal_note(struct goal *goal, struct place at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  const struct program *program = goal->bench->program;
  const struct function *function = function_of(goal->source);
  g_autofree char *file = at.line ? shown_name(program_text(program, program->sources[at.source]))
                                  : g_strdup(file_name_of(goal->source));
  g_autofree char *note = g_strdup_printf(
      "%s:%u: in %s: %s", file, at.line ? at.line : function->at.line, function->name, text);
  if (!g_ptr_array_find_with_equal_func(goal->notes, note, g_str_equal, NULL))
    g_ptr_array_add(goal->notes, g_steal_pointer(&note));
}

void kept_test_free(void *data) {
  struct kept_test *kept = data;
  test_case_free(kept->test);
  g_array_unref(kept->probes);
  g_bytes_unref(kept->sets);
  g_array_unref(kept->outputs);
  g_free(kept->name);
  g_free(kept);
}

static void finding_free(void *data) {
  struct finding *finding = data;
  g_free(finding->what);
  g_free(finding->file);
  test_case_free(finding->test);
  g_free(finding);
}

static void goal_free(void *data) {
  struct goal *goal = data;
  for (unsigned o = 0; o < goal->open->len; o++)
    g_free(goal->proofs[o]);
  g_free(goal->proofs);
  g_free(goal->is_covered);
  g_array_unref(goal->open);
  g_clear_pointer(&goal->reach, reach_free);
  g_ptr_array_unref(goal->assumptions);
  g_ptr_array_unref(goal->tests);
  g_ptr_array_unref(goal->findings);
  g_ptr_array_unref(goal->notes);
  g_free(goal);
}

static void bench_free(void *data) {
  struct bench *bench = data;
  g_free(bench->name);
  g_free(bench->folder);
  g_clear_pointer(&bench->program, program_free);
  g_clear_pointer(&bench->harness, unit_free);
  g_ptr_array_unref(bench->goals);
  g_free(bench->problem);
  g_free(bench);
}

static bool is_name_taken(const struct generation *generation, const char *name) {
  for (unsigned b = 0; b < generation->benches->len; b++)
    if (g_ascii_strcasecmp(((struct bench *)generation->benches->pdata[b])->name, name) == 0)
      return true;
  return false;
}

static struct bench *bench_of(struct generation *generation, const struct origin *origin) {
  for (unsigned b = 0; b < generation->benches->len; b++)
    if (((struct bench *)generation->benches->pdata[b])->origin == origin)
      return generation->benches->pdata[b];
  g_autofree char *stem = g_path_get_basename(origin->sources[0]);
  if (strrchr(stem, '.'))
    *strrchr(stem, '.') = '\0';
  g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
  char *name = g_strdup(stem);
  for (unsigned n = 2; is_name_taken(generation, name); n++) {
    g_free(name);
    name = g_strdup_printf("%s_%u", stem, n);
  }
  struct bench *bench = g_new(struct bench, 1);
  *bench = (struct bench){.generation = generation,
                          .origin = origin,
                          .name = name,
                          .folder = g_build_filename(generation->scratch, "units", name, NULL),
                          .goals = g_ptr_array_new()};
  g_ptr_array_add(generation->benches, bench);
  return bench;
}

/* The project's own build of the function, and not that of a suite that was generated before. */
static const struct copy *original_copy(const struct source_function *source) {
  for (unsigned c = 0; c < source->copy_count; c++)
    if (!g_str_has_suffix(source->copies[c].unit->sources[0].path, WRAPPER_SUFFIX))
      return &source->copies[c];
  return source->copies;
}

static void add_goal(struct generation *generation, const struct source_function *source) {
  g_autoptr(Observation) observation = observe(source, generation->project->hits);
  g_autoptr(GArray) open = g_array_new(false, false, sizeof(struct obligation));
  g_hash_table_unref(open_obligations(generation, observation, open));
  if (open->len == 0)
    return;
  const struct copy *copy = original_copy(source);
  struct goal *goal = g_new(struct goal, 1);
  *goal = (struct goal){
      .bench = bench_of(generation, generation->project->origins->pdata[copy->unit_index]),
      .source = source,
      .copy = copy,
      .function = NONE,
      .assumptions = g_ptr_array_new_with_free_func((GDestroyNotify)assumption_free),
      .open = g_array_ref(open),
      .proofs = g_new0(char *, open->len),
      .is_covered = g_new0(bool, open->len),
      .tests = g_ptr_array_new_with_free_func(kept_test_free),
      .findings = g_ptr_array_new_with_free_func(finding_free),
      .notes = g_ptr_array_new_with_free_func(g_free)};
  g_ptr_array_add(generation->goals, goal);
  g_ptr_array_add(goal->bench->goals, goal);
}

bool goals_find(struct generation *generation, char *const *names, GError **error) {
  generation->goals = g_ptr_array_new_with_free_func(goal_free);
  generation->benches = g_ptr_array_new_with_free_func(bench_free);
  g_autoptr(GHashTable) found = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned f = 0; f < generation->project->functions->len; f++) {
    const struct source_function *source = project_function(generation->project, f);
    const char *name = function_of(source)->name;
    if (names && !g_strv_contains((const char *const *)names, name))
      continue;
    g_hash_table_add(found, (char *)name);
    add_goal(generation, source);
  }
  for (; names && *names; names++)
    if (!g_hash_table_contains(found, *names))
      return fail(error, "no measured function is named '%s'; 'structcov report' lists them",
                  *names);
  return true;
}

void goals_free(struct generation *generation) {
  g_clear_pointer(&generation->goals, g_ptr_array_unref);
  g_clear_pointer(&generation->benches, g_ptr_array_unref);
}
