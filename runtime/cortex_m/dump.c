/* The bare-metal port: writes the hits as text, and clears them. It needs no heap, library or
   constructor. runtime/core/dump_format.h defines the text. */
#include "runtime/core/dump_format.h"
#include "runtime/core/hits.h"

#include <stdbool.h>

typedef void byte_writer(char byte);

/* structcov.h declares these for users. */
RUNTIME_ENTRY void __structcov_set_output(byte_writer *write_byte);
RUNTIME_ENTRY void __structcov_dump(void);
RUNTIME_ENTRY void __structcov_clear(void);
RUNTIME_ENTRY void __structcov_begin_test(const char *group, const char *name);
RUNTIME_ENTRY void __structcov_end_test(int passed);

extern const uint8_t table_start[] __asm__(FIRMWARE_TABLE_SYMBOL);
/* A section that is not loaded starts at 0, so its end is its size. */
extern const uint8_t measure_stop[] __asm__("__stop_" FIRMWARE_MEASURE_SECTION);
/* In memory, where a debugger can read it too. */
RUNTIME_ENTRY const uint8_t *const __structcov_table_size = measure_stop;

static struct {
  byte_writer *write_byte;
  const char *group, *test; /* `test` is NULL outside a test */
} state;

struct encoder {
  uint32_t checksum;
  unsigned line_size; /* bytes on the open data line */
  unsigned zeros;     /* not written yet */
};

static void put_counted(struct encoder *out, unsigned character) {
  out->checksum = dump_checksum(out->checksum, character);
  state.write_byte((char)character);
}

/* Writes the highest digits of the number. */
static void put_hex(struct encoder *out, uint32_t number, unsigned digits) {
  for (; digits > 0; digits--, number <<= 4) {
    unsigned digit = number >> 28;
    put_counted(out, digit + (digit < 10 ? '0' : 'a' - 10));
  }
}

static void open_line(struct encoder *out, enum dump_line letter) {
  for (const char *text = DUMP_MARKER DUMP_VERSION ":"; *text; text++)
    state.write_byte(*text);
  put_counted(out, letter);
}

static void close_line(struct encoder *out) {
  uint32_t checksum = out->checksum;
  state.write_byte(':');
  put_hex(out, checksum, 8);
  state.write_byte('\n');
  out->checksum = checksum;
  out->line_size = 0;
}

static void put_encoded(struct encoder *out, unsigned byte) {
  if (out->line_size == DUMP_BYTES_PER_LINE)
    close_line(out);
  if (out->line_size++ == 0)
    open_line(out, DUMP_LINE_DATA);
  put_hex(out, (uint32_t)byte << 24, 2);
}

static void flush_zeros(struct encoder *out) {
  if (out->zeros == 0)
    return;
  put_encoded(out, 0);
  put_encoded(out, out->zeros);
  out->zeros = 0;
}

static void put_byte(struct encoder *out, unsigned byte) {
  if (byte || ++out->zeros == UINT8_MAX)
    flush_zeros(out);
  if (byte)
    put_encoded(out, byte);
}

/* An interrupt may add hits meanwhile, so each byte is read once, and a slot's state first. */
static void put_bytes(struct encoder *out, const volatile uint8_t *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    put_byte(out, bytes[i]);
}

static void put_text(struct encoder *out, const char *text, unsigned terminator) {
  while (text && *text)
    put_byte(out, (uint8_t)*text++);
  put_byte(out, terminator);
}

static const struct firmware_unit *unit_at(const uint8_t *at) { return (const void *)at; }

/* If a linker script has split the table, other data follows its first part. */
static bool is_unit(const uint8_t *at) {
  return (uintptr_t)(at - table_start) < (uintptr_t)measure_stop &&
         unit_at(at)->magic == FIRMWARE_MAGIC;
}

static volatile uint8_t *hits_of(const uint8_t *at) {
  return (volatile uint8_t *)(uintptr_t)unit_at(at)->hits_address;
}

static void write_dump(enum dump_kind kind) {
  if (!state.write_byte)
    return;
  struct encoder out = {DUMP_CHECKSUM_SEED, 0, 0};
  open_line(&out, DUMP_LINE_BEGIN);
  close_line(&out);
  put_byte(&out, kind);
  if (state.test && state.group)
    put_text(&out, state.group, '/');
  put_text(&out, state.test, '\0');
  put_bytes(&out, (const uint8_t *)&__structcov_table_size, sizeof(uint32_t));
  put_bytes(&out, table_start, (uintptr_t)measure_stop);
  for (const uint8_t *at = table_start; is_unit(at); at += unit_at(at)->size)
    put_bytes(&out, hits_of(at), unit_at(at)->hits_size);
  flush_zeros(&out);
  close_line(&out);
  open_line(&out, DUMP_LINE_END);
  close_line(&out);
}

void __structcov_set_output(byte_writer *write_byte) { state.write_byte = write_byte; }

void __structcov_dump(void) { write_dump(state.test ? DUMP_DURING_TEST : DUMP_OUTSIDE_TEST); }

/* Backwards, so that an interrupt cannot take a slot of a vector set before its key is cleared. */
void __structcov_clear(void) {
  for (const uint8_t *at = table_start; is_unit(at); at += unit_at(at)->size)
    for (size_t i = unit_at(at)->hits_size - FIRMWARE_GUARD_SIZE; i-- > 0;)
      hits_of(at)[i] = 0;
}

/* Without an output the hits stay, for a debugger to fetch. */
static void dump_and_clear(enum dump_kind kind) {
  write_dump(kind);
  if (state.write_byte)
    __structcov_clear();
}

void __structcov_begin_test(const char *group, const char *name) {
  if (state.test)
    dump_and_clear(DUMP_DURING_TEST);
  state.group = group;
  state.test = name ? name : "";
  dump_and_clear(DUMP_BEFORE_TEST);
}

void __structcov_end_test(int passed) {
  if (state.test)
    dump_and_clear(passed ? DUMP_PASSED : DUMP_FAILED);
  state.test = NULL;
}
