/* Reads the logs of trace and integrity builds, which lie beside the run files. */
#ifndef ASSIST_SLICE_DYNAMIC_LOG_H
#define ASSIST_SLICE_DYNAMIC_LOG_H

#include "report/project.h"
#include "report/status.h"
#include "runtime/trace/format.h"

struct logs {
  GPtrArray *paths;     /* char * */
  GHashTable *attempts; /* the current ones, passed or failed, by "ID:NAME" */
  GHashTable *files;    /* struct source_file by path, as compiled and as it is now */
};

struct logs *logs_find(const struct project *project, const char *suffix);
void logs_free(struct logs *logs);

/* Returns the project's file of this path, or NULL. Sets *is_stale if it had other text. */
const struct source_file *logs_source(const struct logs *logs, const char *path, const char *sha256,
                                      bool *is_stale);

struct log_reader {
  const struct logs *logs;
  const char *path;
  GMappedFile *file;
  struct log_header header;
  size_t offset;
  bool is_damaged, is_unfinished;

  /* The latest record, and the attempt that it belongs to, which is NULL unless it is current. */
  struct record record;
  struct record_access access;
  const char *text;
  const struct attempt *attempt;
};

/* Returns NULL with an error if the file is no log of this version. */
struct log_reader *log_reader_new(const struct logs *logs, const char *path, GError **error);
void log_reader_free(struct log_reader *reader);
void log_rewind(struct log_reader *reader);

/* Returns false at the end, or at damage. */
bool log_next(struct log_reader *reader);

/* Returns false, with an error that names the file, if the reader met damage. */
bool log_check(const struct log_reader *reader, GError **error);

/* After the last record: returns why the log ends before its process did, or NULL. Free it. */
char *log_shortfall(const struct log_reader *reader);

typedef struct logs Logs;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Logs, logs_free)
typedef struct log_reader LogReader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogReader, log_reader_free)

#endif
