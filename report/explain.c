/* Chooses which of a function's gaps to tell, and orders them.

   One missing test leaves gaps under many criteria, so by default a gap is told under the criterion
   that says most: MC/DC stands for branches, decisions and conditions; du-paths for pairs and
   definitions; statements for the calls, returns, nodes and edges in them. */
#include "report/explain.h"

#include <inttypes.h>

#include "report/describe.h"
#include "report/justify/target.h"
#include "report/notes.h"

struct gaps {
  const struct explanation *explanation;
  const struct observation *observation;
  const struct function *function;
  enum criterion criterion; /* the one being visited */
  GArray *kept;             /* struct obligation */
  struct tally *of_decision, *of_variable;
  bool (*has_told_outcome)[2]; /* of each decision */
  uint64_t in_focus;
  bool has_control_gap;
  GHashTable *unrun_lines; /* of the statements that never began */
  gap_visitor *visit;      /* or NULL */
  void *data;
};

static bool is_in_focus_at(const struct explanation *explanation, struct place at) {
  struct focus focus = explanation->focus;
  return !focus.file || is_place_in(explanation->observation->source, at, focus.file, focus.line);
}

static bool is_mcdc(const struct obligation *gap) {
  return gap->kind == OBLIGATION_UNIQUE_CAUSE || gap->kind == OBLIGATION_MASKING;
}

static bool is_in_focus(const struct gaps *gaps, const struct obligation *obligation) {
  struct place also = obligation->at;
  if (is_mcdc(obligation) || obligation->kind == OBLIGATION_VALUE)
    also = gaps->function->decisions[obligation->owner].at;
  if (obligation->kind == OBLIGATION_CASE)
    also = gaps->function->switches[obligation->owner].at;
  if (obligation->kind == OBLIGATION_PAIR || obligation->kind == OBLIGATION_DU_PATH) {
    const struct variable *variable = &gaps->function->variables[obligation->owner];
    also = variable->definitions[variable->pairs[obligation->part].definition].at;
  }
  return obligation->kind == OBLIGATION_UNLISTED ||
         is_in_focus_at(gaps->explanation, obligation->at) ||
         is_in_focus_at(gaps->explanation, also);
}

/* Tells whether an earlier line already says that such obligations are unmeasured. */
static bool repeats_unmeasured(const struct gaps *gaps, const struct obligation *gap) {
  if (gap->status != OBLIGATION_UNMEASURED || gaps->kept->len == 0)
    return false;
  const struct obligation *last =
      &g_array_index(gaps->kept, struct obligation, gaps->kept->len - 1);
  return last->status == gap->status && last->kind == gap->kind && last->owner == gap->owner;
}

/* A justified MC/DC gap is not told, so it cannot stand for another. */
static bool has_open_mcdc(const struct gaps *gaps, uint32_t decision) {
  const struct tally *tally = &gaps->of_decision[decision];
  return tally->covered + tally->justified + tally->unmeasured < tally->total;
}

/* The only condition of a decision has no values but its outcomes. */
static bool is_value_of_told_outcome(const struct gaps *gaps, const struct obligation *gap) {
  const bool *is_told = gaps->has_told_outcome[gap->owner];
  return gaps->function->decisions[gap->owner].condition_count == 1 && (is_told[0] || is_told[1]);
}

static bool is_told_otherwise(const struct gaps *gaps, const struct obligation *gap) {
  const struct function *function = gaps->function;
  switch (gap->kind) {
  case OBLIGATION_UNLISTED:
    return gaps->criterion != (function->is_opaque ? CRITERION_FUNCTION : CRITERION_ALL_USES);
  case OBLIGATION_EXIT:
  case OBLIGATION_CALL:
    return g_hash_table_contains(gaps->unrun_lines, GUINT_TO_POINTER(gap->at.line));
  case OBLIGATION_OUTCOME:
    return has_open_mcdc(gaps, gap->owner) || gaps->has_told_outcome[gap->owner][gap->detail];
  case OBLIGATION_VALUE:
    return has_open_mcdc(gaps, gap->owner) || is_value_of_told_outcome(gaps, gap);
  case OBLIGATION_NODE:
  case OBLIGATION_EDGE:
  case OBLIGATION_ROUTE:
    return gaps->has_control_gap;
  case OBLIGATION_PAIR:
    return function->variables[gap->owner].pairs[gap->part].du_path_count > 0;
  default:
    return false;
  }
}

