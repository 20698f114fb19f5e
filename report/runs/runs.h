/* Runs: what the run files hold, which attempts count, and their hits.

     runs_load --> runs_select --> runs_visit, for each attempt that counts

   Only descriptions stay in memory. Hits are read from the files when an attempt is visited. */
#ifndef REPORT_RUNS_RUNS_H
#define REPORT_RUNS_RUNS_H

#include "model/unit.h"

/* Where records of one attempt differ, the greater value holds. */
enum verdict {
  VERDICT_NONE,        /* runs that accumulate: nothing gave a verdict, and they count */
  VERDICT_INTERRUPTED, /* the attempt began, but its verdict was never recorded */
  VERDICT_PASSED,
  VERDICT_FAILED
};

enum standing {
  ATTEMPT_COUNTS,
  ATTEMPT_STALE,      /* it ran another version of a source than the sidecars describe */
  ATTEMPT_UNRELATED,  /* none of its units has a sidecar */
  ATTEMPT_SUPERSEDED, /* the test was attempted again on the same build */
  ATTEMPT_FAILED      /* VERDICT_FAILED or VERDICT_INTERRUPTED */
};

/* One attempt at a test; or all the runs of one build that accumulate under one name. */
struct attempt {
  const char *test; /* any bytes; "" for runs without a name */
  uint64_t id;      /* 0 for runs that accumulate */
  enum verdict verdict;
  bool finished;    /* every process reached its normal exit */
  int64_t start;    /* microseconds since 1970, UTC */
  int64_t duration; /* microseconds; of the longest run, for runs that accumulate */
  GPtrArray *files; /* const char *: where it was read from */

  /* Set by junit_judge. */
  const char *junit_file; /* has the case that decides its verdict, or NULL */
  const char *objection;  /* why it must be left out, as a clause, or NULL */

  /* Set by runs_select. */
  enum standing standing;
  char *reason; /* why it is left out, as a clause; NULL if it counts */

  GArray *pieces; /* private to report/runs */
};

/* What one attempt did in one unit. */
struct unit_hits {
  const struct unit *unit;
  uint32_t unit_index;    /* in the array given to runs_select */
  const uint32_t *probes; /* the probes whose byte is set, ascending */
  uint32_t probe_count;
  /* Distinct images of the unit's set_size bytes. They are hash sets: read each, never OR them. */
  const uint8_t *const *sets;
  uint32_t set_count;
};

struct runs;

/* Reads the descriptions in run files and merged files; `paths` holds char *. Returns NULL, with an
   error that names the file, if one is damaged. */
struct runs *runs_load(const GPtrArray *paths, GError **error);
void runs_free(struct runs *runs);

/* Returns every struct attempt *, ordered by test name and then by start. */
const GPtrArray *runs_attempts(const struct runs *runs);

/* Before runs_select: a source that has a sidecar was also at this path, before or after a move. */
void runs_add_source_alias(struct runs *runs, const char *path);

/* Sets each attempt's standing against the sidecars. `units` holds struct unit *, and must outlive
   `runs`. With `count_failed`, the latest attempt counts whatever its verdict. Call it once.
   Returns false, with an error that names the file, if one is damaged. */
bool runs_select(struct runs *runs, const GPtrArray *units, bool count_failed, GError **error);

/* After runs_select: the sorted main sources (const char *) of units that are in attempts which
   count, but have no sidecar. Their obligations are missing from the total, so say so. */
const GPtrArray *runs_sources_without_sidecar(const struct runs *runs);

/* After runs_select: calls `visit` once for each unit that has a sidecar and a hit in the attempt.
   The hits are valid during the call. Several threads may visit at once. Returns false, with an
   error that names the file, if one is damaged. */
typedef void hits_visitor(const struct attempt *attempt, const struct unit_hits *hits, void *data);
bool runs_visit(const struct runs *runs, const struct attempt *attempt, hits_visitor *visit,
                void *data, GError **error);

/* Returns "none", "interrupted", "passed" or "failed". */
const char *verdict_name(enum verdict verdict);

/* The commands; argv[0] is the verb. Each returns its exit status. */
int command_run(int argc, char **argv);
int command_import(int argc, char **argv);
int command_merge(int argc, char **argv);

#endif
