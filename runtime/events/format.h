/* The event log, which the runtime writes and structcov-assist reads, in the target's byte order.
   It is a series of records, each appended in one write:   event_record | name \0   */
#ifndef RUNTIME_EVENTS_FORMAT_H
#define RUNTIME_EVENTS_FORMAT_H

#include "runtime/core/format.h"

#define EVENT_LOG_SUFFIX ".scov-events"
#define EVENT_MAGIC 0x56454353 /* "SCEV" */
#define EVENT_VERSION 1
#define LOG_EVENT_SYMBOL "__structcov_log_event"

struct event_record {
  uint32_t magic, version;
  uint32_t name_size; /* with the terminator */
  uint32_t is_attempt;
  uint64_t run;   /* the attempt; without one, a number for the process and those that it forks */
  uint64_t test;  /* run_hash of its name and terminator */
  uint64_t build; /* the sum of event_unit_hash over the units of the program or library */
  uint64_t time;  /* microseconds since 1970 */
};

static inline uint64_t event_unit_hash(const uint8_t *fingerprint) {
  return run_hash(RUN_HASH_SEED, fingerprint, RUN_FINGERPRINT_SIZE);
}

#endif
