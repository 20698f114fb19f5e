/* Holds builds and attempts once each, however many files tell of them. Joining two records of an
   attempt takes only minima, maxima and unions, so their order and number make no difference. */
#include "report/runs/store.h"

#include "report/number_order.h"
#include "runtime/core/format.h"

#include <string.h>

unsigned unit_key_hash(const void *key) {
  return (unsigned)run_hash(RUN_HASH_SEED, key, sizeof(unsigned));
}

static int unit_key_order(const void *a, const void *b) {
  return memcmp(a, b, sizeof(struct unit_key));
}

int unit_key_equal(const void *a, const void *b) { return unit_key_order(a, b) == 0; }

static void build_free(void *data) {
  struct build *build = data;
  g_array_unref(build->units);
  g_free(build);
}

static void attempt_free(void *data) {
  struct attempt *attempt = data;
  g_ptr_array_unref(attempt->files);
  g_array_unref(attempt->pieces);
  g_free(attempt->reason);
  g_free(attempt);
}

/* Runs that accumulate have no id of their own, and are kept apart by their build's. */
static uint64_t identity_of(const struct attempt *attempt) {
  return attempt->id ? attempt->id : g_array_index(attempt->pieces, struct piece, 0).build->id;
}

static unsigned attempt_hash(const void *key) {
  const struct attempt *attempt = key;
  return g_str_hash(attempt->test) ^ (unsigned)identity_of(attempt);
}

static int attempt_equal(const void *left, const void *right) {
  const struct attempt *a = left;
  const struct attempt *b = right;
  return a->id == b->id && identity_of(a) == identity_of(b) && g_str_equal(a->test, b->test);
}

struct runs *runs_new(void) {
  struct runs *runs = g_new0(struct runs, 1);
  runs->attempts = g_ptr_array_new_with_free_func(attempt_free);
  runs->attempts_by_key = g_hash_table_new(attempt_hash, attempt_equal);
  runs->builds = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, build_free);
  runs->builds_by_text =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  runs->strings = g_string_chunk_new(4096);
  runs->unit_indexes = g_hash_table_new_full(unit_key_hash, unit_key_equal, g_free, NULL);
  runs->sources = g_hash_table_new(g_str_hash, g_str_equal);
  runs->sources_without_sidecar = g_ptr_array_new();
  return runs;
}

void runs_free(struct runs *runs) {
  g_hash_table_unref(runs->attempts_by_key);
  g_ptr_array_unref(runs->attempts);
  g_hash_table_unref(runs->builds_by_text);
  g_hash_table_unref(runs->builds);
  g_string_chunk_free(runs->strings);
  g_hash_table_unref(runs->unit_indexes);
  g_hash_table_unref(runs->sources);
  g_ptr_array_unref(runs->sources_without_sidecar);
  g_free(runs);
}

const struct build *runs_add_build(struct runs *runs, GArray *units) {
  g_array_sort(units, unit_key_order);
  uint64_t id = RUN_HASH_SEED;
  for (unsigned i = 0; i < units->len; i++)
    id = run_hash(id, &g_array_index(units, struct build_unit, i).key, sizeof(struct unit_key));
  struct build *build = g_hash_table_lookup(runs->builds, &id);
  if (!build) {
    build = g_new(struct build, 1);
    *build = (struct build){id, units};
    g_hash_table_insert(runs->builds, &build->id, build);
    return build;
  }
  /* The same build, perhaps made in another folder. */
  for (unsigned i = 0; i < MIN(units->len, build->units->len); i++) {
    const char *source = g_array_index(units, struct build_unit, i).source;
    struct build_unit *known = &g_array_index(build->units, struct build_unit, i);
    if (strcmp(source, known->source) < 0)
      known->source = source;
  }
  g_array_unref(units);
  return build;
}

struct attempt *runs_add_attempt(struct runs *runs, const struct attempt *record, const char *path,
                                 const GArray *pieces) {
  struct attempt key = *record;
  key.pieces = (GArray *)pieces;
  struct attempt *attempt = g_hash_table_lookup(runs->attempts_by_key, &key);
  if (attempt) {
    attempt->verdict = MAX(attempt->verdict, record->verdict);
    attempt->finished &= record->finished;
    attempt->start = MIN(attempt->start, record->start);
    attempt->duration = MAX(attempt->duration, record->duration);
    g_array_append_vals(attempt->pieces, pieces->data, pieces->len);
  } else {
    attempt = g_memdup2(record, sizeof *record);
    attempt->test = g_string_chunk_insert_const(runs->strings, record->test);
    attempt->files = g_ptr_array_new();
    attempt->pieces = g_array_copy(key.pieces);
    g_ptr_array_add(runs->attempts, attempt);
    g_hash_table_add(runs->attempts_by_key, attempt);
  }
  if (path)
    g_ptr_array_add(attempt->files, (void *)path);
  return attempt;
}

static int attempt_order(const void *left, const void *right) {
  const struct attempt *a = *(const struct attempt *const *)left;
  const struct attempt *b = *(const struct attempt *const *)right;
  int order = strcmp(a->test, b->test);
  if (order == 0)
    order = ORDER(a->start, b->start);
  return order ? order : ORDER(identity_of(a), identity_of(b));
}

void runs_sort(struct runs *runs) { g_ptr_array_sort(runs->attempts, attempt_order); }

const GPtrArray *runs_attempts(const struct runs *runs) { return runs->attempts; }

static int build_order(const void *a, const void *b) {
  return ORDER((*(const struct build *const *)a)->id, (*(const struct build *const *)b)->id);
}

GPtrArray *attempt_builds(const struct attempt *attempt) {
  GPtrArray *builds = g_ptr_array_new();
  for (unsigned i = 0; i < attempt->pieces->len; i++) {
    const struct build *build = g_array_index(attempt->pieces, struct piece, i).build;
    if (!g_ptr_array_find(builds, build, NULL))
      g_ptr_array_add(builds, (void *)build);
  }
  g_ptr_array_sort(builds, build_order);
  return builds;
}

const char *verdict_name(enum verdict verdict) {
  static const char *const names[] = {"none", "interrupted", "passed", "failed"};
  return names[verdict];
}
