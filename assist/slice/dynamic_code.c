/* Decodes and checks a function's description. */
#include "assist/slice/dynamic_code.h"

static const void *words_at(GVariant *storage, size_t index, size_t *count) {
  g_autoptr(GVariant) array = g_variant_get_child_value(storage, index);
  return g_variant_get_fixed_array(array, count, sizeof(uint32_t));
}

static bool is_sound(const struct traced_function *function, const struct trace_step *step) {
  if (step->from > FROM_RESULT || step->to > TO_BRANCH || step->first_bit > 7 ||
      step->bit_count > UINT16_MAX ||
      (uint64_t)step->first_read + step->read_count > function->read_count ||
      (step->from == FROM_MEMORY && step->from_index >= function->name_count) ||
      (step->to != TO_BRANCH && step->to_index >= function->name_count))
    return false;
  for (uint32_t r = 0; r < step->read_count; r++)
    if (function->reads[step->first_read + r] >= function->name_count)
      return false;
  return true;
}

static GPtrArray *read_sources(const struct logs *logs, GVariant *storage, bool *is_stale) {
  GPtrArray *files = g_ptr_array_new();
  g_autoptr(GVariantIter) sources = NULL;
  g_variant_get_child(storage, 2, "a(ayay)", &sources);
  for (const char *path, *sha256; g_variant_iter_next(sources, "(^&ay^&ay)", &path, &sha256);)
    g_ptr_array_add(files, (void *)logs_source(logs, path, sha256, is_stale));
  return files;
}

struct traced_function *traced_function_read(const struct logs *logs, const char *description,
                                             bool *is_stale) {
  size_t size;
  guchar *bytes = g_base64_decode(description, &size);
  struct traced_function *function = g_new0(struct traced_function, 1);
  GVariant *storage = function->storage = g_variant_ref_sink(g_variant_new_from_data(
      G_VARIANT_TYPE(TRACED_FUNCTION_TYPE), bytes, size, false, g_free, bytes));
  g_variant_get_child(storage, 0, "&s", &function->name);
  g_variant_get_child(storage, 1, "u", &function->parameter_count);
  g_autoptr(GVariant) names = g_variant_get_child_value(storage, 3);
  function->names = g_variant_get_bytestring_array(names, &function->name_count);
  function->steps = words_at(storage, 4, &function->step_count);
  function->step_count /= sizeof(struct trace_step) / sizeof(uint32_t);
  function->reads = words_at(storage, 5, &function->read_count);
  function->lines = g_new0(struct source_line, function->step_count);
  g_autoptr(GPtrArray) files = read_sources(logs, storage, is_stale);
  for (size_t s = 0; s < function->step_count; s++) {
    const struct trace_step *step = &function->steps[s];
    if (step->source >= files->len || !is_sound(function, step)) {
      traced_function_free(function);
      return NULL;
    }
    if (step->line > 0)
      function->lines[s] = (struct source_line){files->pdata[step->source], step->line};
  }
  return function;
}

void traced_function_free(void *function) {
  struct traced_function *traced = function;
  g_free((void *)traced->names);
  g_free(traced->lines);
  g_variant_unref(traced->storage);
  g_free(traced);
}
