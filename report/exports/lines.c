/* Files each function's obligations under their lines. */
#include "report/exports/lines.h"

#include <string.h>

#include "report/number_order.h"
#include "report/obligations.h"

/* A file that is still being filled. */
struct draft {
  struct line_file *file;
  GHashTable *line_by_number;
  GHashTable *function_names;
};

struct filing {
  GPtrArray *files;
  GHashTable *drafts; /* by struct source_file * */
  const struct observation *observation;
  struct line_function *function;
  bool *was_decided, *was_switched;
};

static void free_line(void *data) {
  struct line *line = data;
  g_array_unref(line->branches);
  g_array_unref(line->conditions);
  g_free(line);
}

static void free_file(void *data) {
  struct line_file *file = data;
  g_ptr_array_unref(file->lines);
  g_ptr_array_unref(file->functions);
  g_string_chunk_free(file->names);
  g_free(file);
}

static void free_draft(void *data) {
  struct draft *draft = data;
  g_hash_table_unref(draft->line_by_number);
  g_hash_table_unref(draft->function_names);
  g_free(draft);
}

static struct draft *draft_at(const struct filing *filing, struct place at) {
  const struct source_file *source = file_at(filing->observation->source, at);
  struct draft *draft = g_hash_table_lookup(filing->drafts, source);
  if (draft)
    return draft;
  struct line_file *file = g_new(struct line_file, 1);
  *file = (struct line_file){source, g_ptr_array_new_with_free_func(free_line),
                             g_ptr_array_new_with_free_func(g_free), g_string_chunk_new(256)};
  g_ptr_array_add(filing->files, file);
  draft = g_new(struct draft, 1);
  *draft =
      (struct draft){file, g_hash_table_new(NULL, NULL), g_hash_table_new(g_str_hash, g_str_equal)};
  g_hash_table_insert(filing->drafts, (void *)source, draft);
  return draft;
}

static struct line *line_at(const struct filing *filing, struct place at) {
  struct draft *draft = draft_at(filing, at);
  uint32_t number = MAX(at.line, 1); /* `#line 0` is a number that no consumer takes */
  struct line *line = g_hash_table_lookup(draft->line_by_number, GUINT_TO_POINTER(number));
  if (line)
    return line;
  line = g_new(struct line, 1);
  *line = (struct line){.number = number,
                        .function = filing->function->name,
                        .branches = g_array_new(false, false, sizeof(bool)),
                        .conditions = g_array_new(false, false, sizeof(struct line_condition))};
  g_ptr_array_add(draft->file->lines, line);
  g_hash_table_insert(draft->line_by_number, GUINT_TO_POINTER(number), line);
  return line;
}

/* Two units can define one name at different lines of a file, under #if. */
static struct line_function *add_function(const struct filing *filing) {
  const struct function *function = filing->observation->function;
  struct draft *draft = draft_at(filing, function->at);
  g_autoptr(GString) name = g_string_new(NULL);
  append_function_name(name, filing->observation->source);
  while (g_hash_table_contains(draft->function_names, name->str))
    g_string_append_printf(name, "@%u", function->at.line);
  struct line_function *added = g_new(struct line_function, 1);
  *added = (struct line_function){.name = g_string_chunk_insert(draft->file->names, name->str),
                                  .at = function->at,
                                  .last_line = MAX(function->last_line, function->at.line)};
  added->at.line = MAX(added->at.line, 1);
  g_hash_table_add(draft->function_names, (void *)added->name);
  g_ptr_array_add(draft->file->functions, added);
  return added;
}

static void file_code(const struct obligation *obligation, void *data) {
  const struct filing *filing = data;
  bool is_covered = obligation->status == OBLIGATION_COVERED;
  switch (obligation->kind) {
  case OBLIGATION_ENTRY:
    filing->function->was_entered = is_covered;
    ratio_count(&line_at(filing, obligation->at)->code, is_covered);
    break;
  case OBLIGATION_STATEMENT:
    ratio_count(&line_at(filing, obligation->at)->code, is_covered);
    break;
  case OBLIGATION_OUTCOME:
    filing->was_decided[obligation->owner] |= is_covered;
    break;
  default:
    ratio_count(obligation->kind == OBLIGATION_NODE ? &filing->function->nodes
                                                    : &filing->function->exits,
                is_covered);
  }
}

