/* The run file, which the runtime writes and the report reads. It is in the target's byte order.

     header | run_unit... | test name \0 | each unit's source \0 ... | padding | hits
     '------------------- description_size -----------------------'            ^ hits_offset

   The hits are an image of the program's memory, so that the file can be mapped over it. */
#ifndef RUNTIME_CORE_FORMAT_H
#define RUNTIME_CORE_FORMAT_H

#include <stddef.h>
#include <stdint.h>

#define RUN_SUFFIX ".scov"
#define RUN_MAGIC UINT64_C(0x0a4e5552564f4353) /* "SCOVRUN\n" */
#define RUN_VERSION 1
#define RUN_FINGERPRINT_SIZE 16
/* With its terminator. */
#define RUN_TEST_NAME_SIZE 4096

/* These words change in place, where no checksum can follow, so they differ in every byte. */
enum run_verdict { RUN_NO_VERDICT = 0x454e4f4e, RUN_PASSED = 0x53534150, RUN_FAILED = 0x4c494246 };
enum run_progress {
  RUN_FINISHED = 0x454e4f44,
  RUN_RUNNING = 0x56494c41,
  RUN_CUT_SHORT = 0x44414543 /* an earlier process that used the file did not finish */
};

struct run_header {
  uint64_t magic;
  uint32_t version;
  uint32_t verdict;  /* enum run_verdict */
  uint32_t progress; /* enum run_progress */
  uint32_t unused;
  uint64_t duration; /* microseconds */
  uint64_t checksum; /* of the rest of the description, which never changes */

  uint64_t attempt; /* 0 for runs that accumulate */
  uint64_t start;   /* microseconds since 1970 */
  uint64_t layout;  /* a hash of the units, their sources and their offsets */
  uint32_t unit_count, description_size;
  uint32_t hits_offset, hits_size;
};

struct run_unit {
  uint8_t fingerprint[RUN_FINGERPRINT_SIZE];
  uint32_t offset; /* from hits_offset */
  uint32_t probe_count, set_size;
};

/* FNV-1a: adds bytes to a hash, which starts as RUN_HASH_SEED. */
#define RUN_HASH_SEED UINT64_C(0xcbf29ce484222325)
static inline uint64_t run_hash(uint64_t hash, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
  return hash;
}

/* Returns what the header's checksum has to be. The whole description must follow the header. */
static inline uint64_t run_checksum(const struct run_header *header) {
  size_t skipped = offsetof(struct run_header, attempt);
  return run_hash(RUN_HASH_SEED, (const char *)header + skipped,
                  header->description_size - skipped);
}

#endif
