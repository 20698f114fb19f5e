/* Compares masking MC/DC with gcov's. gcov gives a decision only a line and a size, so each of ours
   takes one of that size on its lines: first those that agree, and then what is left. */
#include "report/crosscheck/findings.h"

/* One of our decisions, in gcov's terms. */
struct claim {
  const struct decision *decision;
  const struct source_file *file;
  uint32_t first_line, last_line;
  uint64_t unmasked[2], evaluated[2];
  bool is_unmeasured;
  const struct gcov_decision *partner;
};

static struct claim claim_of(const struct observation *observation, uint32_t index) {
  const struct decision *decision = &observation->function->decisions[index];
  const struct mcdc *mcdc = &observation->decisions[index];
  struct claim claim = {.decision = decision,
                        .file = file_at(observation->source, decision->at),
                        .first_line = decision->at.line,
                        .last_line = decision->at.line,
                        .is_unmeasured = mcdc->is_incomplete};
  for (uint32_t c = 0; c < MIN(decision->condition_count, MOST_GCOV_CONDITIONS); c++) {
    const struct condition *condition = &decision->conditions[c];
    if (condition->at.source == decision->at.source) {
      claim.first_line = MIN(claim.first_line, condition->at.line);
      claim.last_line = MAX(claim.last_line, condition->at.line);
    }
    for (int value = 0; value < 2; value++) {
      claim.unmasked[value] |= (uint64_t)(mcdc->conditions[c].unmasked[value] != NONE) << c;
      claim.evaluated[value] |=
          (uint64_t)is_proved(witness_at(observation, &condition->seen[value])) << c;
    }
  }
  return claim;
}

static uint64_t seen_by(const struct gcov_decision *decision, int value) {
  return decision->seen[value] & (UINT64_MAX >> (MOST_GCOV_CONDITIONS - decision->condition_count));
}

static bool agrees(const struct claim *claim, const struct gcov_decision *other) {
  return claim->unmasked[0] == seen_by(other, 0) && claim->unmasked[1] == seen_by(other, 1);
}

static void find_partner(struct claim *claim, const struct gcov_counts *gcov, GHashTable *taken,
                         bool must_agree) {
  for (uint32_t number = claim->first_line; number <= claim->last_line; number++) {
    const struct gcov_line *line = gcov_line_at(gcov, claim->file, number);
    for (unsigned d = 0; line && !line->has_variants && d < line->decisions->len; d++) {
      struct gcov_decision *other = &g_array_index(line->decisions, struct gcov_decision, d);
      if (!claim->partner && other->condition_count == claim->decision->condition_count &&
          (!must_agree || agrees(claim, other)) && g_hash_table_add(taken, other))
        claim->partner = other;
    }
  }
}

/* gcov credits all that we do, and otherwise only values that did occur. Its masking goes
   wrong where blocks lie between the conditions, as in a loop or with our probes. */
static bool is_masked_credit(const struct claim *claim) {
  bool holds = true;
  for (int value = 0; value < 2; value++) {
    uint64_t theirs = seen_by(claim->partner, value);
    holds &= !(claim->unmasked[value] & ~theirs) && !(theirs & ~claim->evaluated[value]);
  }
  return holds;
}

static enum finding_class classify(const struct claim *claim) {
  if (claim->is_unmeasured)
    return CLASS_UNMEASURED;
  if (!claim->partner)
    return CLASS_NO_DECISION;
  if (agrees(claim, claim->partner))
    return CLASS_AGREEMENT;
  return is_masked_credit(claim) ? CLASS_MASKED_CREDIT : CLASS_DISAGREEMENT;
}

static char *describe(const struct claim *claim) {
  GString *text = g_string_new(NULL);
  for (uint32_t c = 0; c < claim->decision->condition_count; c++)
    for (int value = 0; value < 2; value++) {
      bool ours = claim->unmasked[value] >> c & 1;
      if (ours != (seen_by(claim->partner, value) >> c & 1))
        g_string_append_printf(text, "%sonly %s saw `%s` %s and not masked", text->len ? "; " : "",
                               ours ? "structcov" : "gcov", claim->decision->conditions[c].text,
                               value ? "true" : "false");
    }
  return g_string_free(text, false);
}

void compare_decisions(struct comparison *comparison) {
  g_autoptr(GArray) claims = g_array_new(false, false, sizeof(struct claim));
  for (unsigned f = 0; f < comparison->observations->len; f++) {
    const struct observation *observation = comparison->observations->pdata[f];
    for (uint32_t d = 0; d < observation->function->decision_count; d++)
      if (!observation->function->decisions[d].is_constant)
        g_array_append_vals(claims, (struct claim[]){claim_of(observation, d)}, 1);
  }
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  for (unsigned c = 0; c < claims->len; c++)
    find_partner(&g_array_index(claims, struct claim, c), comparison->gcov, taken, true);
  for (unsigned c = 0; c < claims->len; c++) {
    struct claim *claim = &g_array_index(claims, struct claim, c);
    find_partner(claim, comparison->gcov, taken, false);
    enum finding_class class = classify(claim);
    add_finding(comparison, SUBJECT_DECISION, class, claim->file, claim->decision->at.line,
                claim->partner && class != CLASS_AGREEMENT ? describe(claim) : NULL);
  }
}
