/* Decides which attempts count against a set of sidecars, and hands over their hits. */
#include "report/runs/files.h"

#include "report/string_order.h"

#include <string.h>

/* How a build stands to the sidecars. */
struct match {
  bool is_related;          /* one of its units has a sidecar */
  const char *stale_source; /* a source that has a sidecar, but not for this build's unit */
  bool counts;              /* an attempt that counts ran it */
};

void runs_add_source_alias(struct runs *runs, const char *path) {
  g_hash_table_add(runs->sources, g_string_chunk_insert(runs->strings, path));
}

static void index_units(struct runs *runs, const GPtrArray *units) {
  runs->units = units;
  for (unsigned i = 0; i < units->len; i++) {
    const struct unit *unit = units->pdata[i];
    struct unit_key key = {unit->fingerprint, unit->probe_count, unit->set_size};
    if (!g_hash_table_contains(runs->unit_indexes, &key))
      g_hash_table_insert(runs->unit_indexes, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(i));
    g_hash_table_add(runs->sources, (void *)unit->sources[0].path);
  }
}

static struct match *match_build(const struct runs *runs, const struct build *build) {
  struct match *match = g_new0(struct match, 1);
  for (unsigned i = 0; i < build->units->len; i++) {
    const struct build_unit *unit = &g_array_index(build->units, struct build_unit, i);
    if (g_hash_table_contains(runs->unit_indexes, &unit->key))
      match->is_related = true;
    else if (g_hash_table_contains(runs->sources, unit->source))
      match->stale_source = unit->source;
  }
  return match;
}

/* Returns a struct match for each build. */
static GHashTable *match_builds(struct runs *runs, const GPtrArray *units) {
  index_units(runs, units);
  GHashTable *matches = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  GHashTableIter builds;
  g_hash_table_iter_init(&builds, runs->builds);
  for (void *build; g_hash_table_iter_next(&builds, NULL, &build);)
    g_hash_table_insert(matches, build, match_build(runs, build));
  return matches;
}

static const struct build *build_of_piece(const struct attempt *attempt, unsigned piece) {
  return g_array_index(attempt->pieces, struct piece, piece).build;
}

static void leave_out(struct attempt *attempt, enum standing standing, char *reason) {
  attempt->standing = standing;
  attempt->reason = reason;
}

static void check_builds(struct attempt *attempt, GHashTable *matches) {
  bool is_related = attempt->pieces->len == 0;
  for (unsigned i = 0; i < attempt->pieces->len; i++) {
    const struct match *match = g_hash_table_lookup(matches, build_of_piece(attempt, i));
    if (match->stale_source) {
      leave_out(attempt, ATTEMPT_STALE,
                g_strdup_printf("it ran another build of %s", match->stale_source));
      return;
    }
    is_related |= match->is_related;
  }
  if (!is_related)
    leave_out(attempt, ATTEMPT_UNRELATED, g_strdup("no sidecar matches the code that it ran"));
}

/* The attempts at one test that came after the one in hand. */
struct later_attempts {
  const char *test;
  GHashTable *builds;
  bool exist;
  bool include_empty; /* one failed before it ran any build, and so stands for every build */
};

static void check_latest(struct attempt *attempt, struct later_attempts *later) {
  if (g_strcmp0(later->test, attempt->test) != 0) {
    *later = (struct later_attempts){.test = attempt->test, .builds = later->builds};
    g_hash_table_remove_all(later->builds);
  }
  bool is_empty = attempt->pieces->len == 0;
  bool is_superseded = later->include_empty || (is_empty && later->exist);
  for (unsigned i = 0; i < attempt->pieces->len; i++)
    is_superseded |= g_hash_table_contains(later->builds, build_of_piece(attempt, i));
  for (unsigned i = 0; i < attempt->pieces->len; i++)
    g_hash_table_add(later->builds, (void *)build_of_piece(attempt, i));
  later->exist = true;
  later->include_empty |= is_empty;
  if (is_superseded)
    leave_out(attempt, ATTEMPT_SUPERSEDED, g_strdup("the test was run again"));
}

