/* Names source files and checks that they are still what was compiled. */
#include "report/sources.h"

#include <stdlib.h>
#include <string.h>

#include "model/printable.h"
#include "model/sha256.h"
#include "report/parallel.h"
#include "report/units.h"

struct sources {
  const GPtrArray *origins;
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

struct sources *sources_new(const GPtrArray *origins) {
  struct sources *sources = g_new(struct sources, 1);
  *sources = (struct sources){origins, g_ptr_array_new_with_free_func(g_free),
                              g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_file),
                              g_hash_table_new(g_str_hash, g_str_equal)};
  for (unsigned u = 0; u < origins->len; u++) {
    const struct origin *origin = origins->pdata[u];
    const struct unit *unit = origin->unit;
    struct source_file **files = g_new(struct source_file *, unit->source_count);
    for (uint32_t s = 0; s < unit->source_count; s++)
      files[s] = file_for(sources, origin->sources[s]);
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

bool source_has_text(const struct source *source, const char *path) {
  g_autofree char *sha256 = source->sha256 ? sha256_of_file(path) : NULL;
  return g_strcmp0(sha256, source->sha256) == 0;
}

static bool hash_file(unsigned index, void *files, [[maybe_unused]] GError **error) {
  struct source_file *file = ((struct source_file **)files)[index];
  file->sha256 = sha256_of_file(file->path);
  return true;
}

static bool verify_unit(const struct origin *origin, struct source_file *const *files,
                        GError **error) {
  const struct unit *unit = origin->unit;
  for (uint32_t s = 0; s < unit->source_count; s++) {
    const char *compiled = unit->sources[s].sha256;
    if (compiled && !files[s]->sha256)
      return fail(error,
                  "%s is missing or unreadable; restore it, name the folder that holds the sources "
                  "with --root, or delete %s if it is obsolete",
                  files[s]->name, origin->holder);
    if (compiled && strcmp(compiled, files[s]->sha256) != 0)
      return fail(error,
                  "%s changed after it was compiled; rebuild and run the tests again (%s "
                  "describes the old text%s)",
                  files[s]->name, origin->holder,
                  origin->move.from ? "; if that is another file, use --root" : "");
  }
  return true;
}

bool sources_verify(struct sources *sources, GError **error) {
  g_autoptr(GPtrArray) files = g_ptr_array_new();
  GHashTableIter each;
  g_hash_table_iter_init(&each, sources->by_path);
  for (void *file; g_hash_table_iter_next(&each, NULL, &file);)
    g_ptr_array_add(files, file);
  parallel_for(files->len, hash_file, files->pdata, NULL);

  for (unsigned u = 0; u < sources->origins->len; u++)
    if (!verify_unit(sources->origins->pdata[u], sources_of_unit(sources, u), error))
      return false;
  return true;
}
