/* The logs that a trace or integrity build writes beside its run files: a header, then records. */
#ifndef RUNTIME_TRACE_FORMAT_H
#define RUNTIME_TRACE_FORMAT_H

#include <stdint.h>

#define TRACE_SUFFIX ".scov-trace"
#define CHECKS_SUFFIX ".scov-checks"
#define LOG_MAGIC 0x0a474f4c564f4353 /* "SCOVLOG\n" */
#define LOG_VERSION 1

/* How many functions and checks one process can tell apart. */
#define LOG_SITE_COUNT (1U << 18)

enum log_end { LOG_WHOLE, LOG_REACHED_LIMIT, LOG_OUT_OF_ROOM };

struct log_header {
  uint64_t magic;
  uint32_t version;
  uint32_t is_forked; /* what the parent did before is in another log */
  uint64_t attempt;   /* when the log began */
  uint32_t size;      /* of the header and the records */
  uint32_t limit;     /* in MiB */
  uint32_t end;       /* enum log_end */
  uint32_t unused;
};

enum record_kind {
  RECORD_UNFINISHED,
  RECORD_STEP,
  RECORD_ACCESS,   /* a step, then a struct record_access */
  RECORD_TEST,     /* "ATTEMPT:TIME:NAME", with the numbers in hex; it holds until the next */
  RECORD_FUNCTION, /* the text that describes the site: model/trace_steps.h */
  RECORD_HELD,     /* the text that describes a check: model/integrity.h */
  RECORD_BROKEN
};

/* From RECORD_TEST on, `value` bytes of terminated text follow, a multiple of 4. */
struct record {
  uint32_t kind : 8, site : 24;
  uint32_t value; /* or the step's number in its function */
  uint32_t frame; /* numbers the activations of functions */
};

/* At a function's entry, `to` identifies the thread. */
struct __attribute__((packed)) record_access {
  uint64_t to, from, size;
};

#endif
