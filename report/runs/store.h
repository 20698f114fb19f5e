/* How runs are held, for the files of this folder only.

     attempt --> piece --> build --> its units
                   '-----> the place of its hits in a file    */
#ifndef REPORT_RUNS_STORE_H
#define REPORT_RUNS_STORE_H

#include "report/runs/runs.h"
#include "report/status.h"

/* Compared and hashed as bytes. */
struct unit_key {
  struct fingerprint fingerprint;
  uint32_t probe_count, set_size;
};

unsigned unit_key_hash(const void *key);
int unit_key_equal(const void *a, const void *b);

struct build_unit {
  struct unit_key key;
  const char *source;
};

/* One program or library, known by its units. */
struct build {
  uint64_t id;
  GArray *units; /* struct build_unit, sorted by key */
};

enum piece_kind {
  PIECE_ELSEWHERE, /* the attempt ran the build, but this file does not hold the hits */
  PIECE_MAPPED,    /* a file that the runtime wrote */
  PIECE_MERGED,
  PIECE_IN_MEMORY /* a dump that is being imported */
};

/* Hits of one attempt on one build. */
struct piece {
  enum piece_kind kind;
  const struct build *build;
  const char *path;
  uint64_t identity;     /* tells whether the file has been replaced since it was loaded */
  uint64_t offset, size; /* of a merged piece's frame */
  GHashTable *hits;      /* the hit table of a piece in memory */
};

struct runs {
  GPtrArray *attempts;
  GHashTable *attempts_by_key;
  GHashTable *builds;         /* by id */
  GHashTable *builds_by_text; /* by their description in a file, which many files repeat */
  GStringChunk *strings;

  const GPtrArray *units;
  GHashTable *unit_indexes; /* by struct unit_key */
  GHashTable *sources;      /* each path of a main source that has a sidecar */
  GPtrArray *sources_without_sidecar;
};

struct runs *runs_new(void);
typedef struct runs Runs;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runs, runs_free)

/* Returns the one build with these units, and takes the array. */
const struct build *runs_add_build(struct runs *runs, GArray *units);

/* Joins one record of an attempt, with its struct piece array, to the others. Returns the attempt.
 */
struct attempt *runs_add_attempt(struct runs *runs, const struct attempt *record, const char *path,
                                 const GArray *pieces);

/* Puts the attempts in the order that runs_attempts promises, whatever the order of the files. */
void runs_sort(struct runs *runs);

/* Returns the distinct const struct build * of an attempt, sorted by id. */
GPtrArray *attempt_builds(const struct attempt *attempt);

/* Each sets an error that names the file and returns false. */
bool fail_damaged(GError **error, const char *path, const char *symptom);
bool fail_version(GError **error, const char *path);
bool fail_replaced(GError **error, const char *path);

#endif
