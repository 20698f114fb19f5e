/* Names source files and checks that they are still what was compiled. */
#include "report/sources.h"

#include <stdlib.h>
#include <string.h>

#include "model/printable.h"
#include "report/parallel.h"

struct sources {
  const GPtrArray *units;
  GPtrArray *of_unit;  /* struct source_file ** */
  GHashTable *by_path; /* owns the files */
  GHashTable *by_spelling;
};

char *resolved_path(const char *path) {
  char *resolved = realpath(path, NULL);
  return resolved ? resolved : g_canonicalize_filename(path, NULL);
}

char *shown_name(const char *path) {
  g_autofree char *here = resolved_path(".");
  g_autofree char *prefix = g_build_filename(here, "/", NULL);
  return printable(g_str_has_prefix(path, prefix) ? path + strlen(prefix) : path);
}

static void free_file(void *data) {
  struct source_file *file = data;
  g_free(file->path);
  g_free(file->name);
  g_free(file->sha256);
  g_free(file);
}

static struct source_file *file_for(struct sources *sources, const char *spelling) {
  struct source_file *file = g_hash_table_lookup(sources->by_spelling, spelling);
  if (file)
    return file;
  g_autofree char *path = resolved_path(spelling);
  file = g_hash_table_lookup(sources->by_path, path);
  if (!file) {
    file = g_new0(struct source_file, 1);
    file->name = shown_name(path);
    file->path = g_steal_pointer(&path);
    g_hash_table_insert(sources->by_path, file->path, file);
  }
  g_hash_table_insert(sources->by_spelling, (char *)spelling, file);
  return file;
}

struct sources *sources_new(const GPtrArray *units) {
  struct sources *sources = g_new(struct sources, 1);
  *sources = (struct sources){units, g_ptr_array_new_with_free_func(g_free),
                              g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_file),
                              g_hash_table_new(g_str_hash, g_str_equal)};
  for (unsigned u = 0; u < units->len; u++) {
    const struct unit *unit = units->pdata[u];
    struct source_file **files = g_new(struct source_file *, unit->source_count);
    for (uint32_t s = 0; s < unit->source_count; s++)
      files[s] = file_for(sources, unit->sources[s].path);
    g_ptr_array_add(sources->of_unit, files);
  }
  return sources;
}

void sources_free(struct sources *sources) {
  g_ptr_array_unref(sources->of_unit);
  g_hash_table_unref(sources->by_path);
  g_hash_table_unref(sources->by_spelling);
  g_free(sources);
}

struct source_file *const *sources_of_unit(const struct sources *sources, unsigned unit) {
  return sources->of_unit->pdata[unit];
}

static bool hash_file(unsigned index, void *files, G_GNUC_UNUSED GError **error) {
  struct source_file *file = ((struct source_file **)files)[index];
  g_autofree char *text = NULL;
  size_t size;
  if (g_file_test(file->path, G_FILE_TEST_IS_REGULAR) &&
      g_file_get_contents(file->path, &text, &size, NULL))
    file->sha256 = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text, size);
  return true;
}

static bool verify_unit(const struct unit *unit, struct source_file *const *files,
                        const char *sidecar, GError **error) {
  for (uint32_t s = 0; s < unit->source_count; s++) {
    const char *compiled = unit->sources[s].sha256;
    if (compiled && !files[s]->sha256)
      return fail(error, "%s is missing or unreadable; restore it, or delete %s if it is obsolete",
                  files[s]->name, sidecar);
    if (compiled && strcmp(compiled, files[s]->sha256) != 0)
      return fail(error,
                  "%s changed after it was compiled; rebuild and run the tests again (%s "
                  "describes the old text)",
                  files[s]->name, sidecar);
  }
  return true;
}

bool sources_verify(struct sources *sources, const GPtrArray *sidecars, GError **error) {
  g_autoptr(GPtrArray) files = g_ptr_array_new();
  GHashTableIter each;
  g_hash_table_iter_init(&each, sources->by_path);
  for (void *file; g_hash_table_iter_next(&each, NULL, &file);)
    g_ptr_array_add(files, file);
  parallel_for(files->len, hash_file, files->pdata, NULL);

  for (unsigned u = 0; u < sources->units->len; u++)
    if (!verify_unit(sources->units->pdata[u], sources_of_unit(sources, u), sidecars->pdata[u],
                     error))
      return false;
  return true;
}
