/* A mapped file that threads and signal handlers append to, and that survives a crash. */
#ifndef RUNTIME_TRACE_LOG_H
#define RUNTIME_TRACE_LOG_H

#include "runtime/posix/system.h"
#include "runtime/trace/format.h"

struct log {
  struct log_header *header; /* NULL if the file could not be made */
  uint32_t reserved;
  struct text path;
};

/* Creates the file, in place of one from another attempt at the test. Says so if it cannot. */
void log_open(struct log *log, const char *suffix, uint32_t limit, bool is_forked);

/* Appends a record and `size` bytes, unless the log has ended. */
void log_append(struct log *log, struct record record, const void *bytes, size_t size);
void log_append_text(struct log *log, enum record_kind kind, uint32_t site, const char *text);

/* Appends the test that the environment names now. */
void log_append_test(struct log *log);

#endif
