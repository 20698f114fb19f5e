/* Reads the run files that the runtime writes; runtime/core/format.h defines them. */
#include "report/runs/coding.h"
#include "report/runs/files.h"
#include "runtime/core/format.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static const struct run_unit *units_of(const struct run_header *header) {
  return (const struct run_unit *)(header + 1);
}

static const char *test_of(const struct run_header *header) {
  return (const char *)(units_of(header) + header->unit_count);
}

static struct unit_key key_of(const struct run_unit *unit) {
  struct unit_key key = {.probe_count = unit->probe_count, .set_size = unit->set_size};
  memcpy(key.fingerprint.bytes, unit->fingerprint, FINGERPRINT_SIZE);
  return key;
}

static bool is_sound_header(const struct run_header *header) {
  uint64_t tables = sizeof *header + (uint64_t)header->unit_count * sizeof(struct run_unit);
  return tables < header->description_size && header->description_size <= header->hits_offset &&
         (header->verdict == RUN_NO_VERDICT || header->verdict == RUN_PASSED ||
          header->verdict == RUN_FAILED) &&
         (header->progress == RUN_FINISHED || header->progress == RUN_RUNNING ||
          header->progress == RUN_CUT_SHORT);
}

static bool is_sound_description(const struct run_header *header) {
  const char *end = (const char *)header + header->description_size;
  if (header->checksum != run_checksum(header) || end[-1] != '\0')
    return false;
  const char *text = test_of(header);
  for (uint32_t i = 0; i < header->unit_count; i++) {
    const struct run_unit *unit = &units_of(header)[i];
    text += strlen(text) + 1;
    if (text == end ||
        (uint64_t)unit->offset + unit->probe_count + unit->set_size > header->hits_size)
      return false;
  }
  return true;
}

/* Returns the header, followed by the rest of the description. */
static struct run_header *read_description(const struct open_file *file, GError **error) {
  struct run_header fixed;
  const char *symptom = "its header is wrong";
  if (!read_exactly(file->descriptor, 0, &fixed, sizeof fixed)) {
    symptom = "it is cut short";
  } else if (fixed.version != RUN_VERSION) {
    fail_version(error, file->path);
    return NULL;
  } else if ((uint64_t)fixed.hits_offset + fixed.hits_size != (uint64_t)file->status.st_size) {
    symptom = "it is not as long as its header says";
  } else if (is_sound_header(&fixed)) {
    g_autofree struct run_header *header = g_malloc(fixed.description_size);
    *header = fixed;
    if (read_exactly(file->descriptor, sizeof fixed, header + 1,
                     fixed.description_size - sizeof fixed) &&
        is_sound_description(header))
      return g_steal_pointer(&header);
  }
  fail_damaged(error, file->path, symptom);
  return NULL;
}

static const struct build *build_of(struct runs *runs, const struct run_header *header) {
  g_autoptr(GBytes) layout = g_bytes_new(&header->layout, sizeof header->layout);
  const struct build *build = g_hash_table_lookup(runs->builds_by_text, layout);
  if (build)
    return build;
  GArray *units = g_array_new(false, false, sizeof(struct build_unit));
  const char *text = test_of(header);
  for (uint32_t i = 0; i < header->unit_count; i++) {
    text += strlen(text) + 1;
    struct build_unit unit = {key_of(&units_of(header)[i]),
                              g_string_chunk_insert_const(runs->strings, text)};
    g_array_append_val(units, unit);
  }
  build = runs_add_build(runs, units);
  g_hash_table_insert(runs->builds_by_text, g_steal_pointer(&layout), (void *)build);
  return build;
}

static enum verdict verdict_of(const struct run_header *header) {
  if (header->attempt == 0)
    return VERDICT_NONE;
  if (header->verdict == RUN_NO_VERDICT)
    return VERDICT_INTERRUPTED;
  return header->verdict == RUN_PASSED ? VERDICT_PASSED : VERDICT_FAILED;
}

