/* What merged files are made of: numbers of variable length, in checksummed Zstandard frames. */
#ifndef REPORT_RUNS_CODING_H
#define REPORT_RUNS_CODING_H

#include <glib.h>
#include <stdint.h>

/* Seven bits to a byte, lowest first (LEB128). */
void put_number(GString *out, uint64_t number);
/* The size, then the bytes. */
void put_bytes(GString *out, const void *bytes, size_t size);
void put_frame(GString *out, const GString *content);

/* A read past the end or out of range sets is_damaged, and yields zero or NULL. */
struct reader {
  const uint8_t *at, *end;
  bool is_damaged;
};

struct reader reader_of(GBytes *bytes);

static inline uint64_t take_number(struct reader *in, uint64_t limit) {
  uint64_t number = 0;
  for (unsigned shift = 0; shift < 64 && in->at < in->end; shift += 7) {
    uint8_t byte = *in->at++;
    number |= (uint64_t)(byte & 0x7f) << shift;
    if (byte >= 0x80)
      continue;
    if (number <= limit)
      return number;
    break;
  }
  in->is_damaged = true;
  return 0;
}

/* A number of things that follow, each of at least one byte. */
size_t take_count(struct reader *in);
const uint8_t *take_exactly(struct reader *in, size_t size);
/* What put_bytes wrote, as text to free with g_free. */
char *take_string(struct reader *in);

/* Whether everything has been read, and nothing was wrong. */
static inline bool reader_is_done(const struct reader *in) {
  return !in->is_damaged && in->at == in->end;
}

/* Returns false if the file does not have these bytes. */
bool read_exactly(int file, uint64_t offset, void *bytes, size_t size);

/* Returns the content of a frame in a file, or NULL if it is damaged. */
GBytes *read_frame(int file, uint64_t offset, size_t size);

#endif
