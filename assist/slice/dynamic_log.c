/* Finds logs, and matches their records to the project's attempts and sources. */
#include "assist/slice/dynamic_log.h"

#include <string.h>

#include "report/string_order.h"

static char *key_of(uint64_t id, const char *test) {
  return g_strdup_printf("%" G_GINT64_MODIFIER "x:%s", id, test);
}

static void add_folder(struct logs *logs, const char *folder, const char *suffix) {
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  for (const char *name; listing && (name = g_dir_read_name(listing));)
    if (g_str_has_suffix(name, suffix))
      g_ptr_array_add(logs->paths, g_build_filename(folder, name, NULL));
}

struct logs *logs_find(const struct project *project, const char *suffix) {
  struct logs *logs = g_new(struct logs, 1);
  *logs = (struct logs){g_ptr_array_new_with_free_func(g_free),
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        g_hash_table_new(g_str_hash, g_str_equal)};
  g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  const GPtrArray *attempts = runs_attempts(project->runs);
  /* Of the builds that accumulate under one name, the earliest stands for all. */
  for (unsigned a = attempts->len; a-- > 0;) {
    struct attempt *attempt = attempts->pdata[a];
    if (attempt->standing != ATTEMPT_COUNTS && attempt->standing != ATTEMPT_FAILED)
      continue;
    g_hash_table_insert(logs->attempts, key_of(attempt->id, attempt->test), attempt);
    for (unsigned f = 0; f < attempt->files->len; f++) {
      g_autofree char *folder = g_path_get_dirname(attempt->files->pdata[f]);
      if (g_hash_table_add(folders, g_strdup(folder)))
        add_folder(logs, folder, suffix);
    }
  }
  g_ptr_array_sort(logs->paths, string_order);
  for (unsigned u = 0; u < project->units->len; u++) {
    const struct unit *unit = project->units->pdata[u];
    for (uint32_t s = 0; s < unit->source_count; s++) {
      struct source_file *file = sources_of_unit(project->sources, u)[s];
      g_hash_table_insert(logs->files, (void *)unit->sources[s].path, file);
      g_hash_table_insert(logs->files, file->path, file);
    }
  }
  return logs;
}

void logs_free(struct logs *logs) {
  g_ptr_array_unref(logs->paths);
  g_hash_table_unref(logs->attempts);
  g_hash_table_unref(logs->files);
  g_free(logs);
}

const struct source_file *logs_source(const struct logs *logs, const char *path, const char *sha256,
                                      bool *is_stale) {
  const struct source_file *file = g_hash_table_lookup(logs->files, path);
  *is_stale |= file && file->sha256 && *sha256 && strcmp(file->sha256, sha256) != 0;
  return file;
}

struct log_reader *log_reader_new(const struct logs *logs, const char *path, GError **error) {
  GMappedFile *file = g_mapped_file_new(path, false, error);
  if (!file)
    return NULL;
  g_autoptr(LogReader) reader = g_new(struct log_reader, 1);
  *reader = (struct log_reader){.logs = logs, .path = path, .file = file};
  size_t size = g_mapped_file_get_length(file);
  if (size >= sizeof reader->header)
    memcpy(&reader->header, g_mapped_file_get_contents(file), sizeof reader->header);
  reader->is_damaged = reader->header.magic != LOG_MAGIC || reader->header.version != LOG_VERSION ||
                       reader->header.size > size || reader->header.size < sizeof reader->header;
  log_rewind(reader);
  return log_check(reader, error) ? g_steal_pointer(&reader) : NULL;
}

void log_reader_free(struct log_reader *reader) {
  g_mapped_file_unref(reader->file);
  g_free(reader);
}

void log_rewind(struct log_reader *reader) {
  reader->offset = sizeof reader->header;
  reader->attempt = NULL;
}

static const char *take(struct log_reader *reader, size_t size) {
  reader->is_damaged |= size > reader->header.size - reader->offset;
  if (reader->is_damaged)
    return NULL;
  reader->offset += size;
  return g_mapped_file_get_contents(reader->file) + reader->offset - size;
}

/* Runs without an attempt are told from those of an earlier build by when they began. */
static void switch_attempt(struct log_reader *reader) {
  g_auto(GStrv) parts = g_strsplit(reader->text, ":", 3);
  reader->is_damaged |= g_strv_length(parts) < 3;
  if (reader->is_damaged)
    return;
  g_autofree char *key = key_of(g_ascii_strtoull(parts[0], NULL, 16), parts[2]);
  const struct attempt *attempt = g_hash_table_lookup(reader->logs->attempts, key);
  bool is_older =
      attempt && attempt->id == 0 && g_ascii_strtoll(parts[1], NULL, 16) < attempt->start;
  reader->attempt = is_older ? NULL : attempt;
}

bool log_next(struct log_reader *reader) {
  const char *bytes =
      reader->offset < reader->header.size ? take(reader, sizeof reader->record) : NULL;
  if (!bytes)
    return false;
  memcpy(&reader->record, bytes, sizeof reader->record);
  struct record record = reader->record;
  reader->access = (struct record_access){0};
  reader->is_unfinished = record.kind == RECORD_UNFINISHED;
  reader->is_damaged = record.kind > RECORD_BROKEN || record.site >= LOG_SITE_COUNT;
  if (record.kind == RECORD_ACCESS && (bytes = take(reader, sizeof reader->access)))
    memcpy(&reader->access, bytes, sizeof reader->access);
  if (record.kind >= RECORD_TEST && (reader->text = take(reader, record.value)))
    reader->is_damaged = record.value == 0 || reader->text[record.value - 1] != '\0';
  if (record.kind == RECORD_TEST && !reader->is_damaged)
    switch_attempt(reader);
  return !reader->is_damaged && !reader->is_unfinished;
}

bool log_check(const struct log_reader *reader, GError **error) {
  return !reader->is_damaged ||
         fail(error, "%s is damaged or of another version; delete it and run the test again",
              reader->path);
}

char *log_shortfall(const struct log_reader *reader) {
  if (reader->header.end == LOG_REACHED_LIMIT)
    return g_strdup_printf("reached its limit of %u MiB", reader->header.limit);
  if (reader->header.end != LOG_WHOLE)
    return g_strdup("ran out of room");
  return reader->is_unfinished ? g_strdup("was cut off when its process ended") : NULL;
}
