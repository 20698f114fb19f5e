/* Follows changed names to the items that use them.

     #define LIMIT 20  -->  #define FAST(v) ((v) > LIMIT)  -->  bool brake(...) { FAST(speed) }

   A function passes nothing on: a changed callee leaves its callers' obligations as they were. */
#include "report/gate/spread.h"

#include <string.h>

struct spread {
  struct revision *revision;
  GHashTable *users;   /* name or base name of a file -> GPtrArray of struct item * */
  GPtrArray *pasters;  /* the macros with ## */
  GHashTable *items;   /* those affected */
  GHashTable *names;   /* those whose meaning has changed */
  GPtrArray *pending;  /* names whose users are still to be affected */
  GHashTable *headers; /* base names whose macros are already among the names */
};

static void add_users(struct spread *spread, const GPtrArray *names, struct item *item) {
  for (unsigned n = 0; n < names->len; n++) {
    if (!g_hash_table_contains(spread->users, names->pdata[n]))
      g_hash_table_insert(spread->users, names->pdata[n], g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(spread->users, names->pdata[n]), item);
  }
}

static void change_name(struct spread *spread, const char *name) {
  if (g_hash_table_add(spread->names, (char *)name))
    g_ptr_array_add(spread->pending, (char *)name);
}

static void affect(struct spread *spread, const struct item *item) {
  if (g_hash_table_add(spread->items, (struct item *)item))
    for (unsigned n = 0; n < item->declared->len; n++)
      change_name(spread, item->declared->pdata[n]);
}

static void change_macros_of(struct spread *spread, const char *header);

static void change_macros_in(struct spread *spread, const GPtrArray *items) {
  for (unsigned i = 0; i < items->len; i++) {
    const struct item *item = items->pdata[i];
    if (item->kind == ITEM_MACRO)
      affect(spread, item);
    for (unsigned h = 0; h < item->included->len; h++)
      change_macros_of(spread, item->included->pdata[h]);
  }
}

/* Of a new or deleted header, only what did not move with a renaming counts. */
static void change_macros_of(struct spread *spread, const char *header) {
  if (!g_hash_table_add(spread->headers, (char *)header))
    return;
  g_autoptr(GPtrArray) paths = revision_find(spread->revision, header);
  for (unsigned p = 0; p < paths->len; p++) {
    const struct file_change *file = revision_compare(spread->revision, paths->pdata[p], NULL);
    if (file)
      change_macros_in(spread, file->differs);
    if (file && !file->is_new)
      change_macros_in(spread, file->items);
  }
}

/* An #include that comes, goes or is switched by an #if brings other macros. */
static void affect_with_headers(struct spread *spread, const struct item *item) {
  affect(spread, item);
  for (unsigned h = 0; item->kind == ITEM_DIRECTIVE && h < item->included->len; h++)
    change_macros_of(spread, item->included->pdata[h]);
}

static bool add_file(struct spread *spread, const char *path, GError **error) {
  const struct file_change *file = revision_compare(spread->revision, path, error);
  if (!file)
    return false;
  for (unsigned i = 0; i < file->items->len; i++) {
    struct item *item = file->items->pdata[i];
    add_users(spread, item->used, item);
    if (item->kind != ITEM_DIRECTIVE)
      add_users(spread, item->included, item);
    if (item->pasted->len > 0)
      g_ptr_array_add(spread->pasters, item);
  }
  for (unsigned i = 0; i < file->differs->len; i++)
    affect_with_headers(spread, file->differs->pdata[i]);
  g_autofree char *base_name = g_path_get_basename(path);
  if (file->differs->len > 0)
    change_name(spread, g_intern_string(base_name));
  return true;
}

static void follow(struct spread *spread, const char *name) {
  const GPtrArray *users = g_hash_table_lookup(spread->users, name);
  for (unsigned u = 0; users && u < users->len; u++)
    affect_with_headers(spread, users->pdata[u]);
  for (unsigned p = 0; !strchr(name, '.') && p < spread->pasters->len; p++) {
    const struct item *macro = spread->pasters->pdata[p];
    for (unsigned g = 0; g < macro->pasted->len; g++)
      if (g_pattern_match_simple(macro->pasted->pdata[g], name))
        affect(spread, macro);
  }
}

GHashTable *affected_items(struct revision *revision, const GPtrArray *paths, GError **error) {
  g_autoptr(GHashTable) users =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  g_autoptr(GHashTable) items = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) headers = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) pasters = g_ptr_array_new();
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  struct spread spread = {revision, users, pasters, items, names, pending, headers};
  for (unsigned p = 0; p < paths->len; p++)
    if (!add_file(&spread, paths->pdata[p], error))
      return NULL;
  for (unsigned n = 0; n < pending->len; n++)
    follow(&spread, pending->pdata[n]);
  return g_steal_pointer(&items);
}
