/* Every obligation that is not covered, the justifications, and what is listed as no obligation. */
#include "report/evidence/document.h"

#include "report/describe.h"
#include "report/justify/justifications.h"
#include "report/notes.h"
#include "report/number_order.h"
#include "report/progress.h"

/* Some hundreds of printed pages. */
#define MAX_GAPS_OF_CRITERION 10000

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
  bool is_only_counted[CRITERION_COUNT];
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
      (listing->is_only_counted[listing->criterion] && obligation->status != OBLIGATION_JUSTIFIED))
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
  return ORDER(a->order, b->order);
}

void put_obligation(xmlTextWriter *xml, const struct observation *observation,
                    const struct obligation *obligation) {
  g_autoptr(GString) text = g_string_new(NULL);
  describe_obligation(text, observation, obligation);
  g_autofree char *identity = obligation_identity(obligation);
  xml_text(xml, "id", identity);
  if (obligation->at.source != observation->function->at.source)
    xml_text(xml, "file", file_at(observation->source, obligation->at)->name);
  xml_number(xml, "line", obligation->at.line);
  xml_number(xml, "column", obligation->at.column);
  xml_text(xml, "text", text->str);
}

static void write_gap(const struct listing *listing, const struct observation *observation,
                      const struct gap *gap) {
  xmlTextWriter *xml = listing->evidence->xml;
  xml_start(xml, "obligation");
  put_obligation(xml, observation, &gap->obligation);
  put_status(xml, gap->obligation.status);
  xml_text(xml, "criteria", gap->criteria->str);
  put_flag(xml, "target", gap->is_target);
  if (gap->obligation.justification)
    xml_number(xml, "justification", number_of(listing, &gap->obligation));
  xml_end(xml);
}

static void write_note(xmlTextWriter *xml, const struct note *note) {
  xml_start(xml, "note");
  xml_text(xml, "kind", note_name(note->kind));
  xml_text(xml, "meaning", note_meaning(note->kind));
  xml_number(xml, "line", note->at.line);
  xml_text(xml, "text", note->text);
  xml_end(xml);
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
  xml_start(evidence->xml, "function");
  put_place(evidence->xml, source, observation->function->at);
  for (unsigned g = 0; g < gaps->len; g++)
    write_gap(listing, observation, gaps->pdata[g]);
  for (unsigned n = 0; n < notes->len; n++)
    write_note(evidence->xml, &g_array_index(notes, struct note, n));
  xml_end(evidence->xml);
}

static void write_justification(xmlTextWriter *xml, const struct justification *justification,
                                unsigned number) {
  g_autoptr(GString) about = g_string_new(NULL);
  describe_justification(about, justification);
  xml_start(xml, "justification");
  xml_number(xml, "number", number);
  xml_text(xml, "about", about->str);
  xml_text(xml, "state", justification_state_name(justification->state));
  xml_text(xml, "category", justification->category);
  xml_text(xml, "reason", justification->reason);
  xml_text(xml, "author", justification->author);
  xml_text(xml, "approver", justification->approver);
  xml_text(xml, "origin", justification->origin);
  xml_end(xml);
}

/* Chooses the criteria whose open and unmeasured obligations are not listed, and names them. */
static void write_unlisted(struct listing *listing) {
  const struct evidence *evidence = listing->evidence;
  uint64_t limit = evidence->is_brief ? 0 : MAX_GAPS_OF_CRITERION;
  for (enum criterion c = 0; c < CRITERION_COUNT; c++) {
    const struct tally *tally = &evidence->figures->totals.of[c];
    uint64_t count = tally->total - tally->covered - tally->justified;
    if (evidence->is_target[c] || !criterion_is_in(c, evidence->project->groups) || count <= limit)
      continue;
    listing->is_only_counted[c] = true;
    xml_start(evidence->xml, "unlisted");
    xml_text(evidence->xml, "criterion", criterion_name(c));
    xml_number(evidence->xml, "count", count);
    xml_end(evidence->xml);
  }
}

void write_gaps(const struct evidence *evidence) {
  const struct project *project = evidence->project;
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  struct listing listing = {.evidence = evidence, .numbers = numbers};
  xml_start(evidence->xml, "gaps");
  if (evidence->is_brief || !evidence->is_full)
    write_unlisted(&listing);
  for (unsigned j = 0; j < project->justifications->len; j++) {
    g_hash_table_insert(numbers, project->justifications->pdata[j], GUINT_TO_POINTER(j + 1));
    write_justification(evidence->xml, project->justifications->pdata[j], j + 1);
  }
  g_autoptr(StepProgress) progress = step_begin("listing gaps", project->functions->len);
  for (unsigned f = 0; f < project->functions->len; f++, step_advance(progress))
    write_gaps_of(&listing, project_function(project, f));
  xml_end(evidence->xml);
}