static void collect(const struct obligation *obligation, void *data) {
  struct gaps *gaps = data;
  if (is_mcdc(obligation))
    tally_obligation(&gaps->of_decision[obligation->owner], obligation);
  if (obligation->kind == OBLIGATION_DU_PATH)
    tally_obligation(&gaps->of_variable[obligation->owner], obligation);
  if (!is_in_focus(gaps, obligation))
    return;
  gaps->in_focus++;
  if (obligation->status == OBLIGATION_COVERED || obligation->status == OBLIGATION_JUSTIFIED)
    return;
  if (gaps->explanation->focus.criterion == CRITERION_COUNT &&
      (is_told_otherwise(gaps, obligation) || repeats_unmeasured(gaps, obligation)))
    return;
  g_array_append_vals(gaps->kept, obligation, 1);
  if (obligation->kind == OBLIGATION_OUTCOME) {
    bool *is_told = gaps->has_told_outcome[obligation->owner];
    is_told[obligation->detail] = true;
    is_told[true] |= obligation->status == OBLIGATION_UNMEASURED; /* one line stands for both */
  }
  if (obligation->kind == OBLIGATION_STATEMENT)
    g_hash_table_add(gaps->unrun_lines, GUINT_TO_POINTER(obligation->at.line));
}

static void collect_criterion(struct gaps *gaps, enum criterion criterion) {
  gaps->criterion = criterion;
  obligations_visit(gaps->observation, criterion, collect, gaps);
}

static bool is_open_mcdc(const struct obligation *gap) {
  return is_mcdc(gap) && gap->status == OBLIGATION_OPEN;
}

