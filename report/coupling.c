/* Lists data and control coupling for the whole project. */
#include "report/coupling.h"

#include <string.h>

#include "report/globals.h"
#include "report/number_order.h"

struct listing {
  const struct source_function *function;
  GArray *couplings;
  GHashTable *functions_by_name; /* a GPtrArray of struct source_function for each */
  GHashTable *known;             /* callee -> its latest coupling, plus one */
};

static void add_data_coupling(const struct obligation *obligation, void *data) {
  const struct listing *listing = data;
  if (obligation->kind != OBLIGATION_COUPLING)
    return;
  const struct global_access *read = &function_of(listing->function)->globals[obligation->owner];
  const struct global_write *write = write_of(listing->function, obligation);
  struct data_coupling coupling = {read->name,        write->function, listing->function,
                                   write->access->at, read->at,        *obligation};
  g_array_append_val(listing->couplings, coupling);
}

static void visit_all(const struct project *project, enum criterion criterion,
                      obligation_visitor *visit, struct listing *listing) {
  for (unsigned f = 0; f < project->functions->len; f++) {
    listing->function = project_function(project, f);
    g_autoptr(Observation) observation = observe(listing->function, project->hits);
    obligations_visit(observation, criterion, visit, listing);
  }
}

static int compare_globals(const void *left, const void *right) {
  return strcmp(((const struct data_coupling *)left)->global,
                ((const struct data_coupling *)right)->global);
}

GArray *data_couplings(const struct project *project) {
  struct listing listing = {.couplings = g_array_new(false, false, sizeof(struct data_coupling))};
  if (project->groups & GROUP_COUPLING)
    visit_all(project, CRITERION_COUPLING, add_data_coupling, &listing);
  g_array_sort(listing.couplings, compare_globals);
  return listing.couplings;
}

/* A name means the function of the caller's own unit, or else one that is not static. */
static const struct source_function *find_callee(const struct listing *listing, const char *name) {
  const GPtrArray *candidates = name ? g_hash_table_lookup(listing->functions_by_name, name) : NULL;
  const struct source_function *shared = NULL;
  for (unsigned c = 0; candidates && c < candidates->len; c++) {
    const struct source_function *candidate = candidates->pdata[c];
    if (is_in_unit(candidate, listing->function->copies[0].unit))
      return candidate;
    if (!shared && !function_of(candidate)->is_static)
      shared = candidate;
  }
  return shared;
}

static void add_control_coupling(const struct obligation *obligation, void *data) {
  const struct listing *listing = data;
  const struct function *function = function_of(listing->function);
  const struct source_file *caller = file_at(listing->function, function->at);
  const struct source_function *callee =
      obligation->kind == OBLIGATION_CALL
          ? find_callee(listing, function->calls[obligation->owner].callee)
          : NULL;
  if (!callee || file_at(callee, function_of(callee)->at) == caller)
    return;
  /* Functions come file by file, so an entry from an earlier file is finished. */
  unsigned index = GPOINTER_TO_UINT(g_hash_table_lookup(listing->known, callee)) - 1;
  if (index == NONE ||
      g_array_index(listing->couplings, struct control_coupling, index).caller != caller) {
    index = listing->couplings->len;
    g_array_append_val(listing->couplings, ((struct control_coupling){caller, callee, {0}}));
    g_hash_table_insert(listing->known, (void *)callee, GUINT_TO_POINTER(index + 1));
  }
  tally_obligation(&g_array_index(listing->couplings, struct control_coupling, index).calls,
                   obligation);
}

static int compare_calls(const void *left, const void *right) {
  const struct control_coupling *a = left, *b = right;
  int order = strcmp(a->caller->name, b->caller->name);
  return order ? order : ORDER(a->callee, b->callee);
}

GArray *control_couplings(const struct project *project) {
  g_autoptr(GHashTable) by_name =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  for (unsigned f = 0; f < project->functions->len; f++) {
    const char *name = function_of(project_function(project, f))->name;
    if (!g_hash_table_contains(by_name, name))
      g_hash_table_insert(by_name, (void *)name, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(by_name, name), (void *)project_function(project, f));
  }
  struct listing listing = {NULL, g_array_new(false, false, sizeof(struct control_coupling)),
                            by_name, known};
  visit_all(project, CRITERION_CALL, add_control_coupling, &listing);
  g_array_sort(listing.couplings, compare_calls);
  return listing.couplings;
}