static void file_branch(const struct obligation *obligation, void *data) {
  const struct filing *filing = data;
  bool is_taken = obligation->status == OBLIGATION_COVERED;
  struct place at = obligation->at;
  if (obligation->kind == OBLIGATION_CASE) {
    at = filing->observation->function->switches[obligation->owner].at;
    filing->was_switched[obligation->owner] |= is_taken;
  }
  g_array_append_val(line_at(filing, at)->branches, is_taken);
}

static void file_condition(const struct obligation *obligation, void *data) {
  const struct filing *filing = data;
  const struct decision *decision = &filing->observation->function->decisions[obligation->owner];
  const uint32_t *unmasked =
      filing->observation->decisions[obligation->owner].conditions[obligation->part].unmasked;
  struct line_condition condition = {decision->conditions[obligation->part].text,
                                     obligation->part,
                                     decision->condition_count,
                                     obligation->status == OBLIGATION_COVERED,
                                     {unmasked[false] != NONE, unmasked[true] != NONE}};
  g_array_append_val(line_at(filing, decision->at)->conditions, condition);
}

static void file_obligations(struct filing *filing) {
  static const enum criterion of_code[] = {CRITERION_FUNCTION, CRITERION_STATEMENT,
                                           CRITERION_DECISION, CRITERION_NODE, CRITERION_EXIT};
  const struct function *function = filing->observation->function;
  filing->was_decided = g_new0(bool, function->decision_count);
  filing->was_switched = g_new0(bool, function->switch_count);
  for (size_t c = 0; c < G_N_ELEMENTS(of_code); c++)
    obligations_visit(filing->observation, of_code[c], file_code, filing);
  obligations_visit(filing->observation, CRITERION_BRANCH, file_branch, filing);
  obligations_visit(filing->observation, CRITERION_MCDC, file_condition, filing);
  for (uint32_t d = 0; d < function->decision_count; d++)
    if (!function->decisions[d].is_constant)
      ratio_count(&line_at(filing, function->decisions[d].at)->code, filing->was_decided[d]);
  for (uint32_t s = 0; s < function->switch_count; s++)
    ratio_count(&line_at(filing, function->switches[s].at)->code, filing->was_switched[s]);
  g_free(filing->was_decided);
  g_free(filing->was_switched);
}

/* Nothing says which lines of an unmeasured function hold code, so all of them count against it. */
static void file_unmeasured_lines(const struct filing *filing) {
  enum { MOST_LINES = 100000 }; /* #line can stretch a function over billions */
  struct place at = filing->function->at;
  uint32_t last_line = CLAMP(filing->function->last_line, at.line, at.line + MOST_LINES);
  for (; at.line <= last_line; at.line++)
    ratio_count(&line_at(filing, at)->code, false);
}

static int compare_lines(const void *left, const void *right) {
  uint32_t a = (*(struct line *const *)left)->number;
  uint32_t b = (*(struct line *const *)right)->number;
  return ORDER(a, b);
}

static int compare_files(const void *left, const void *right) {
  return strcmp((*(struct line_file *const *)left)->source->name,
                (*(struct line_file *const *)right)->source->name);
}

GPtrArray *lines_of_project(const struct project *project) {
  GPtrArray *files = g_ptr_array_new_with_free_func(free_file);
  g_autoptr(GHashTable) drafts = g_hash_table_new_full(NULL, NULL, NULL, free_draft);
  for (unsigned f = 0; f < project->functions->len; f++) {
    g_autoptr(Observation) observation = observe(project_function(project, f), project->hits);
    struct filing filing = {.files = files, .drafts = drafts, .observation = observation};
    filing.function = add_function(&filing);
    if (observation->function->is_opaque)
      file_unmeasured_lines(&filing);
    else
      file_obligations(&filing);
  }
  g_ptr_array_sort(files, compare_files);
  for (unsigned f = 0; f < files->len; f++)
    g_ptr_array_sort(((struct line_file *)files->pdata[f])->lines, compare_lines);
  return files;
}

struct ratio branches_of_line(const struct line *line) {
  struct ratio branches = {0};
  for (unsigned b = 0; b < line->branches->len; b++)
    ratio_count(&branches, g_array_index(line->branches, bool, b));
  return branches;
}
