/* Makes and frees a unit. */
#include "model/unit.h"

#include "model/sidecar_layout.h"

#define STRING_CHUNK_SIZE 4096

struct unit *unit_new(void) {
  struct unit *unit = g_new0(struct unit, 1);
  unit->strings = g_string_chunk_new(STRING_CHUNK_SIZE);
  return unit;
}

static void free_lists(const struct record *record, void *object) {
  for (const struct list *list = record->lists; list->name; list++) {
    uint32_t owners = list->of->lists->name ? list_count(list, object) : 0;
    for (uint32_t i = 0; i < owners; i++)
      free_lists(list->of, list_item(list, object, i));
    g_free(MEMBER(void *, object, list->array_offset));
  }
}

void function_clear(struct function *function) { free_lists(&function_record, function); }

void unit_free(struct unit *unit) {
  if (!unit)
    return;
  if (!unit->blocks)
    free_lists(&unit_record, unit);
  g_slist_free_full(unit->blocks, g_free);
  g_string_chunk_free(unit->strings);
  g_free(unit);
}
