/* Reads and writes merged files. Numbers are as in coding.h, and each frame has a checksum.

   - file: magic | version, index size (32 bits each, little-endian) | index frame | hits frame...
   - index: count, build... | count, attempt...
   - build: size | count, (fingerprint, probe count, set size, source)...
   - attempt: test, id, verdict, finished, start, duration | count, (build, size of hits frame)...
   - hits: for each unit of the build: count, gap before each probe... | count, set image...

   A size of 0 stands for no frame: the attempt's hits on that build are in another file. */
#include "report/runs/coding.h"
#include "report/runs/files.h"

#include <string.h>

#define MERGED_VERSION 1

struct merged_header {
  [[gnu::nonstring]] char magic[sizeof MERGED_MAGIC - 1];
  uint32_t version, index_size;
};

static void put_build(GString *out, const struct build *build) {
  g_autoptr(GString) text = g_string_new(NULL);
  put_number(text, build->units->len);
  for (unsigned i = 0; i < build->units->len; i++) {
    const struct build_unit *unit = &g_array_index(build->units, struct build_unit, i);
    g_string_append_len(text, (const char *)unit->key.fingerprint.bytes, FINGERPRINT_SIZE);
    put_number(text, unit->key.probe_count);
    put_number(text, unit->key.set_size);
    put_bytes(text, unit->source, strlen(unit->source));
  }
  put_bytes(out, text->str, text->len);
}

static GArray *take_units(struct reader *in, GStringChunk *strings) {
  g_autoptr(GArray) units = g_array_new(false, false, sizeof(struct build_unit));
  for (size_t count = take_count(in); count > 0; count--) {
    const uint8_t *fingerprint = take_exactly(in, FINGERPRINT_SIZE);
    if (!fingerprint)
      return NULL;
    struct build_unit unit;
    memcpy(unit.key.fingerprint.bytes, fingerprint, FINGERPRINT_SIZE);
    unit.key.probe_count = (uint32_t)take_number(in, UINT32_MAX);
    unit.key.set_size = (uint32_t)take_number(in, UINT32_MAX);
    g_autofree char *source = take_string(in);
    unit.source = g_string_chunk_insert_const(strings, source);
    g_array_append_val(units, unit);
  }
  return reader_is_done(in) ? g_steal_pointer(&units) : NULL;
}

static const struct build *take_build(struct reader *in, struct runs *runs) {
  size_t size = take_count(in);
  const uint8_t *bytes = take_exactly(in, size);
  if (!bytes)
    return NULL;
  g_autoptr(GBytes) text = g_bytes_new(bytes, size);
  const struct build *build = g_hash_table_lookup(runs->builds_by_text, text);
  if (build)
    return build;
  GArray *units = take_units(&(struct reader){bytes, bytes + size, false}, runs->strings);
  in->is_damaged = !units;
  if (!units)
    return NULL;
  build = runs_add_build(runs, units);
  g_hash_table_insert(runs->builds_by_text, g_steal_pointer(&text), (void *)build);
  return build;
}

static void put_unit_hits(GString *out, const struct hit_list *list) {
  put_number(out, list ? list->probe_count : 0);
  for (uint32_t i = 0; list && i < list->probe_count; i++)
    put_number(out, i ? list->probes[i] - list->probes[i - 1] - 1 : list->probes[0]);
  put_number(out, list ? list->sets->len : 0);
  for (unsigned i = 0; list && i < list->sets->len; i++)
    g_string_append_len(out, list->sets->pdata[i], list->key.set_size);
}

static void take_unit_hits(struct reader *in, const struct unit_key *key, GHashTable *hits) {
  uint32_t count = (uint32_t)take_number(in, MIN(key->probe_count, (size_t)(in->end - in->at)));
  uint32_t *probes = g_new(uint32_t, count);
  struct reader gaps = *in; /* a copy, which can stay in registers */
  uint64_t next = 0;
  for (uint32_t i = 0; i < count; i++) {
    next += take_number(&gaps, UINT32_MAX);
    probes[i] = (uint32_t)next++;
  }
  *in = gaps;
  in->is_damaged |= next > key->probe_count;
  hit_table_add_probes(hits, key, probes, in->is_damaged ? 0 : count);
  for (size_t images = take_count(in); images > 0; images--) {
    const uint8_t *image = take_exactly(in, key->set_size);
    if (image)
      hit_table_add_sets(hits, key, image);
  }
}

