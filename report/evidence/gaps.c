/* Every obligation that is not covered, the justifications, and what is listed as no obligation. */
#include "report/evidence/document.h"

#include "report/describe.h"
#include "report/justify/justifications.h"
#include "report/notes.h"

/* Some hundreds of printed pages. */
#define MAX_GAPS_OUTSIDE_TARGETS 10000

/* Criteria share obligations, and each is listed once. */
struct gap {
  struct obligation obligation;
  GString *criteria;
  bool is_target;
  unsigned order;
};

struct listing {
  const struct evidence *evidence;
  GHashTable *numbers; /* of each struct justification *, from 1 */
  bool is_brief;
  enum criterion criterion;
  GHashTable *by_key;
  GPtrArray *gaps;
};

static void free_gap(void *gap) {
  g_string_free(((struct gap *)gap)->criteria, true);
  g_free(gap);
}

static unsigned number_of(const struct listing *listing, const struct obligation *obligation) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(listing->numbers, obligation->justification));
}

static void collect_gap(const struct obligation *obligation, void *data) {
  struct listing *listing = data;
  bool is_target = listing->evidence->is_target[listing->criterion];
  if (obligation->status == OBLIGATION_COVERED ||
      (listing->is_brief && !is_target && obligation->status != OBLIGATION_JUSTIFIED))
    return;
  g_autofree char *identity = obligation_identity(obligation);
  g_autofree char *key =
      g_strdup_printf("%s %d %u", identity, obligation->status, number_of(listing, obligation));
  struct gap *gap = g_hash_table_lookup(listing->by_key, key);
  if (!gap) {
    gap = g_new(struct gap, 1);
    *gap = (struct gap){*obligation, g_string_new(NULL), false, listing->gaps->len};
    g_hash_table_insert(listing->by_key, g_steal_pointer(&key), gap);
    g_ptr_array_add(listing->gaps, gap);
  }
  g_string_append_printf(gap->criteria, "%s%s", gap->criteria->len ? " " : "",
                         criterion_name(listing->criterion));
  gap->is_target |= is_target;
}

static int compare_gaps(const void *left, const void *right) {
  const struct gap *a = *(const struct gap *const *)left;
  const struct gap *b = *(const struct gap *const *)right;
  if (a->obligation.at.line != b->obligation.at.line)
    return a->obligation.at.line < b->obligation.at.line ? -1 : 1;
  return (a->order > b->order) - (a->order < b->order);
}

void put_obligation(xmlTextWriter *xml, const struct observation *observation,
                    const struct obligation *obligation) {
  g_autoptr(GString) text = g_string_new(NULL);
  describe_obligation(text, observation, obligation);
  g_autofree char *identity = obligation_identity(obligation);
  put_text(xml, "id", identity);
  if (obligation->at.source != observation->function->at.source)
    put_text(xml, "file", file_at(observation->source, obligation->at)->name);
  put_count(xml, "line", obligation->at.line);
  put_count(xml, "column", obligation->at.column);
  put_text(xml, "text", text->str);
}

static void write_gap(const struct listing *listing, const struct observation *observation,
                      const struct gap *gap) {
  xmlTextWriter *xml = listing->evidence->xml;
  element_open(xml, "obligation");
  put_obligation(xml, observation, &gap->obligation);
  put_status(xml, gap->obligation.status);
  put_text(xml, "criteria", gap->criteria->str);
  put_flag(xml, "target", gap->is_target);
  if (gap->obligation.justification)
    put_count(xml, "justification", number_of(listing, &gap->obligation));
  element_close(xml);
}

static void write_note(xmlTextWriter *xml, const struct note *note) {
  element_open(xml, "note");
  put_text(xml, "kind", note_name(note->kind));
  put_text(xml, "meaning", note_meaning(note->kind));
  put_count(xml, "line", note->at.line);
  put_text(xml, "text", note->text);
  element_close(xml);
}

static void write_gaps_of(struct listing *listing, const struct source_function *source) {
  const struct evidence *evidence = listing->evidence;
  g_autoptr(Observation) observation = observe(source, evidence->project->hits);
  listing->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) gaps = listing->gaps = g_ptr_array_new_with_free_func(free_gap);
  for (listing->criterion = 0; listing->criterion < CRITERION_COUNT; listing->criterion++)
    if (criterion_is_in(listing->criterion, evidence->project->groups))
      obligations_visit(observation, listing->criterion, collect_gap, listing);
  g_hash_table_unref(listing->by_key);
  g_ptr_array_sort(gaps, compare_gaps);
  g_autoptr(GArray) notes = notes_of(observation->function);
  if (gaps->len == 0 && notes->len == 0)
    return;
  element_open(evidence->xml, "function");
  put_place(evidence->xml, source, observation->function->at);
  for (unsigned g = 0; g < gaps->len; g++)
    write_gap(listing, observation, gaps->pdata[g]);
  for (unsigned n = 0; n < notes->len; n++)
    write_note(evidence->xml, &g_array_index(notes, struct note, n));
  element_close(evidence->xml);
}

static void write_justification(xmlTextWriter *xml, const struct justification *justification,
                                unsigned number) {
  g_autoptr(GString) about = g_string_new(NULL);
  describe_justification(about, justification);
  element_open(xml, "justification");
  put_count(xml, "number", number);
  put_text(xml, "about", about->str);
  put_text(xml, "state", justification_state_name(justification->state));
  put_text(xml, "category", justification->category);
  put_text(xml, "reason", justification->reason);
  put_text(xml, "author", justification->author);
  put_text(xml, "approver", justification->approver);
  put_text(xml, "origin", justification->origin);
  element_close(xml);
}

static bool has_too_many_gaps(const struct evidence *evidence) {
  uint64_t count = 0;
  for (enum criterion c = 0; c < CRITERION_COUNT; c++) {
    const struct tally *tally = &evidence->figures->totals.of[c];
    if (!evidence->is_target[c])
      count += tally->total - tally->covered - tally->justified;
  }
  return count > MAX_GAPS_OUTSIDE_TARGETS;
}

void write_gaps(const struct evidence *evidence) {
  const struct project *project = evidence->project;
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  bool is_brief = evidence->is_brief || (!evidence->is_full && has_too_many_gaps(evidence));
  element_open(evidence->xml, "gaps");
  put_flag(evidence->xml, "brief", is_brief);
  for (unsigned j = 0; j < project->justifications->len; j++) {
    g_hash_table_insert(numbers, project->justifications->pdata[j], GUINT_TO_POINTER(j + 1));
    write_justification(evidence->xml, project->justifications->pdata[j], j + 1);
  }
  struct listing listing = {.evidence = evidence, .numbers = numbers, .is_brief = is_brief};
  for (unsigned f = 0; f < project->functions->len; f++)
    write_gaps_of(&listing, project_function(project, f));
  element_close(evidence->xml);
}
