/* Reads the run files that the runtime writes; runtime/core/format.h defines them. */
#include "report/number_order.h"
#include "report/runs/coding.h"
#include "report/runs/files.h"
#include "runtime/core/format.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Weeks. No checksum covers a duration, and sums of them must not overflow. */
constexpr uint64_t MAX_DURATION = UINT64_C(1) << 42;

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
                           .duration = (int64_t)MIN(header->duration, MAX_DURATION)};
  struct piece piece = {.kind = PIECE_MAPPED,
                        .build = build_of(runs, header),
                        .path = file->path,
                        .identity = header->checksum};
  g_autoptr(GArray) pieces = g_array_new(false, false, sizeof piece);
  g_array_append_val(pieces, piece);
  runs_add_attempt(runs, &record, file->path, pieces);
  return true;
}

/* Gives each byte that is not zero, in the order of the file, to the unit that it belongs to. */
struct scan {
  const struct run_unit *unit, *end; /* sorted by offset */
  uint64_t hits_offset;
  GArray *probes;
  uint8_t *sets;
  GHashTable *hits;
};

static void finish_unit(struct scan *scan) {
  struct unit_key key = key_of(scan->unit++);
  uint32_t count = scan->probes->len;
  hit_table_add_probes(scan->hits, &key, g_array_steal(scan->probes, NULL), count);
  if (scan->sets)
    hit_table_add_sets(scan->hits, &key, scan->sets);
  g_clear_pointer(&scan->sets, g_free);
}

/* Returns false for a byte that the program cannot have stored. */
static bool take_byte(struct scan *scan, uint64_t position, uint8_t byte) {
  for (; scan->unit < scan->end; finish_unit(scan)) {
    const struct run_unit *unit = scan->unit;
    if (position < scan->hits_offset + unit->offset)
      return false;
    uint32_t index = (uint32_t)(position - scan->hits_offset - unit->offset);
    if (index < unit->probe_count) {
      g_array_append_val(scan->probes, index);
      return byte == 1;
    }
    if (index - unit->probe_count < unit->set_size) {
      if (!scan->sets)
        scan->sets = g_malloc0(unit->set_size);
      scan->sets[index - unit->probe_count] = byte;
      return true;
    }
  }
  return false;
}

static bool scan_range(struct scan *scan, int file, uint64_t start, uint64_t end) {
  uint64_t words[1 << 13];
  for (; start < end; start += sizeof words) {
    size_t size = MIN(end - start, sizeof words);
    words[(size - 1) / 8] = 0;
    if (!read_exactly(file, start, words, size))
      return false;
    for (size_t w = 0; w * 8 < size; w++)
      for (uint64_t word = GUINT64_FROM_LE(words[w]); word != 0;) {
        unsigned shift = (unsigned)__builtin_ctzll(word) & ~7U;
        if (!take_byte(scan, start + w * 8 + shift / 8, (uint8_t)(word >> shift)))
          return false;
        word &= ~((uint64_t)0xff << shift);
      }
  }
  return true;
}

/* Most pages of a large file were never written, and the file system knows which. */
static bool scan_file(struct scan *scan, const struct open_file *file, off_t start) {
  while (start < file->status.st_size) {
    start = lseek(file->descriptor, start, SEEK_DATA);
    if (start < 0)
      return errno == ENXIO;
    off_t end = lseek(file->descriptor, start, SEEK_HOLE);
    if (end <= start || !scan_range(scan, file->descriptor, (uint64_t)start, (uint64_t)end))
      return false;
    start = end;
  }
  return true;
}

static int offset_order(const void *left, const void *right) {
  const struct run_unit *a = left;
  const struct run_unit *b = right;
  return ORDER(a->offset, b->offset);
}

bool mapped_file_read(const struct piece *piece, const struct open_file *file, GHashTable *hits,
                      GError **error) {
  g_autofree struct run_header *header = read_description(file, error);
  if (!header)
    return false;
  if (header->checksum != piece->identity)
    return fail_replaced(error, file->path);
  struct run_unit *units = (struct run_unit *)(header + 1);
  qsort(units, header->unit_count, sizeof *units, offset_order);
  g_autoptr(GArray) probes = g_array_new(false, false, sizeof(uint32_t));
  struct scan scan = {units, units + header->unit_count, header->hits_offset, probes, NULL, hits};
  bool is_sound = scan_file(&scan, file, header->description_size);
  while (scan.unit < scan.end)
    finish_unit(&scan);
  if (is_sound)
    return true;
  return fail_damaged(error, file->path, "it holds bytes that no probe stores");
}