struct writer {
  const char *folder;
  GString *builds, *attempts, *frames;
  GHashTable *build_indexes;
};

static bool is_wanted(const struct writer *writer, const struct piece *piece) {
  g_autofree char *folder = g_path_get_dirname(piece->path);
  return piece->kind != PIECE_ELSEWHERE && (!writer->folder || g_str_equal(folder, writer->folder));
}

static bool put_hits(struct writer *writer, const struct attempt *attempt,
                     const struct build *build, GError **error) {
  g_autoptr(GHashTable) hits = hit_table_new();
  bool has_hits = false;
  for (unsigned i = 0; i < attempt->pieces->len; i++) {
    const struct piece *piece = &g_array_index(attempt->pieces, struct piece, i);
    if (piece->build != build || !is_wanted(writer, piece))
      continue;
    if (!piece_read(piece, hits, error))
      return false;
    has_hits = true;
  }
  g_autoptr(GString) content = g_string_new(NULL);
  for (unsigned i = 0; i < build->units->len; i++) {
    const struct build_unit *unit = &g_array_index(build->units, struct build_unit, i);
    put_unit_hits(content, g_hash_table_lookup(hits, &unit->key));
  }
  size_t start = writer->frames->len;
  if (has_hits)
    put_frame(writer->frames, content);
  put_number(writer->attempts, writer->frames->len - start);
  return true;
}

static unsigned index_of_build(struct writer *writer, const struct build *build) {
  void *index;
  if (!g_hash_table_lookup_extended(writer->build_indexes, build, NULL, &index)) {
    index = GUINT_TO_POINTER(g_hash_table_size(writer->build_indexes));
    g_hash_table_insert(writer->build_indexes, (void *)build, index);
    put_build(writer->builds, build);
  }
  return GPOINTER_TO_UINT(index);
}

static bool put_attempt(struct writer *writer, const struct attempt *attempt, GError **error) {
  GString *out = writer->attempts;
  put_bytes(out, attempt->test, strlen(attempt->test));
  put_number(out, attempt->id);
  put_number(out, attempt->verdict);
  put_number(out, attempt->finished);
  put_number(out, (uint64_t)attempt->start);
  put_number(out, (uint64_t)attempt->duration);
  g_autoptr(GPtrArray) builds = attempt_builds(attempt);
  put_number(out, builds->len);
  for (unsigned i = 0; i < builds->len; i++) {
    put_number(out, index_of_build(writer, builds->pdata[i]));
    if (!put_hits(writer, attempt, builds->pdata[i], error))
      return false;
  }
  return true;
}

GString *merged_file_format(const GPtrArray *attempts, const char *folder, GError **error) {
  g_autoptr(GString) builds = g_string_new(NULL);
  g_autoptr(GString) records = g_string_new(NULL);
  g_autoptr(GString) frames = g_string_new(NULL);
  g_autoptr(GHashTable) build_indexes = g_hash_table_new(NULL, NULL);
  struct writer writer = {folder, builds, records, frames, build_indexes};
  put_number(records, attempts->len);
  for (unsigned i = 0; i < attempts->len; i++)
    if (!put_attempt(&writer, attempts->pdata[i], error))
      return NULL;

  g_autoptr(GString) index = g_string_new(NULL);
  put_number(index, g_hash_table_size(build_indexes));
  g_string_append_len(index, builds->str, (gssize)builds->len);
  g_string_append_len(index, records->str, (gssize)records->len);
  g_autoptr(GString) frame = g_string_new(NULL);
  put_frame(frame, index);
  struct merged_header header = {MERGED_MAGIC, GUINT32_TO_LE(MERGED_VERSION),
                                 GUINT32_TO_LE(frame->len)};
  g_string_prepend_len(frame, (const char *)&header, sizeof header);
  return g_string_prepend_len(g_steal_pointer(&frames), frame->str, (gssize)frame->len);
}

