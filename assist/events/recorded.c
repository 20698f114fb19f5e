/* Reads event logs and tables of tests. A log counts as the hits of its attempt do. */
#include "assist/events/recorded.h"

#include <string.h>

#include "model/printable.h"
#include "model/whole_file.h"
#include "report/inputs.h"
#include "report/project.h"
#include "report/requirements/table.h"
#include "report/runs/store.h"
#include "runtime/events/format.h"

static void clear_event(void *event) { g_free(((struct recorded_event *)event)->name); }

static void recording_free(void *data) {
  struct recording *recording = data;
  g_free(recording->test);
  g_array_unref(recording->events);
  g_free(recording);
}

/* Takes `test`. */
static struct recording *add_recording(GPtrArray *recordings, char *test) {
  struct recording *recording = g_new0(struct recording, 1);
  recording->test = test;
  recording->counts = true;
  recording->events = g_array_new(false, false, sizeof(struct recorded_event));
  g_array_set_clear_func(recording->events, clear_event);
  g_ptr_array_add(recordings, recording);
  return recording;
}

static void add_event(struct recording *recording, const char *name, uint64_t time) {
  struct recorded_event event = {printable(name), time};
  g_array_append_val(recording->events, event);
}

struct vocabulary {
  event_test *is_event;
  const void *data;
};

static bool has_event(char *const *cells, const void *data) {
  const struct vocabulary *vocabulary = data;
  while (*cells && !vocabulary->is_event(*cells, vocabulary->data))
    cells++;
  return *cells;
}

static bool read_table(GPtrArray *recordings, const char *path, const struct vocabulary *vocabulary,
                       GError **error) {
  const struct table_layout layout = {has_event, vocabulary, "one of the events", true};
  g_autoptr(Table) table = table_read(path, &layout, error);
  for (unsigned r = 0; table && r < table->rows->len; r++) {
    const struct table_row *row = &g_array_index(table->rows, struct table_row, r);
    struct recording *test = add_recording(recordings, g_strdup_printf("%s:%u", path, row->line));
    for (char **cell = row->cells; *cell; cell++) {
      if (**cell && !vocabulary->is_event(*cell, vocabulary->data))
        return fail(error, "%s: '%s' is not one of the events; a row holds one test's events",
                    test->test, *cell);
      if (**cell)
        add_event(test, *cell, 0);
    }
  }
  return table;
}

struct log_reader {
  GPtrArray *recordings;
  GHashTable *attempts; /* by origin_key; those that count or failed */
  GHashTable *by_run;   /* struct recording *, by run and test */
};

static char *origin_key(uint64_t attempt, uint64_t test, uint64_t build) {
  return g_strdup_printf("%jx %jx %jx", (uintmax_t)attempt, (uintmax_t)test, (uintmax_t)build);
}

static void index_attempt(struct log_reader *reader, struct attempt *attempt) {
  uint64_t test = run_hash(RUN_HASH_SEED, attempt->test, strlen(attempt->test) + 1);
  g_autoptr(GPtrArray) builds = attempt_builds(attempt);
  for (unsigned b = 0; b < builds->len; b++) {
    const GArray *units = ((const struct build *)builds->pdata[b])->units;
    uint64_t build = 0;
    for (unsigned u = 0; u < units->len; u++)
      build += event_unit_hash(g_array_index(units, struct build_unit, u).key.fingerprint.bytes);
    g_hash_table_insert(reader->attempts, origin_key(attempt->id, test, build), attempt);
  }
}

/* Returns NULL if the record is of an older attempt or build. */
static struct recording *recording_of(struct log_reader *reader,
                                      const struct event_record *record) {
  g_autofree char *origin =
      origin_key(record->is_attempt ? record->run : 0, record->test, record->build);
  const struct attempt *attempt = g_hash_table_lookup(reader->attempts, origin);
  if (!attempt)
    return NULL;
  g_autofree char *run = origin_key(record->run, record->test, 0);
  struct recording *recording = g_hash_table_lookup(reader->by_run, run);
  if (!recording) {
    g_autofree char *name = printable(attempt->test);
    recording = add_recording(reader->recordings, *name ? g_strdup_printf("test '%s'", name)
                                                        : g_strdup("a run without a name"));
    recording->counts = attempt->standing == ATTEMPT_COUNTS;
    recording->has_times = true;
    g_hash_table_insert(reader->by_run, g_steal_pointer(&run), recording);
  }
  return recording;
}

