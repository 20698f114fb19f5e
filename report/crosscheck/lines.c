/* Compares lines with gcov. A line ran, for us, if an obligation that begins on it is covered. */
#include "report/crosscheck/findings.h"

#include <inttypes.h>

#include "report/obligations.h"

struct line {
  const struct source_file *file;
  uint32_t number;
  bool has_statement, has_run, is_unmeasured;
  bool has_open_statement, has_dead_code;
  bool has_return_like_another; /* it has a return, and its function was left by another */
  uint32_t straight_until;      /* the last line of a visited node that begins here */
};

struct survey {
  GPtrArray *lines; /* struct line *, in the order met */
  GHashTable *index;
  const struct observation *observation;
};

static guint hash_line(const void *key) {
  const struct line *line = key;
  return g_direct_hash(line->file) * 31 + line->number;
}

static gboolean is_same_line(const void *a, const void *b) {
  const struct line *x = a, *y = b;
  return x->file == y->file && x->number == y->number;
}

static struct line *line_at(struct survey *survey, struct place at) {
  struct line key = {.file = file_at(survey->observation->source, at), .number = at.line};
  struct line *line = g_hash_table_lookup(survey->index, &key);
  if (!line) {
    line = g_memdup2(&key, sizeof key);
    g_hash_table_add(survey->index, line);
    g_ptr_array_add(survey->lines, line);
  }
  return line;
}

static void note_obligation(const struct obligation *obligation, void *data) {
  struct line *line = line_at(data, obligation->at);
  bool is_covered = obligation->status == OBLIGATION_COVERED;
  line->has_run |= is_covered;
  line->is_unmeasured |= obligation->status == OBLIGATION_UNMEASURED;
  if (obligation->kind == OBLIGATION_STATEMENT) {
    line->has_statement = true;
    line->has_open_statement |= !is_covered;
  }
}

static void note_returns(struct survey *survey) {
  const struct function *function = survey->observation->function;
  bool was_left = false;
  for (uint32_t e = 0; e < function->exit_count; e++)
    was_left |= is_proved(witness_at(survey->observation, &function->exits[e].reached));
  for (uint32_t e = 0; e < function->exit_count; e++)
    line_at(survey, function->exits[e].at)->has_return_like_another |= was_left;
}

/* Returns whether a path from the entry leads to each node; free it with g_free. */
static bool *reachable_nodes(const struct function *function) {
  bool *is_reachable = g_new0(bool, function->node_count + 1);
  is_reachable[0] = true;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (uint32_t e = 0; e < function->edge_count; e++) {
      const struct flow_edge *edge = &function->edges[e];
      if (is_reachable[edge->from] && !is_reachable[edge->to])
        has_grown = is_reachable[edge->to] = true;
    }
  }
  return is_reachable;
}

static void note_nodes(struct survey *survey) {
  const struct function *function = survey->observation->function;
  g_autofree bool *is_reachable = reachable_nodes(function);
  for (uint32_t n = 0; n < function->node_count; n++) {
    const struct node *node = &function->nodes[n];
    struct line *line = line_at(survey, node->at);
    line->has_dead_code |= !is_reachable[n];
    if (is_proved(witness_at(survey->observation, &node->visited)))
      line->straight_until = MAX(line->straight_until, node->last_line);
  }
}

static void survey_function(struct survey *survey) {
  static const enum criterion criteria[] = {CRITERION_FUNCTION, CRITERION_STATEMENT, CRITERION_CALL,
                                            CRITERION_EXIT, CRITERION_CONDITION};
  for (size_t c = 0; c < G_N_ELEMENTS(criteria); c++)
    obligations_visit(survey->observation, criteria[c], note_obligation, survey);
  note_returns(survey);
  note_nodes(survey);
}

static bool is_next_line_counted(const struct gcov_counts *gcov, const struct line *line) {
  for (uint32_t number = line->number + 1; number <= line->straight_until; number++) {
    const struct gcov_line *next = gcov_line_at(gcov, line->file, number);
    if (next)
      return next->count > 0;
  }
  return false;
}

static enum finding_class classify(const struct gcov_counts *gcov, const struct line *line,
                                   const struct gcov_line *counted) {
  if (line->is_unmeasured)
    return CLASS_UNMEASURED;
  if (!counted)
    return CLASS_NO_CODE;
  if (line->has_run && counted->count == 0)
    return is_next_line_counted(gcov, line) ? CLASS_STRAIGHT_RUN : CLASS_DISAGREEMENT;
  if (!line->has_run && counted->count > 0)
    return line->has_return_like_another && counted->has_unexecuted_block ? CLASS_SHARED_RETURN
                                                                          : CLASS_DISAGREEMENT;
  if (line->has_run && line->has_open_statement && !counted->has_unexecuted_block)
    return line->has_dead_code ? CLASS_DEAD_CODE : CLASS_DISAGREEMENT;
  return CLASS_AGREEMENT;
}

static char *describe(const struct line *line, const struct gcov_line *counted) {
  if (line->has_run && counted->count > 0)
    return g_strdup("a statement on the line did not run, but gcov says that all of it did");
  return g_strdup_printf("the line %s, but gcov counts %" PRIu64,
                         line->has_run ? "ran" : "did not run", counted->count);
}

void compare_lines(struct comparison *comparison) {
  g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) index = g_hash_table_new(hash_line, is_same_line);
  for (unsigned f = 0; f < comparison->observations->len; f++)
    survey_function(&(struct survey){lines, index, comparison->observations->pdata[f]});
  for (unsigned l = 0; l < lines->len; l++) {
    const struct line *line = lines->pdata[l];
    if (!line->has_statement)
      continue;
    const struct gcov_line *counted = gcov_line_at(comparison->gcov, line->file, line->number);
    enum finding_class class = classify(comparison->gcov, line, counted);
    add_finding(comparison, SUBJECT_LINE, class, line->file, line->number,
                counted && class != CLASS_AGREEMENT ? describe(line, counted) : NULL);
  }
}
