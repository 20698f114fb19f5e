/* Decides which units are the build's. A compiler cache restores an object without its sidecar file
   and may leave an older one beside it, while archives and programs outlive their objects. So:

     a sidecar file counts, unless the object beside it has replaced it;
     an object's copy counts, unless the sidecar file beside it has replaced it;
     any other copy counts only for a source that neither of those describes.

   Only copies that no sidecar file gives are unpacked. */
#include "report/units.h"

#include <string.h>
#include <sys/stat.h>

#include "model/sidecar.h"
#include "report/embedded.h"
#include "report/parallel.h"
#include "report/sources.h"

/* One file's claim that a unit is in the build. */
struct claim {
  const char *holder;
  bool is_linked;        /* the holder was made from objects */
  struct origin *origin; /* shared by all claims with the fingerprint */
  bool is_rejected;
};

/* A unit that is still to be read: from `frame`, or without one from a sidecar file. */
struct reading {
  struct origin *origin;
  GBytes *frame;
};

struct loading {
  const char *root;
  const char *holder; /* the file being scanned */
  GArray *claims, *readings;
  GHashTable *origins; /* by fingerprint, as GBytes */
};

static void origin_free(void *data) {
  struct origin *origin = data;
  unit_free(origin->unit);
  g_free(origin->holder);
  g_strfreev(origin->sources);
  move_clear(&origin->move);
  g_free(origin);
}

static void place_origin(struct origin *origin, const char *holder, const char *root) {
  g_free(origin->holder);
  g_strfreev(origin->sources);
  move_clear(&origin->move);
  origin->holder = g_strdup(holder);
  origin->sources = relocate_sources(origin->unit, holder, root, &origin->move);
}

static struct origin *add_reading(struct loading *loading, const char *holder, GBytes *frame) {
  struct reading reading = {g_new0(struct origin, 1), frame};
  reading.origin->holder = g_strdup(holder);
  g_array_append_val(loading->readings, reading);
  return reading.origin;
}

static struct unit *parse_file(const char *path, GError **error) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
  if (!file)
    return NULL;
  g_autoptr(GBytes) xml = g_mapped_file_get_bytes(file);
  return sidecar_parse(xml, path, error);
}

static bool read_unit(unsigned index, void *data, GError **error) {
  const struct loading *loading = data;
  const struct reading *reading = &g_array_index(loading->readings, struct reading, index);
  struct origin *origin = reading->origin;
  origin->unit = reading->frame ? embedded_parse(reading->frame, origin->holder, error)
                                : parse_file(origin->holder, error);
  if (origin->unit)
    origin->sources = relocate_sources(origin->unit, origin->holder, loading->root, &origin->move);
  return origin->unit;
}

static void clear_reading(void *reading) { g_bytes_unref(((struct reading *)reading)->frame); }

static GBytes *key_of(const struct fingerprint *fingerprint) {
  return g_bytes_new(fingerprint, sizeof *fingerprint);
}

static bool claim_sidecar_files(struct loading *loading, const GPtrArray *paths, GError **error) {
  for (unsigned p = 0; p < paths->len; p++)
    add_reading(loading, paths->pdata[p], NULL);
  bool is_ok = parallel_step("reading sidecars", paths->len, read_unit, loading, error);
  for (unsigned p = 0; p < paths->len; p++) {
    struct origin *origin = g_array_index(loading->readings, struct reading, p).origin;
    if (!is_ok) {
      origin_free(origin);
      continue;
    }
    struct claim claim = {.holder = paths->pdata[p]};
    g_autoptr(GBytes) key = key_of(&origin->unit->fingerprint);
    claim.origin = g_hash_table_lookup(loading->origins, key);
    if (claim.origin)
      origin_free(origin);
    else
      g_hash_table_insert(loading->origins, g_bytes_ref(key), claim.origin = origin);
    g_array_append_val(loading->claims, claim);
  }
  g_array_set_size(loading->readings, 0);
  return is_ok;
}

static void claim_copy(const struct fingerprint *fingerprint, GBytes *frame, bool is_own,
                       void *data) {
  struct loading *loading = data;
  g_autoptr(GBytes) key = key_of(fingerprint);
  struct claim claim = {.holder = loading->holder,
                        .is_linked = !is_own,
                        .origin = g_hash_table_lookup(loading->origins, key)};
  if (!claim.origin) {
    GBytes *kept = g_bytes_new(g_bytes_get_data(frame, NULL), g_bytes_get_size(frame));
    claim.origin = add_reading(loading, loading->holder, kept);
    g_hash_table_insert(loading->origins, g_bytes_ref(key), claim.origin);
  }
  g_array_append_val(loading->claims, claim);
}

static bool claim_copies(struct loading *loading, const GPtrArray *paths, GError **error) {
  for (unsigned p = 0; p < paths->len; p++) {
    loading->holder = paths->pdata[p];
    if (!embedded_visit(loading->holder, claim_copy, loading, error))
      return false;
  }
  return parallel_step("unpacking sidecars", loading->readings->len, read_unit, loading, error);
}

static struct claim *claim_at(const struct loading *loading, unsigned index) {
  return &g_array_index(loading->claims, struct claim, index);
}

static bool is_current(const struct origin *origin) {
  for (uint32_t s = 0; s < origin->unit->source_count; s++)
    if (!source_has_text(&origin->unit->sources[s], origin->sources[s]))
      return false;
  return true;
}

static int64_t modification_time(const char *path) {
  struct stat status = {0};
  stat(path, &status);
  return status.st_mtim.tv_sec * 1000000000LL + status.st_mtim.tv_nsec;
}

