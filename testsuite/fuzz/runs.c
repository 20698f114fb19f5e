/* Changes run files, merged files and firmware's dumps beneath their checksums. */
#include "testsuite/fuzz/mutators.h"

#include <string.h>
#include <zstd.h>

#include "report/runs/coding.h"
#include "runtime/core/dump_format.h"

static void append(GString *out, const void *bytes, size_t size) {
  g_string_append_len(out, bytes, (gssize)size);
}

static void change_hits(GString *file) {
  const struct run_header *header = (const void *)file->str;
  const struct run_unit *unit = (const struct run_unit *)(header + 1) + below(header->unit_count);
  char *probes = file->str + header->hits_offset + unit->offset;
  for (unsigned count = 1 + below(64); count > 0; count--) {
    probes[below(unit->probe_count)] = (char)below(2);
    if (unit->set_size > 0)
      probes[unit->probe_count + below(unit->set_size)] = (char)below(one_in(2) ? 3 : 256);
  }
}

void mutate_run(GString *file) {
  if (one_in(3)) {
    change_hits(file);
    return;
  }
  struct run_header *header = (void *)file->str;
  g_autoptr(GString) description = g_string_new_len(file->str, header->description_size);
  mutate_bytes(description);
  memcpy(file->str, description->str, MIN(description->len, file->len));
  if (header->description_size >= sizeof *header && header->description_size <= file->len)
    header->checksum = run_checksum(header);
}

static GString *unpacked(const char *frame, size_t size) {
  GString *content = g_string_set_size(g_string_new(NULL), ZSTD_getFrameContentSize(frame, size));
  g_assert_cmpuint(ZSTD_decompress(content->str, content->len, frame, size), ==, content->len);
  return content;
}

/* The size of the last frame is the last number of the index. */
static void change_last_frame(GString *index, GString *frames) {
  size_t start = 0;
  size_t size = 0;
  while (start + size < frames->len) {
    start += size;
    size = ZSTD_findFrameCompressedSize(frames->str + start, frames->len - start);
  }
  g_autoptr(GString) hits = unpacked(frames->str + start, size);
  mutate_bytes(hits);
  put_frame(g_string_truncate(frames, start), hits);
  g_autoptr(GString) old_size = g_string_new(NULL);
  put_number(old_size, size);
  put_number(g_string_truncate(index, index->len - old_size->len), frames->len - start);
}

void mutate_merged(GString *file) {
  struct {
    char magic_and_version[12];
    uint32_t index_size;
  } header;
  memcpy(&header, file->str, sizeof header);
  size_t hits_offset = sizeof header + header.index_size;
  g_autoptr(GString) index = unpacked(file->str + sizeof header, header.index_size);
  g_autoptr(GString) frames = g_string_new(NULL);
  append(frames, file->str + hits_offset, file->len - hits_offset);
  if (one_in(2))
    change_last_frame(index, frames);
  else
    mutate_bytes(index);
  put_frame(g_string_truncate(file, sizeof header), index);
  header.index_size = (uint32_t)(file->len - sizeof header);
  memcpy(file->str, &header, sizeof header);
  append(file, frames->str, frames->len);
}

/* Of the run's first unit. */
static GString *image_of(const GString *run) {
  static const char source[8] = "door.c";
  static const char guard[FIRMWARE_GUARD_SIZE];
  const struct run_header *header = (const void *)run->str;
  const struct run_unit *unit = (const void *)(header + 1);
  struct firmware_unit entry = {.magic = FIRMWARE_MAGIC,
                                .size = sizeof entry + sizeof source,
                                .hits_size = unit->probe_count + unit->set_size + sizeof guard,
                                .probe_count = unit->probe_count,
                                .set_size = unit->set_size,
                                .probes_per_byte = 1};
  memcpy(entry.fingerprint, unit->fingerprint, sizeof entry.fingerprint);
  g_autoptr(GString) table = g_string_new(NULL);
  append(table, &entry.size, sizeof entry.size);
  append(table, &entry, sizeof entry);
  append(table, source, sizeof source);
  if (one_in(2))
    mutate_bytes(table);
  append(table, run->str + header->hits_offset + unit->offset, entry.hits_size - sizeof guard);
  append(table, guard, sizeof guard);
  return g_steal_pointer(&table);
}

void mutate_debugger_dump(GString *file) {
  g_autoptr(GString) image = image_of(file);
  if (one_in(2))
    mutate_bytes(image);
  append(g_string_truncate(file, 0), image->str, image->len);
}

static void put_line(GString *log, char letter, const char *digits, uint32_t *checksum) {
  *checksum = dump_checksum(*checksum, (uint8_t)letter);
  for (const char *digit = digits; *digit; digit++)
    *checksum = dump_checksum(*checksum, (uint8_t)*digit);
  g_string_append_printf(log, DUMP_MARKER DUMP_VERSION ":%c%s:%08x\n", letter, digits, *checksum);
}

static void put_dump(GString *log, const GString *message) {
  g_autoptr(GString) digits = g_string_new(NULL);
  for (size_t at = 0; at < message->len;) {
    size_t zeros = 0;
    while (at + zeros < message->len && zeros < UINT8_MAX && message->str[at + zeros] == 0)
      zeros++;
    g_string_append_printf(digits, "%0*zx", zeros ? 4 : 2,
                           zeros ? zeros : (uint8_t)message->str[at]);
    at += MAX(zeros, 1);
  }
  uint32_t checksum = DUMP_CHECKSUM_SEED;
  put_line(log, DUMP_LINE_BEGIN, "", &checksum);
  put_line(log, DUMP_LINE_DATA, digits->str, &checksum);
  put_line(log, DUMP_LINE_END, "", &checksum);
}

void mutate_uart_log(GString *file) {
  g_autoptr(GString) log = g_string_new("booting\n");
  do {
    g_autoptr(GString) message = image_of(file);
    g_string_prepend_c(message, '\0');
    g_string_prepend(message, one_in(2) ? "opens" : awkward_text());
    g_string_prepend_c(message, (char)(DUMP_OUTSIDE_TEST + below(DUMP_PASSED)));
    if (one_in(4))
      mutate_bytes(message);
    put_dump(log, message);
  } while (one_in(2));
  if (one_in(3))
    mutate_text(log);
  append(g_string_truncate(file, 0), log->str, log->len);
}
