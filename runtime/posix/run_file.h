/* Takes a run file for this process alone, and maps it over the hits. */
#ifndef RUNTIME_POSIX_RUN_FILE_H
#define RUNTIME_POSIX_RUN_FILE_H

#include "runtime/core/format.h"
#include "runtime/posix/system.h"

/* What hits are recorded under. */
struct test {
  uint64_t attempt; /* 0 for runs that accumulate */
  uint64_t start;
  struct text name;
};

struct run_file {
  struct run_header *header; /* the whole file, mapped; NULL if none is open */
  uint64_t opened;
  long owner;       /* children that it forks share the file, but do not finish it */
  bool is_new;      /* no process had used it */
  struct text name; /* in its folder */
};

/* Records the hits from now on, and those that are only in memory so far, in a file for `test`.
   No descriptor stays open. Returns 0 or a negated errno. */
long run_file_open(struct run_file *file, long folder, const struct test *test);

/* Marks the file as finished. Later hits still reach it, until the hits are detached. */
void run_file_finish(struct run_file *file);

/* Gives the hits zeroed memory that belongs to no file. */
void run_file_detach(void);

#endif