bool mapped_file_load(struct runs *runs, const struct open_file *file, GError **error) {
  g_autofree struct run_header *header = read_description(file, error);
  if (!header)
    return false;
  struct attempt record = {.test = test_of(header),
                           .id = header->attempt,
                           .verdict = verdict_of(header),
                           .finished = header->progress == RUN_FINISHED,
                           .start = (int64_t)header->start,
                           .duration = (int64_t)header->duration * 1000};
  struct piece piece = {.kind = PIECE_MAPPED,
                        .build = build_of(runs, header),
                        .path = file->path,
                        .identity = header->checksum};
  g_autoptr(GArray) pieces = g_array_new(false, false, sizeof piece);
  g_array_append_val(pieces, piece);
  runs_add_attempt(runs, &record, file->path, pieces);
  return true;
}

/* Most pages of a large file were never written; the file system knows which. */
struct extent {
  uint64_t start, end;
};

static struct extent next_extent(int file, uint64_t from) {
  off_t start = lseek(file, (off_t)from, SEEK_DATA);
  if (start < 0)
    return (struct extent){errno == ENXIO ? UINT64_MAX : from, UINT64_MAX};
  return (struct extent){(uint64_t)start, (uint64_t)lseek(file, start, SEEK_HOLE)};
}

/* Appends the index of each probe that is set. Returns false for a byte that no probe stores. */
static bool list_probes(const uint8_t *bytes, size_t size, uint32_t first, GArray *probes) {
  static const uint8_t zeros[16];
  for (size_t i = 0; i < size; i++) {
    while (i + sizeof zeros < size && memcmp(bytes + i, zeros, sizeof zeros) == 0)
      i += sizeof zeros;
    if (bytes[i] > 1)
      return false;
    uint32_t probe = first + (uint32_t)i;
    if (bytes[i])
      g_array_append_val(probes, probe);
  }
  return true;
}

static bool read_probes(int file, uint64_t start, uint32_t count, GArray *probes) {
  uint8_t bytes[1 << 16];
  uint64_t end = start + count;
  /* Asking costs more than reading a small unit. */
  struct extent extent = {start, count > sizeof bytes ? start : end};
  while (extent.start < end) {
    size_t size = MIN(MIN(extent.end, end) - extent.start, sizeof bytes);
    if (!read_exactly(file, extent.start, bytes, size) ||
        !list_probes(bytes, size, (uint32_t)(extent.start - start), probes))
      return false;
    extent.start += size;
    if (extent.start == extent.end && extent.start < end)
      extent = next_extent(file, extent.start);
  }
  return true;
}

static bool read_unit(int file, uint64_t start, const struct unit_key *key, GHashTable *hits) {
  g_autoptr(GArray) probes = g_array_new(false, false, sizeof(uint32_t));
  g_autofree uint8_t *sets = g_malloc(key->set_size);
  if (!read_probes(file, start, key->probe_count, probes) ||
      !read_exactly(file, start + key->probe_count, sets, key->set_size))
    return false;
  uint32_t count = probes->len;
  hit_table_add_probes(hits, key, g_array_steal(probes, NULL), count);
  hit_table_add_sets(hits, key, sets);
  return true;
}

bool mapped_file_read(const struct piece *piece, const struct open_file *file, GHashTable *hits,
                      GError **error) {
  g_autofree struct run_header *header = read_description(file, error);
  if (!header)
    return false;
  if (header->checksum != piece->identity)
    return fail_replaced(error, file->path);
  for (uint32_t i = 0; i < header->unit_count; i++) {
    const struct run_unit *unit = &units_of(header)[i];
    struct unit_key key = key_of(unit);
    if (!read_unit(file->descriptor, (uint64_t)header->hits_offset + unit->offset, &key, hits))
      return fail_damaged(error, file->path, "it holds bytes that no probe stores");
  }
  return true;
}