static bool read_log(struct log_reader *reader, const char *path, GHashTable *seen,
                     GError **error) {
  size_t size;
  char *bytes = read_whole_file(path, LIMIT_TOOL_OUTPUT, &size, error);
  if (!bytes)
    return false;
  /* A copy of a log must not make its events seem to happen twice. */
  g_autoptr(GBytes) content = g_bytes_new_take(bytes, size);
  if (!g_hash_table_add(seen, g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, content)))
    return true;
  uint64_t time = 0;
  for (size_t at = 0; at < size;) {
    struct event_record record = {0};
    memcpy(&record, bytes + at, MIN(sizeof record, size - at));
    at += sizeof record;
    if (record.magic == EVENT_MAGIC && record.version != EVENT_VERSION)
      return fail_version(error, path);
    if (record.magic != EVENT_MAGIC || at > size || record.name_size > size - at ||
        strnlen(bytes + at, record.name_size) + 1 != record.name_size)
      return fail(error, "%s is damaged; delete it and run its test again", path);
    time = MAX(time, record.time); /* the order in a log holds even if the clock was set back */
    struct recording *recording = recording_of(reader, &record);
    if (recording)
      add_event(recording, bytes + at, time);
    at += record.name_size;
  }
  return true;
}

static int time_order(const void *a, const void *b) {
  uint64_t x = ((const struct recorded_event *)a)->time;
  uint64_t y = ((const struct recorded_event *)b)->time;
  return (x > y) - (x < y);
}

static int name_order(const void *a, const void *b) {
  return strcmp((*(struct recording *const *)a)->test, (*(struct recording *const *)b)->test);
}

static bool read_logs(GPtrArray *recordings, char *const *paths, GError **error) {
  g_autoptr(Project) project = project_load(paths, error);
  g_autoptr(Inputs) inputs = project ? inputs_find(paths, error) : NULL;
  if (!inputs)
    return false;
  g_autoptr(GHashTable) attempts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) by_run = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  struct log_reader reader = {recordings, attempts, by_run};
  const GPtrArray *all = runs_attempts(project->runs);
  for (unsigned a = 0; a < all->len; a++) {
    struct attempt *attempt = all->pdata[a];
    if (attempt->standing == ATTEMPT_COUNTS || attempt->standing == ATTEMPT_FAILED)
      index_attempt(&reader, attempt);
  }
  for (unsigned i = 0; i < inputs->event_logs->len; i++)
    if (!read_log(&reader, inputs->event_logs->pdata[i], seen, error))
      return false;
  if (recordings->len == 0)
    return fail(error, "found no events of the current build; call structcov_event () or compile "
                       "with -fplugin-arg-structcov-events=FUNCTIONS, and run the tests");
  /* A library logs into its own folder. The sort is stable. */
  for (unsigned r = 0; r < recordings->len; r++)
    g_array_sort(((struct recording *)recordings->pdata[r])->events, time_order);
  g_ptr_array_sort(recordings, name_order);
  return true;
}

static bool is_table(const char *path) {
  return !g_file_test(path, G_FILE_TEST_IS_DIR) && !g_str_has_suffix(path, RUN_SUFFIX) &&
         !g_str_has_suffix(path, RUN_SUFFIX ".xml") && !g_str_has_suffix(path, EVENT_LOG_SUFFIX);
}

GPtrArray *recordings_load(char *const *paths, event_test *is_event, const void *data,
                           GError **error) {
  g_autoptr(GPtrArray) recordings = g_ptr_array_new_with_free_func(recording_free);
  g_autoptr(GStrvBuilder) others = g_strv_builder_new();
  for (char *const *path = paths; *path; path++)
    if (!is_table(*path))
      g_strv_builder_add(others, *path);
  g_auto(GStrv) folders = g_strv_builder_end(others);
  if ((!paths[0] || folders[0]) && !read_logs(recordings, folders, error))
    return NULL;
  for (char *const *path = paths; *path; path++)
    if (is_table(*path) &&
        !read_table(recordings, *path, &(struct vocabulary){is_event, data}, error))
      return NULL;
  return g_steal_pointer(&recordings);
}
