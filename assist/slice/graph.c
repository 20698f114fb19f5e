/* Gets a project's graph: from the user's cache, or else by exporting each unit. A cache file is a
   seal and then the graph's storage. The seal covers that storage and all that it was made from, so
   a file that is stale, cut or damaged is simply made again. */
#include "assist/slice/graph.h"

#include <string.h>

#include "assist/program/compile.h"
#include "model/fingerprint.h"
#include "report/parallel.h"
#include "report/progress.h"

/* Raise it with every change to what the graph holds. */
#define GRAPH_VERSION "structcov " STRUCTCOV_VERSION " dependence graph 2"

GPtrArray *numbered_files(const struct project *project) {
  GPtrArray *files = g_ptr_array_new();
  for (unsigned u = 0; u < project->units->len; u++)
    for (uint32_t s = 0; s < ((struct unit *)project->units->pdata[u])->source_count; s++)
      g_ptr_array_add(files, sources_of_unit(project->sources, u)[s]);
  return files;
}

struct exporting {
  const struct project *project;
  struct exported_unit *units;
  GHashTable *numbers; /* path -> the file's number + 1 */
};

static bool export_one(unsigned index, void *data, GError **error) {
  const struct exporting *exporting = data;
  const struct origin *origin = exporting->project->origins->pdata[index];
  struct exported_unit *unit = &exporting->units[index];
  unit->program = g_str_equal(origin->unit->language, "C") ? program_of_unit(origin, error)
                                                           : g_new0(struct program, 1);
  if (!unit->program)
    return false;
  unit->files = g_new(uint32_t, unit->program->sources_count);
  for (size_t s = 0; s < unit->program->sources_count; s++) {
    g_autofree char *path = resolved_path(program_text(unit->program, unit->program->sources[s]));
    unit->files[s] = GPOINTER_TO_UINT(g_hash_table_lookup(exporting->numbers, path)) - 1;
  }
  return true;
}

static GVariant *build_storage(const struct project *project, const struct graph_options *options,
                               GError **error) {
  g_autoptr(GPtrArray) files = numbered_files(project);
  g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned f = 0; f < files->len; f++)
    g_hash_table_insert(numbers, ((struct source_file *)files->pdata[f])->path,
                        GUINT_TO_POINTER(f + 1));
  unsigned count = project->units->len;
  g_autofree struct exported_unit *units = g_new0(struct exported_unit, count);
  bool is_ready = parallel_step("compiling units", count, export_one,
                                &(struct exporting){project, units, numbers}, error) &&
                  (!options->assumptions || apply_assumptions(project, units, options, error));
  SHOW_STEP("finding dependences");
  GVariant *storage = is_ready ? graph_build(units, count, options) : NULL;
  for (unsigned u = 0; u < count; u++) {
    if (units[u].program && units[u].program->storage)
      program_free(units[u].program);
    else
      g_free(units[u].program);
    g_free(units[u].files);
    g_free(units[u].is_impossible);
  }
  return storage;
}

/* A rebuilt project keeps its file's name, so that the cache does not grow with each edit. */
static char *cache_path(const struct project *project, const struct graph_options *options) {
  g_autoptr(GString) identity = g_string_new(options->has_ports ? "inputs" : "slices");
  for (unsigned u = 0; u < project->units->len; u++)
    g_string_append_printf(identity, "\n%s", sources_of_unit(project->sources, u)[0]->path);
  g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity->str, -1);
  return g_build_filename(g_get_user_cache_dir(), "structcov", name, NULL);
}

static struct fingerprint seal_of(const struct project *project,
                                  const struct graph_options *options, const void *storage,
                                  size_t size) {
  g_autoptr(GString) sealed = g_string_new(GRAPH_VERSION);
  g_string_append_printf(sealed, " %d %d", G_BYTE_ORDER, options->has_ports);
  for (char **glob = options->libraries; glob && *glob; glob++)
    g_string_append_printf(sealed, "\n%s", *glob);
  for (unsigned u = 0; u < project->units->len; u++) {
    const struct unit *unit = project->units->pdata[u];
    g_string_append_len(sealed, (const char *)unit->fingerprint.bytes, FINGERPRINT_SIZE);
    for (uint32_t s = 0; s < unit->source_count; s++)
      g_string_append_printf(sealed, "\n%s %s", sources_of_unit(project->sources, u)[s]->path,
                             unit->sources[s].sha256 ? unit->sources[s].sha256 : "");
  }
  struct fingerprint content = fingerprint_of(storage, size);
  g_string_append_len(sealed, (const char *)content.bytes, FINGERPRINT_SIZE);
  return fingerprint_of(sealed->str, sealed->len);
}

static GVariant *read_cache(const struct project *project, const struct graph_options *options) {
  g_autofree char *path = cache_path(project, options);
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
  if (!file || g_mapped_file_get_length(file) <= FINGERPRINT_SIZE)
    return NULL;
  const char *start = g_mapped_file_get_contents(file);
  size_t size = g_mapped_file_get_length(file) - FINGERPRINT_SIZE;
  struct fingerprint seal = seal_of(project, options, start + FINGERPRINT_SIZE, size);
  if (memcmp(start, seal.bytes, FINGERPRINT_SIZE) != 0)
    return NULL;
  g_autoptr(GBytes) all = g_mapped_file_get_bytes(file);
  g_autoptr(GBytes) storage = g_bytes_new_from_bytes(all, FINGERPRINT_SIZE, size);
  return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE("a(tay)"), storage, false));
}

static void write_cache(const struct project *project, const struct graph_options *options,
                        GVariant *storage) {
  g_autofree char *path = cache_path(project, options);
  g_autofree char *folder = g_path_get_dirname(path);
  gssize size = (gssize)g_variant_get_size(storage);
  struct fingerprint seal = seal_of(project, options, g_variant_get_data(storage), (size_t)size);
  g_autoptr(GString) bytes = g_string_new_len((const char *)seal.bytes, FINGERPRINT_SIZE);
  g_string_append_len(bytes, g_variant_get_data(storage), size);
  g_autoptr(GError) error = NULL;
  g_mkdir_with_parents(folder, 0700);
  if (!g_file_set_contents_full(path, bytes->str, (gssize)bytes->len,
                                G_FILE_SET_CONTENTS_CONSISTENT, 0600, &error))
    print_message("the next slice will be as slow as this one: %s", error->message);
}

static const void *next_array(GVariantIter *arrays, size_t item_size, size_t *count) {
  guint64 size = 0;
  g_autoptr(GVariant) bytes = NULL;
  g_variant_iter_next(arrays, "(t@ay)", &size, &bytes);
  *count = size / item_size;
  return g_variant_get_data(bytes);
}

struct graph *graph_load(const struct project *project, const struct graph_options *options,
                         GError **error) {
  GVariant *storage = options->assumptions ? NULL : read_cache(project, options);
  if (!storage) {
    storage = build_storage(project, options, error);
    if (!storage)
      return NULL;
    if (!options->assumptions)
      write_cache(project, options, storage);
  }
  struct graph *graph = g_new0(struct graph, 1);
  graph->storage = storage;
  GVariantIter arrays;
  g_variant_iter_init(&arrays, storage);
#define READ_ARRAY(type, name)                                                                     \
  graph->name = next_array(&arrays, sizeof(type), &graph->name##_count);
  GRAPH_ARRAYS(READ_ARRAY)
  return graph;
}

void graph_free(struct graph *graph) {
  g_variant_unref(graph->storage);
  g_free(graph);
}
