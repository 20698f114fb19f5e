/* Counts a function's obligations line by line, and tells its gaps, under any criterion. */
#include "report/html/details.h"

#include "report/describe.h"
#include "report/justify/justifications.h"
#include "report/notes.h"

/* For one line and criterion. The figures count the rest, and the viewer says so. */
#define GAPS_LISTED 12
/* #line can make a function's lines span any distance. Those past this get a record each. */
#define MAX_SPAN 65536

struct line {
  struct tally tally;
  witness by;
  unsigned listed;
};

struct counting {
  const struct records *records;
  const struct observation *observation;
  enum criterion criterion;
  struct line *lines; /* from the function's first */
  uint32_t span;
  GString *words;
};

/* Decisions and variables have records of their own, which show these. */
static bool is_told_otherwise(const struct obligation *gap) {
  if (gap->justification)
    return false;
  if (gap->kind == OBLIGATION_DU_PATH)
    return true;
  switch (gap->kind) {
  case OBLIGATION_OUTCOME:
  case OBLIGATION_VALUE:
  case OBLIGATION_UNIQUE_CAUSE:
  case OBLIGATION_MASKING:
  case OBLIGATION_PAIR:
    return gap->status == OBLIGATION_OPEN;
  default:
    return false;
  }
}

static void record_gap(const struct counting *counting, const struct obligation *gap) {
  describe_with_reason(g_string_truncate(counting->words, 0), counting->observation, gap);
  record(counting->records, "gap", "upus", counting->criterion, gap->at, gap->status,
         counting->words->str);
  const struct justification *entry = gap->justification;
  if (entry)
    record(counting->records, "justification", "sssss", entry->category, entry->reason,
           entry->author, entry->approver,
           entry->state == JUSTIFICATION_FRESH ? NULL : justification_state_name(entry->state));
}

static void record_line(const struct counting *counting, struct place at, const struct line *line) {
  record(counting->records, "line", "uuutw", counting->criterion,
         counting->records->file_of_source[at.source], at.line, &line->tally,
         line->tally.covered > 0 ? line->by : WITNESS_NONE);
}

static void count(const struct obligation *obligation, void *data) {
  const struct counting *counting = data;
  struct place start = counting->observation->function->at;
  uint32_t offset = obligation->at.line - start.line;
  struct line elsewhere = {0};
  bool is_in_span = obligation->at.source == start.source && offset < counting->span;
  struct line *line = is_in_span ? &counting->lines[offset] : &elsewhere;
  tally_obligation(&line->tally, obligation);
  if (obligation->status == OBLIGATION_COVERED)
    line->by = line->tally.covered == 1 ? obligation->by : MIN(line->by, obligation->by);
  else if (!is_told_otherwise(obligation) && line->listed++ < GAPS_LISTED)
    record_gap(counting, obligation);
  if (!is_in_span)
    record_line(counting, obligation->at, line);
}

static void record_criterion(struct counting *counting) {
  obligations_visit(counting->observation, counting->criterion, count, counting);
  struct place at = counting->observation->function->at;
  for (uint32_t i = 0; i < counting->span; i++, at.line++) {
    if (counting->lines[i].tally.total == 0)
      continue;
    record_line(counting, at, &counting->lines[i]);
    counting->lines[i] = (struct line){0};
  }
}

void record_obligations(const struct records *records, const struct observation *observation,
                        unsigned groups) {
  const struct function *function = observation->function;
  uint32_t span = MIN(function->last_line - function->at.line, MAX_SPAN) + 1;
  g_autofree struct line *lines = g_new0(struct line, span);
  g_autoptr(GString) words = g_string_new(NULL);
  for (enum criterion c = 0; c < CRITERION_COUNT; c++)
    if (criterion_is_in(c, groups))
      record_criterion(&(struct counting){records, observation, c, lines, span, words});

  g_autoptr(GArray) notes = notes_of(function);
  for (unsigned n = 0; n < notes->len; n++) {
    const struct note *note = &g_array_index(notes, struct note, n);
    record(records, "note", "pss", note->at, note->text, note_meaning(note->kind));
  }
}