/* The conditions of one decision stay together. */
static int compare_by_place(const void *left, const void *right, void *data) {
  const struct function *function = data;
  const struct obligation *gaps[2] = {left, right};
  uint64_t keys[2];
  for (int i = 0; i < 2; i++) {
    struct place at = is_open_mcdc(gaps[i]) ? function->decisions[gaps[i]->owner].at : gaps[i]->at;
    keys[i] = (uint64_t)at.line << 32 | at.column;
  }
  return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

static void collect_causes(struct gaps *gaps, unsigned groups) {
  static const enum criterion control[] = {
      CRITERION_FUNCTION, CRITERION_STATEMENT, CRITERION_CALL,      CRITERION_EXIT, CRITERION_MCDC,
      CRITERION_BRANCH,   CRITERION_DECISION,  CRITERION_CONDITION, CRITERION_NODE, CRITERION_EDGE};
  for (size_t c = 0; c < G_N_ELEMENTS(control); c++) {
    gaps->has_control_gap = gaps->kept->len > 0;
    collect_criterion(gaps, control[c]);
  }
  g_array_sort_with_data(gaps->kept, compare_by_place, (void *)gaps->function);
  if (criterion_is_in(CRITERION_ALL_DU_PATHS, groups)) {
    collect_criterion(gaps, CRITERION_ALL_USES);
    collect_criterion(gaps, CRITERION_ALL_DU_PATHS);
  }
  static const enum criterion further[] = {CRITERION_EDGE_PAIR, CRITERION_PRIME_PATH,
                                           CRITERION_PATH, CRITERION_COUPLING};
  for (size_t c = 0; c < G_N_ELEMENTS(further); c++)
    if (criterion_is_in(further[c], groups))
      collect_criterion(gaps, further[c]);
}

void explain_heading(const struct explanation *explanation, struct place at, const char *what,
                     const struct tally *tally) {
  GString *output = explanation->output;
  append_location(output, explanation->observation->source, at);
  g_string_append_printf(output, ": %s %" PRIu64 "/%" PRIu64 " in ", what, tally->covered,
                         tally->total);
  append_function_name(output, explanation->observation->source);
  g_string_append_c(output, '\n');
}

/* Tells whether `next` belongs in the same block as the gap before it. */
static bool continues_block(const struct gaps *gaps, const struct obligation *next) {
  const struct obligation *last = next - 1;
  if (next->kind != last->kind || next->status != OBLIGATION_OPEN || last->status != next->status)
    return false;
  if (next->kind == OBLIGATION_STATEMENT)
    return next->owner == last->owner + 1 && gaps->explanation->focus.criterion == CRITERION_COUNT;
  return (is_mcdc(next) || next->kind == OBLIGATION_DU_PATH || next->kind == OBLIGATION_ROUTE) &&
         next->owner == last->owner;
}

static void tell_routes(const struct gaps *gaps, const struct obligation *block, unsigned count) {
  GString *output = gaps->explanation->output;
  unsigned shown =
      gaps->explanation->focus.criterion == CRITERION_COUNT ? MIN(count, PATHS_SHOWN) : count;
  for (unsigned r = 0; r < shown; r++)
    describe_gap(output, gaps->observation, &block[r]);
  if (shown < count)
    g_string_append_printf(output,
                           "  and %u more; --criterion=%s lists all, and --paths plans tests\n",
                           count - shown, criterion_name(CRITERION_EDGE_PAIR + block->owner));
}

static void tell_block(const struct gaps *gaps, const struct obligation *block, unsigned count) {
  const struct explanation *explanation = gaps->explanation;
  GString *output = explanation->output;
  if (is_open_mcdc(block)) {
    explain_conditions(explanation, block, count, &gaps->of_decision[block->owner]);
  } else if (block->kind == OBLIGATION_DU_PATH && block->status == OBLIGATION_OPEN) {
    explain_du_paths(explanation, block, count, &gaps->of_variable[block->owner]);
  } else if (block->kind == OBLIGATION_ROUTE) {
    tell_routes(gaps, block, count);
  } else {
    describe_gap(output, gaps->observation, block);
    if (count > 1)
      g_string_append_printf(g_string_truncate(output, output->len - 1),
                             " and the next %u, to line %u\n", count - 1, block[count - 1].at.line);
  }
  if (gaps->visit)
    gaps->visit(explanation, block, gaps->data);
}

static void tell_gaps(const struct gaps *gaps) {
  const struct obligation *kept = &g_array_index(gaps->kept, struct obligation, 0);
  /* In a whole file's listing, that a function never ran is all there is to say about it. */
  struct focus focus = gaps->explanation->focus;
  if (kept->kind == OBLIGATION_ENTRY && kept->status == OBLIGATION_OPEN &&
      (focus.file || gaps->visit) && focus.line == 0) {
    tell_block(gaps, kept, 1);
    return;
  }
  for (unsigned first = 0, end = 1; first < gaps->kept->len; first = end++) {
    while (end < gaps->kept->len && continues_block(gaps, &kept[end]))
      end++;
    tell_block(gaps, &kept[first], end - first);
  }
}

static void tell_notes(const struct explanation *explanation) {
  g_autoptr(GArray) notes = notes_of(explanation->observation->function);
  for (unsigned n = 0; n < notes->len; n++) {
    const struct note *note = &g_array_index(notes, struct note, n);
    if (!is_in_focus_at(explanation, note->at))
      continue;
    append_location(explanation->output, explanation->observation->source, note->at);
    g_string_append_printf(explanation->output, ": note: `%s`: %s\n", note->text,
                           note_meaning(note->kind));
  }
}

static bool find_and_tell_gaps(const struct explanation *explanation, uint64_t *in_focus,
                               gap_visitor *visit, void *data) {
  const struct function *function = explanation->observation->function;
  g_autoptr(GArray) kept = g_array_new(false, false, sizeof(struct obligation));
  g_autoptr(GHashTable) unrun_lines = g_hash_table_new(NULL, NULL);
  g_autofree struct tally *of_decision = g_new0(struct tally, function->decision_count);
  g_autofree struct tally *of_variable = g_new0(struct tally, function->variable_count);
  g_autofree void *outcomes = g_new0(bool, 2UL * function->decision_count);
  struct gaps gaps = {.explanation = explanation,
                      .observation = explanation->observation,
                      .function = function,
                      .kept = kept,
                      .of_decision = of_decision,
                      .of_variable = of_variable,
                      .has_told_outcome = outcomes,
                      .unrun_lines = unrun_lines,
                      .visit = visit,
                      .data = data};
  if (explanation->focus.criterion == CRITERION_COUNT)
    collect_causes(&gaps, explanation->groups);
  else
    collect_criterion(&gaps, explanation->focus.criterion);
  if (kept->len > 0)
    tell_gaps(&gaps);
  if (kept->len > 0 && explanation->first_gap && explanation->first_gap->len == 0)
    append_target(explanation->first_gap, explanation->observation->source,
                  &g_array_index(kept, struct obligation, 0));
  *in_focus += gaps.in_focus;
  return kept->len > 0;
}

bool explain_function(const struct explanation *explanation, uint64_t *in_focus) {
  bool has_gaps = find_and_tell_gaps(explanation, in_focus, NULL, NULL);
  if (explanation->focus.criterion == CRITERION_COUNT)
    tell_notes(explanation);
  return has_gaps;
}

void explain_each_gap(const struct explanation *explanation, gap_visitor *visit, void *data) {
  find_and_tell_gaps(explanation, &(uint64_t){0}, visit, data);
}
