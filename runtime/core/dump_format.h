/* Dumps: how hits leave firmware. Numbers are little-endian.

     image:    size of the table (32 bits) | table of firmware_unit... | each unit's hits...
     hits:     a byte or a bit for each probe | vector sets | guard

   A debugger saves the image as it is. The firmware writes

     message:  enum dump_kind | test name \0 | image

   with each run of zeros as a zero and a count, in hexadecimal, on lines such as these:

     @scov1:B:1c0bf4b5   @scov1:D4e0001340003...:96e0a1d2   @scov1:E:05d1c3aa

   A line ends with the checksum of every letter and data digit since the B, so a line that is lost,
   repeated or out of order is noticed at the next. */
#ifndef RUNTIME_CORE_DUMP_FORMAT_H
#define RUNTIME_CORE_DUMP_FORMAT_H

#include "runtime/core/format.h"

#define DUMP_MARKER "@scov"
#define DUMP_VERSION "1"
#define DUMP_BYTES_PER_LINE 24
enum dump_line { DUMP_LINE_BEGIN = 'B', DUMP_LINE_DATA = 'D', DUMP_LINE_END = 'E' };

enum dump_kind {
  DUMP_OUTSIDE_TEST = 1,
  DUMP_BEFORE_TEST, /* the hits are from outside any test, and the named one begins */
  DUMP_DURING_TEST,
  DUMP_FAILED,
  DUMP_PASSED
};

/* The table starts at this symbol, and is as long as this section, which is not loaded. */
#define FIRMWARE_TABLE_SYMBOL "__structcov_table"
#define FIRMWARE_MEASURE_SECTION "structcov_table_size"

/* The low byte is the version. structcov.gdb knows this number and the layout below. */
#define FIRMWARE_MAGIC 0xfec05c01
/* Nothing stores to these bytes, so they show memory that start-up code has not cleared. */
#define FIRMWARE_GUARD_SIZE 2

struct firmware_unit {
  uint32_t magic;
  uint32_t size; /* with the source, and padding to a multiple of 4 */
  uint32_t hits_address, hits_size;
  uint32_t probe_count, set_size;
  uint8_t fingerprint[RUN_FINGERPRINT_SIZE];
  uint32_t probes_per_byte; /* 1: any odd byte is a hit; 8: the lowest bit comes first */
  /* The path of the main source follows. */
};

/* 32-bit FNV-1a. */
#define DUMP_CHECKSUM_SEED UINT32_C(0x811c9dc5)
static inline uint32_t dump_checksum(uint32_t checksum, unsigned character) {
  return (checksum ^ character) * UINT32_C(0x01000193);
}

#endif
