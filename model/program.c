/* Stores a program as one GVariant: structcov's version, and the bytes of each array. */
#include "model/program.h"

#include <string.h>

/* Each array is a tuple with a 64-bit member, so that its bytes are aligned. */
#define STORED_TYPE "(sa(tay))"

static void add_array(GVariantBuilder *arrays, const void *items, size_t count, size_t size) {
  g_variant_builder_add(arrays, "(t@ay)", (guint64)count,
                        g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, items, count * size, 1));
}

bool program_write(const struct program *program, const char *path, GError **error) {
  GVariantBuilder arrays;
  g_variant_builder_init(&arrays, G_VARIANT_TYPE("a(tay)"));
#define ADD_ARRAY(type, name)                                                                      \
  add_array(&arrays, program->name, program->name##_count, sizeof(type));
  PROGRAM_ARRAYS(ADD_ARRAY)
  g_autoptr(GVariant) stored =
      g_variant_ref_sink(g_variant_new(STORED_TYPE, STRUCTCOV_VERSION, &arrays));
  return g_file_set_contents_full(path, g_variant_get_data(stored),
                                  (gssize)g_variant_get_size(stored),
                                  G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}

/* Returns the next array, and clears `is_whole` if it is missing or cut. */
static const void *next_array(GVariantIter *arrays, size_t size, size_t *count, bool *is_whole) {
  guint64 stated = 0;
  g_autoptr(GVariant) bytes = NULL;
  *is_whole &= g_variant_iter_next(arrays, "(t@ay)", &stated, &bytes) &&
               g_variant_get_size(bytes) == stated * size;
  *count = stated;
  return *is_whole ? g_variant_get_data(bytes) : NULL;
}

struct program *program_read(const char *path, GError **error) {
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
  if (!file)
    return NULL;
  g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
  struct program *program = g_new0(struct program, 1);
  program->storage =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(STORED_TYPE), bytes, false));
  const char *version;
  g_autoptr(GVariantIter) arrays = NULL;
  g_variant_get(program->storage, "(&sa(tay))", &version, &arrays);
  bool is_whole = strcmp(version, STRUCTCOV_VERSION) == 0;
#define READ_ARRAY(type, name)                                                                     \
  program->name = next_array(arrays, sizeof(type), &program->name##_count, &is_whole);
  PROGRAM_ARRAYS(READ_ARRAY)
  if (is_whole)
    return program;
  g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
              "%s is not an export of structcov " STRUCTCOV_VERSION, path);
  program_free(program);
  return NULL;
}

void program_free(struct program *program) {
  g_variant_unref(program->storage);
  g_free(program);
}
