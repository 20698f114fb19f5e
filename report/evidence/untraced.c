/* What the figures owe to tests that verify no requirement. The project is observed three times:

     requirement-based tests  <  those and the other written ones  <  all, with the generated

   and an obligation belongs to the first that covers it. A union is observed whole, because an
   independence pair may take a vector from each side. */
#include "report/evidence/document.h"

#include "report/requirements/requirements.h"

struct layers {
  GPtrArray *attempts; /* by basis, so that a witness means the same in every layer */
  struct hits *hits[BASIS_COUNT];
  uint64_t counts[CRITERION_COUNT][BASIS_COUNT];
};

struct listing {
  const struct evidence *evidence;
  struct layers *layers;
  struct observation *observations[BASIS_COUNT];
  GHashTable *listed;             /* identities */
  enum test_basis basis_of_entry; /* the rest of the function need not be listed under it again */
};

static bool load_layers(struct layers *layers, const struct project *project, GError **error) {
  for (enum test_basis basis = 0; basis < BASIS_COUNT; basis++) {
    for (unsigned w = 0; w < project->witnesses->len; w++) {
      struct attempt *attempt = project->witnesses->pdata[w];
      if (basis_of_test(project->requirements, attempt->test) == basis)
        g_ptr_array_add(layers->attempts, attempt);
    }
    layers->hits[basis] = hits_new(project->units);
    if (!hits_add_attempts(layers->hits[basis], project->runs, layers->attempts, error))
      return false;
  }
  return true;
}

static void collect(const struct obligation *obligation, void *obligations) {
  g_array_append_vals(obligations, obligation, 1);
}

static void write_obligation(struct listing *listing, enum criterion criterion,
                             enum test_basis basis, const struct obligation *obligation) {
  xmlTextWriter *xml = listing->evidence->xml;
  const struct observation *observation = listing->observations[basis];
  if (!g_hash_table_add(listing->listed, obligation_identity(obligation)))
    return;
  if (g_hash_table_size(listing->listed) == 1) {
    xml_start(xml, "function");
    put_place(xml, observation->source, observation->function->at);
  }
  xml_start(xml, "obligation");
  put_obligation(xml, observation, obligation);
  xml_text(xml, "criterion", criterion_name(criterion));
  xml_text(xml, "basis", basis_name(basis));
  xml_text(xml, "test",
           ((const struct attempt *)listing->layers->attempts->pdata[obligation->by])->test);
  xml_end(xml);
}

static void attribute(struct listing *listing, enum criterion criterion, enum test_basis basis,
                      const struct obligation *obligation) {
  const struct evidence *evidence = listing->evidence;
  listing->layers->counts[criterion][basis]++;
  bool is_entry = criterion == CRITERION_FUNCTION;
  if (is_entry)
    listing->basis_of_entry = basis;
  bool is_notable = basis == BASIS_GENERATED ||
                    (basis == BASIS_NONE && evidence->project->requirements->list->len > 0);
  if (is_notable &&
      (is_entry || (evidence->is_target[criterion] && basis != listing->basis_of_entry)))
    write_obligation(listing, criterion, basis, obligation);
}

static void compare_layers(struct listing *listing, enum criterion criterion) {
  GArray *seen[BASIS_COUNT];
  for (enum test_basis basis = 0; basis < BASIS_COUNT; basis++) {
    seen[basis] = g_array_new(false, false, sizeof(struct obligation));
    obligations_visit(listing->observations[basis], criterion, collect, seen[basis]);
  }
  for (unsigned o = 0; o < seen[0]->len; o++) {
    for (enum test_basis basis = 0; basis < BASIS_COUNT; basis++) {
      const struct obligation *obligation = &g_array_index(seen[basis], struct obligation, o);
      if (obligation->status == OBLIGATION_COVERED) {
        attribute(listing, criterion, basis, obligation);
        break;
      }
    }
  }
  for (enum test_basis basis = 0; basis < BASIS_COUNT; basis++)
    g_array_unref(seen[basis]);
}

static void write_function(const struct evidence *evidence, struct layers *layers,
                           const struct source_function *source) {
  g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  struct listing listing = {.evidence = evidence, .layers = layers, .listed = listed};
  for (enum test_basis basis = 0; basis < BASIS_COUNT; basis++)
    listing.observations[basis] = observe(source, layers->hits[basis]);
  for (enum criterion c = CRITERION_FUNCTION; c < CRITERION_COUNT; c++)
    if (criterion_is_in(c, evidence->project->groups))
      compare_layers(&listing, c);
  if (g_hash_table_size(listed) > 0)
    xml_end(evidence->xml);
  for (enum test_basis basis = 0; basis < BASIS_COUNT; basis++)
    observation_free(listing.observations[basis]);
}

static void write_shares(const struct evidence *evidence, const struct layers *layers) {
  for (enum criterion c = 0; c < CRITERION_COUNT; c++) {
    if (!criterion_is_in(c, evidence->project->groups))
      continue;
    xml_start(evidence->xml, "share");
    xml_text(evidence->xml, "criterion", criterion_name(c));
    for (enum test_basis basis = 0; basis < BASIS_COUNT; basis++)
      xml_number(evidence->xml, basis_name(basis), layers->counts[c][basis]);
    xml_end(evidence->xml);
  }
}

static bool has_only_plain_tests(const struct project *project) {
  for (unsigned w = 0; w < project->witnesses->len; w++) {
    const struct attempt *attempt = project->witnesses->pdata[w];
    if (basis_of_test(project->requirements, attempt->test) != BASIS_NONE)
      return false;
  }
  return project->requirements->list->len == 0;
}

bool write_untraced(const struct evidence *evidence, GError **error) {
  const struct project *project = evidence->project;
  if (has_only_plain_tests(project))
    return true;
  g_autoptr(GPtrArray) attempts = g_ptr_array_new();
  struct layers layers = {.attempts = attempts};
  bool is_loaded = load_layers(&layers, project, error);
  if (is_loaded) {
    xml_start(evidence->xml, "untraced");
    for (unsigned f = 0; f < project->functions->len; f++)
      write_function(evidence, &layers, project_function(project, f));
    write_shares(evidence, &layers);
    xml_end(evidence->xml);
  }
  for (enum test_basis basis = 0; basis < BASIS_COUNT; basis++)
    g_clear_pointer(&layers.hits[basis], hits_free);
  return is_loaded;
}