static void check_verdict(struct attempt *attempt) {
  if (attempt->objection)
    leave_out(attempt, ATTEMPT_FAILED, g_strdup(attempt->objection));
  else if (attempt->verdict == VERDICT_FAILED)
    leave_out(attempt, ATTEMPT_FAILED, g_strdup("the test failed"));
  else if (attempt->verdict == VERDICT_INTERRUPTED)
    leave_out(attempt, ATTEMPT_FAILED, g_strdup("the test ended without a verdict"));
}

static void list_sources_without_sidecar(struct runs *runs, GHashTable *matches) {
  g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
  GHashTableIter each;
  g_hash_table_iter_init(&each, matches);
  for (void *build, *match; g_hash_table_iter_next(&each, &build, &match);) {
    const GArray *units = ((const struct build *)build)->units;
    for (unsigned i = 0; ((const struct match *)match)->counts && i < units->len; i++) {
      const struct build_unit *unit = &g_array_index(units, struct build_unit, i);
      if (!g_hash_table_contains(runs->unit_indexes, &unit->key) &&
          g_hash_table_add(listed, (void *)unit->source))
        g_ptr_array_add(runs->sources_without_sidecar, (void *)unit->source);
    }
  }
  g_ptr_array_sort(runs->sources_without_sidecar, string_order);
}

static GHashTable *read_hits(const struct attempt *attempt, GError **error) {
  g_autoptr(GHashTable) hits = hit_table_new();
  for (unsigned i = 0; i < attempt->pieces->len; i++)
    if (!piece_read(&g_array_index(attempt->pieces, struct piece, i), hits, error))
      return NULL;
  return g_steal_pointer(&hits);
}

bool runs_select(struct runs *runs, const GPtrArray *units, bool count_failed, GError **error) {
  g_autoptr(GHashTable) matches = match_builds(runs, units);
  g_autoptr(GHashTable) later_builds = g_hash_table_new(NULL, NULL);
  struct later_attempts later = {.builds = later_builds};
  for (unsigned a = runs->attempts->len; a-- > 0;) {
    struct attempt *attempt = runs->attempts->pdata[a];
    check_builds(attempt, matches);
    if (attempt->standing == ATTEMPT_COUNTS && attempt->id != 0)
      check_latest(attempt, &later);
    if (attempt->standing == ATTEMPT_COUNTS && !count_failed)
      check_verdict(attempt);
    if (attempt->standing == ATTEMPT_COUNTS) {
      for (unsigned i = 0; i < attempt->pieces->len; i++)
        ((struct match *)g_hash_table_lookup(matches, build_of_piece(attempt, i)))->counts = true;
    } else {
      /* It will not be visited, and damage is an error wherever it is. */
      g_autoptr(GHashTable) hits = read_hits(attempt, error);
      if (!hits)
        return false;
    }
  }
  list_sources_without_sidecar(runs, matches);
  return true;
}

const GPtrArray *runs_sources_without_sidecar(const struct runs *runs) {
  return runs->sources_without_sidecar;
}

bool runs_visit(const struct runs *runs, const struct attempt *attempt, hits_visitor *visit,
                void *data, GError **error) {
  g_autoptr(GHashTable) table = read_hits(attempt, error);
  if (!table)
    return false;
  GHashTableIter each;
  g_hash_table_iter_init(&each, table);
  for (void *key, *value, *index; g_hash_table_iter_next(&each, &key, &value);) {
    if (!g_hash_table_lookup_extended(runs->unit_indexes, key, NULL, &index))
      continue;
    const struct hit_list *list = value;
    struct unit_hits hits = {.unit = runs->units->pdata[GPOINTER_TO_UINT(index)],
                             .unit_index = GPOINTER_TO_UINT(index),
                             .probes = list->probes,
                             .probe_count = list->probe_count,
                             .sets = (const uint8_t *const *)list->sets->pdata,
                             .set_count = list->sets->len};
    visit(attempt, &hits, data);
  }
  return true;
}
