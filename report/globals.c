/* Groups the accesses of all functions by the global that they name. */
#include "report/globals.h"

#include "report/outline.h"

/* A static is known by where it is declared, so that the copies of a header's function agree. */
static char *key_of(const struct source_function *function, const struct global_access *access) {
  if (access->declared_at.line == 0)
    return g_strdup(access->name);
  return g_strdup_printf("%s %s", access->name, file_at(function, access->declared_at)->path);
}

static void add_write(GArray *writes, struct global_write write) {
  for (unsigned w = 0; w < writes->len; w++) {
    struct global_write *other = &g_array_index(writes, struct global_write, w);
    if (other->access->tag == write.access->tag)
      other->tag = write.tag = 0;
  }
  g_array_append_val(writes, write);
}

GHashTable *globals_link(GArray *functions) {
  GHashTable *writes_by_key =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
  for (unsigned f = 0; f < functions->len; f++) {
    struct source_function *source = &g_array_index(functions, struct source_function, f);
    const struct function *function = function_of(source);
    source->writes = g_new(const GArray *, function->global_count);
    for (uint32_t g = 0; g < function->global_count; g++) {
      const struct global_access *access = &function->globals[g];
      g_autofree char *key = key_of(source, access);
      GArray *writes = g_hash_table_lookup(writes_by_key, key);
      if (!writes) {
        writes = g_array_new(false, false, sizeof(struct global_write));
        g_hash_table_insert(writes_by_key, g_steal_pointer(&key), writes);
      }
      if (access->is_write)
        add_write(writes, (struct global_write){source, access, access->tag});
      source->writes[g] = writes;
    }
  }
  return writes_by_key;
}

/* Each unit that includes a header has its own copy of the statics in it. */
bool can_be_seen(const struct global_write *write, const struct source_function *reader) {
  bool is_shared = write->access->declared_at.line == 0;
  for (unsigned c = 0; c < reader->copy_count && !is_shared; c++)
    is_shared = is_in_unit(write->function, reader->copies[c].unit);
  return is_shared && write->function != reader;
}

witness witness_of_coupling(const struct source_function *reader, uint32_t index,
                            const struct global_write *write, const struct hits *hits) {
  uint32_t tag = GUINT32_TO_LE(write->tag);
  if (tag == 0)
    return WITNESS_UNMEASURED;
  g_autoptr(GBytes) key = g_bytes_new(&tag, TAG_SIZE);
  witness best = WITNESS_NONE;
  for (const struct copy *copy = reader->copies; copy < reader->copies + reader->copy_count;
       copy++) {
    if (!(copy->shared_sections & 1U << SECTION_GLOBALS))
      continue;
    const struct set_hits *set = hits_of_set(hits, &copy->function->globals[index].set);
    void *by;
    if (set && g_hash_table_lookup_extended(set->witness_of_key, key, NULL, &by))
      best = MIN(best, GPOINTER_TO_UINT(by));
    else if (!set || set->has_overflowed)
      best = MIN(best, WITNESS_UNMEASURED);
  }
  return best;
}