/* The sources decide before the clock, since copying a tree can lose its times. A newer sidecar
   file is from another output of that name, such as a program, so the object stays too. */
static void settle(struct claim *file, struct claim *object) {
  bool is_file_current = is_current(file->origin);
  if (is_file_current != is_current(object->origin))
    (is_file_current ? object : file)->is_rejected = true;
  else if (modification_time(object->holder) >= modification_time(file->holder))
    file->is_rejected = true;
}

static char *sidecar_path_of(const char *object) {
  const char *dot = strrchr(object, '.');
  g_autofree char *stem =
      dot && !strchr(dot, '/') ? g_strndup(object, (size_t)(dot - object)) : g_strdup(object);
  return g_strconcat(stem, SIDECAR_SUFFIX, NULL);
}

static void reject_replaced(const struct loading *loading) {
  g_autoptr(GHashTable) by_holder = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned c = 0; c < loading->claims->len; c++) {
    struct claim *claim = claim_at(loading, c);
    if (claim->is_linked)
      continue;
    g_autofree char *path = sidecar_path_of(claim->holder);
    struct claim *file = g_hash_table_lookup(by_holder, path);
    if (file && file->origin != claim->origin)
      settle(file, claim);
    g_hash_table_insert(by_holder, (char *)claim->holder, claim);
  }
}

/* Moves the origin of each standing claim of one kind to `units`, if it is not there yet. */
static void accept(const struct loading *loading, bool is_linked, GHashTable *accepted,
                   GPtrArray *units) {
  for (unsigned c = 0; c < loading->claims->len; c++) {
    const struct claim *claim = claim_at(loading, c);
    if (claim->is_linked != is_linked || claim->is_rejected ||
        !g_hash_table_add(accepted, claim->origin))
      continue;
    if (strcmp(claim->holder, claim->origin->holder) != 0)
      place_origin(claim->origin, claim->holder, loading->root);
    g_ptr_array_add(units, claim->origin);
  }
}

static void add_main_sources(GHashTable *sources, const GPtrArray *units) {
  for (unsigned u = 0; u < units->len; u++)
    g_hash_table_add(sources, ((struct origin *)units->pdata[u])->sources[0]);
}

/* Rejects the linked claims to other builds of the sources of `units`, and notes their holders. */
static void reject_superseded(const struct loading *loading, const GPtrArray *units,
                              GHashTable *accepted, GHashTable *outdated) {
  g_autoptr(GHashTable) described = g_hash_table_new(g_str_hash, g_str_equal);
  add_main_sources(described, units);
  for (unsigned c = 0; c < loading->claims->len; c++) {
    struct claim *claim = claim_at(loading, c);
    if (claim->is_linked && !g_hash_table_contains(accepted, claim->origin) &&
        g_hash_table_contains(described, claim->origin->sources[0])) {
      claim->is_rejected = true;
      g_hash_table_add(outdated, (char *)claim->holder);
    }
  }
}

/* Of the linked units, those that match their sources go first. One that does not is obsolete if
   its main source is gone or its holder is out of date anyway; else it stays, to be refused. */
static void accept_linked(const struct loading *loading, GHashTable *accepted, GPtrArray *units,
                          GPtrArray *obsolete) {
  g_autoptr(GHashTable) outdated = g_hash_table_new(NULL, NULL);
  reject_superseded(loading, units, accepted, outdated);
  g_autoptr(GHashTable) examined = g_hash_table_new(NULL, NULL);
  for (unsigned c = 0; c < loading->claims->len; c++) {
    const struct claim *claim = claim_at(loading, c);
    if (claim->is_linked && !claim->is_rejected &&
        !g_hash_table_contains(accepted, claim->origin) &&
        g_hash_table_add(examined, claim->origin) && is_current(claim->origin)) {
      g_hash_table_add(accepted, claim->origin);
      g_ptr_array_add(units, claim->origin);
    }
  }
  reject_superseded(loading, units, accepted, outdated);
  for (unsigned c = 0; c < loading->claims->len; c++) {
    struct claim *claim = claim_at(loading, c);
    const char *source = claim->origin->sources[0];
    if (claim->is_linked && !claim->is_rejected &&
        !g_hash_table_contains(accepted, claim->origin) &&
        (g_hash_table_contains(outdated, claim->holder) ||
         !g_file_test(source, G_FILE_TEST_EXISTS))) {
      claim->is_rejected = true;
      g_ptr_array_add(obsolete, g_strdup(source));
    }
  }
  accept(loading, true, accepted, units);
}

GPtrArray *units_load(const struct inputs *inputs, const char *root, GPtrArray *obsolete,
                      GError **error) {
  g_autoptr(GArray) claims = g_array_new(false, false, sizeof(struct claim));
  g_autoptr(GArray) readings = g_array_new(false, false, sizeof(struct reading));
  g_array_set_clear_func(readings, clear_reading);
  g_autoptr(GHashTable) origins =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  struct loading loading = {root, NULL, claims, readings, origins};
  g_autoptr(GHashTable) accepted = g_hash_table_new(NULL, NULL);
  GPtrArray *units = NULL;
  if (claim_sidecar_files(&loading, inputs->sidecars, error) &&
      claim_copies(&loading, inputs->binaries, error)) {
    units = g_ptr_array_new_with_free_func(origin_free);
    reject_replaced(&loading);
    accept(&loading, false, accepted, units);
    accept_linked(&loading, accepted, units, obsolete);
  }
  GHashTableIter each;
  g_hash_table_iter_init(&each, origins);
  for (void *origin; g_hash_table_iter_next(&each, NULL, &origin);)
    if (!g_hash_table_contains(accepted, origin))
      origin_free(origin);
  return units;
}