static uint64_t identity_of(const struct open_file *file) {
  return (uint64_t)file->status.st_ino ^ (uint64_t)file->status.st_mtim.tv_nsec << 32;
}

/* `offset` is that of the next hits frame. */
static void take_attempt(struct reader *in, struct runs *runs, const struct open_file *file,
                         const GPtrArray *builds, uint64_t *offset) {
  g_autofree char *test = take_string(in);
  struct attempt record = {.test = test};
  record.id = take_number(in, UINT64_MAX);
  record.verdict = (enum verdict)take_number(in, VERDICT_FAILED);
  record.finished = take_number(in, true);
  record.start = (int64_t)take_number(in, INT64_MAX);
  record.duration = (int64_t)take_number(in, INT64_MAX);
  g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(struct piece));
  for (size_t count = take_count(in); count > 0; count--) {
    uint64_t build = take_number(in, UINT32_MAX);
    uint64_t size = take_number(in, UINT32_MAX);
    in->is_damaged |= build >= builds->len;
    if (in->is_damaged)
      return;
    struct piece piece = {size ? PIECE_MERGED : PIECE_ELSEWHERE,
                          builds->pdata[build],
                          file->path,
                          identity_of(file),
                          *offset,
                          size,
                          NULL};
    g_array_append_val(pieces, piece);
    *offset += size;
  }
  in->is_damaged |= record.id == 0 && pieces->len != 1;
  if (!in->is_damaged)
    runs_add_attempt(runs, &record, file->path, pieces);
}

bool merged_file_load(struct runs *runs, const struct open_file *file, GError **error) {
  struct merged_header header;
  if (!read_exactly(file->descriptor, 0, &header, sizeof header))
    return fail_damaged(error, file->path, "it is cut short");
  if (GUINT32_FROM_LE(header.version) != MERGED_VERSION)
    return fail_version(error, file->path);
  uint64_t offset = sizeof header + GUINT32_FROM_LE(header.index_size);
  if (offset > (uint64_t)file->status.st_size)
    return fail_damaged(error, file->path, "it is cut short");
  g_autoptr(GBytes) index = read_frame(file->descriptor, sizeof header, offset - sizeof header);
  if (!index)
    return fail_damaged(error, file->path, "its checksum is wrong");

  struct reader in = reader_of(index);
  g_autoptr(GPtrArray) builds = g_ptr_array_new();
  for (size_t count = take_count(&in); count > 0 && !in.is_damaged; count--)
    g_ptr_array_add(builds, (void *)take_build(&in, runs));
  for (size_t count = take_count(&in); count > 0 && !in.is_damaged; count--)
    take_attempt(&in, runs, file, builds, &offset);
  if (!reader_is_done(&in))
    return fail_damaged(error, file->path, "its index is wrong");
  if (offset != (uint64_t)file->status.st_size)
    return fail_damaged(error, file->path, "it is not as long as its index says");
  return true;
}

bool merged_file_read(const struct piece *piece, const struct open_file *file, GHashTable *hits,
                      GError **error) {
  if (identity_of(file) != piece->identity)
    return fail_replaced(error, file->path);
  g_autoptr(GBytes) content = read_frame(file->descriptor, piece->offset, piece->size);
  if (!content)
    return fail_damaged(error, file->path, "its checksum is wrong");
  struct reader in = reader_of(content);
  const GArray *units = piece->build->units;
  for (unsigned i = 0; i < units->len && !in.is_damaged; i++)
    take_unit_hits(&in, &g_array_index(units, struct build_unit, i).key, hits);
  if (!reader_is_done(&in))
    return fail_damaged(error, file->path, "its hits do not fit its units");
  return true;
}
