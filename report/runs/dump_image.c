/* Turns an image of the firmware's table and hits into a build and a hit table. */
#include "report/runs/coding.h"
#include "report/runs/dump.h"

#include <string.h>

static const char cut_off[] = "it is cut off";
static const char wrong_table[] = "its table of units is wrong";
static const char stray_bytes[] =
    "it holds bytes that no probe stores, so .bss was overwritten or not yet cleared";

static void dump_clear(void *dump) { g_hash_table_unref(((struct dump *)dump)->hits); }

GArray *dumps_new(void) {
  GArray *dumps = g_array_new(false, false, sizeof(struct dump));
  g_array_set_clear_func(dumps, dump_clear);
  return dumps;
}

static uint32_t word_at(const uint8_t *bytes) {
  uint32_t word;
  memcpy(&word, bytes, sizeof word);
  return GUINT32_FROM_LE(word);
}

bool is_dump_image(const uint8_t *bytes, size_t size) {
  return size >= 8 && word_at(bytes + 4) >> 8 == FIRMWARE_MAGIC >> 8;
}

#define FIELD(entry, name) word_at((entry) + offsetof(struct firmware_unit, name))

/* The checksum of a log does not help here: it was computed over the memory as it was. */
static bool take_hits(const uint8_t *bytes, const struct unit_key *key, uint32_t probes_per_byte,
                      GHashTable *hits) {
  g_autoptr(GArray) probes = g_array_new(false, false, sizeof(uint32_t));
  uint32_t probe = 0;
  for (; probe < key->probe_count; bytes++) {
    if (probes_per_byte == 1 && *bytes != 0 && *bytes % 2 == 0)
      return false;
    for (uint32_t bit = 0; bit < probes_per_byte; bit++, probe++)
      if (*bytes >> bit & 1)
        g_array_append_val(probes, probe);
  }
  uint32_t count = probes->len;
  if (count > 0 && g_array_index(probes, uint32_t, count - 1) >= key->probe_count)
    return false;
  for (size_t i = 0; i < FIRMWARE_GUARD_SIZE; i++)
    if (bytes[key->set_size + i] != 0)
      return false;
  hit_table_add_probes(hits, key, g_array_steal(probes, NULL), count);
  hit_table_add_sets(hits, key, bytes);
  return true;
}

static const char *take_unit(struct reader *table, struct reader *image, GStringChunk *strings,
                             GArray *units, GHashTable *hits) {
  const uint8_t *entry = take_exactly(table, sizeof(struct firmware_unit));
  if (!entry)
    return wrong_table;
  if (FIELD(entry, magic) != FIRMWARE_MAGIC)
    return "its table of units is wrong, or from another version of structcov, or the linker "
           "script has split it; see \"Build\" in docs/firmware.md";
  size_t source_size = FIELD(entry, size) - sizeof(struct firmware_unit);
  const char *source = (const char *)take_exactly(table, source_size);
  uint32_t per_byte = FIELD(entry, probes_per_byte);
  if (!source || !memchr(source, '\0', source_size) || (per_byte != 1 && per_byte != 8))
    return wrong_table;
  struct build_unit unit = {
      {.probe_count = FIELD(entry, probe_count), .set_size = FIELD(entry, set_size)},
      g_string_chunk_insert_const(strings, source)};
  memcpy(unit.key.fingerprint.bytes, entry + offsetof(struct firmware_unit, fingerprint),
         FINGERPRINT_SIZE);
  uint64_t probe_bytes = ((uint64_t)unit.key.probe_count + per_byte - 1) / per_byte;
  if (FIELD(entry, hits_size) != probe_bytes + unit.key.set_size + FIRMWARE_GUARD_SIZE)
    return wrong_table;
  const uint8_t *bytes = take_exactly(image, FIELD(entry, hits_size));
  if (!bytes)
    return cut_off;
  g_array_append_val(units, unit);
  return take_hits(bytes, &unit.key, per_byte, hits) ? NULL : stray_bytes;
}

const char *dump_image_read(struct runs *runs, enum dump_kind kind, const char *test,
                            const uint8_t *bytes, size_t size, GArray *dumps) {
  struct reader image = {bytes, bytes + size, false};
  const uint8_t *table_size = take_exactly(&image, sizeof(uint32_t));
  const uint8_t *entries = table_size ? take_exactly(&image, word_at(table_size)) : NULL;
  if (!entries)
    return cut_off;
  if (entries == image.at)
    return "it lists no unit; the linker script must keep the section " FIRMWARE_MEASURE_SECTION;
  g_autoptr(GArray) units = g_array_new(false, false, sizeof(struct build_unit));
  g_autoptr(GHashTable) hits = hit_table_new();
  for (struct reader table = {entries, image.at, false}; table.at < table.end;) {
    const char *fault = take_unit(&table, &image, runs->strings, units, hits);
    if (fault)
      return fault;
  }
  if (!reader_is_done(&image))
    return "it is longer than its table says";
  struct dump dump = {kind, g_string_chunk_insert_const(runs->strings, test),
                      runs_add_build(runs, g_steal_pointer(&units)), g_steal_pointer(&hits)};
  g_array_append_val(dumps, dump);
  return NULL;
}
