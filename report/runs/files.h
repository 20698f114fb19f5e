/* The two kinds of run file: the one that the runtime maps, and the compact, merged one. */
#ifndef REPORT_RUNS_FILES_H
#define REPORT_RUNS_FILES_H

#include "report/runs/hit_table.h"

#include <sys/stat.h>

#define MERGED_MAGIC "SCOVSET\n"

struct open_file {
  const char *path;
  int descriptor;
  struct stat status;
};

/* Each adds a file's attempts to `runs`. The path must live as long. */
bool mapped_file_load(struct runs *runs, const struct open_file *file, GError **error);
bool merged_file_load(struct runs *runs, const struct open_file *file, GError **error);

/* Each adds a piece's hits to a hit table. piece_read opens the file, of either kind. */
bool mapped_file_read(const struct piece *piece, const struct open_file *file, GHashTable *hits,
                      GError **error);
bool merged_file_read(const struct piece *piece, const struct open_file *file, GHashTable *hits,
                      GError **error);
bool piece_read(const struct piece *piece, GHashTable *hits, GError **error);

/* Makes the folder for new run files, as the runtime chooses it. Returns it, or NULL. */
const char *make_run_folder(GError **error);

/* Returns a merged file of the attempts, or NULL with an error. Unless `folder` is NULL, it holds
   only the hits that were read from there. The same attempts and hits give the same bytes. */
GString *merged_file_format(const GPtrArray *attempts, const char *folder, GError **error);

#endif
