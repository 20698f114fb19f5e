/* Looks at the files that the sidecars do not describe. */
#include "assist/suite/unmeasured.h"

#include <string.h>

#include "model/sidecar.h"
#include "report/embedded.h"
#include "report/gate/items.h"
#include "report/sources.h"

static GList *sorted_names(GHashTable *names) {
  return g_list_sort(g_hash_table_get_keys(names), (GCompareFunc)strcmp);
}

static char *path_of(const struct file_scope *scope, const char *name) {
  return g_build_filename(scope->mirror->top, name, NULL);
}

static bool is_ignored(const struct file_scope *scope, const char *path) {
  return settings_any_matches(scope->settings, scope->ignored, path) ||
         settings_any_matches(scope->settings, scope->settings->not_built, path);
}

static void note_unit([[maybe_unused]] const struct fingerprint *fingerprint,
                      [[maybe_unused]] GBytes *frame, [[maybe_unused]] bool is_own,
                      void *has_unit) {
  *(bool *)has_unit = true;
}

static bool is_product(const char *path) {
  bool has_unit = false;
  return g_str_has_suffix(path, SIDECAR_SUFFIX) || g_str_has_suffix(path, ".scov") ||
         (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
          embedded_visit(path, note_unit, &has_unit, NULL) && has_unit);
}

bool changes_are_measured(const struct file_scope *scope, GError **why) {
  g_autoptr(GList) names = sorted_names(scope->mirror->changed);
  for (const GList *name = names; name; name = name->next) {
    g_autofree char *path = path_of(scope, name->data);
    if (g_hash_table_contains(scope->measured, path) || is_ignored(scope, path) ||
        (g_hash_table_contains(scope->mirror->untracked, name->data) && is_product(path)))
      continue;
    g_autofree char *shown = shown_name(path);
    return fail(
        why,
        "%s has changed and is no measured source; if no test depends on it, name it with --ignore",
        shown);
  }
  return true;
}

struct search {
  const struct file_scope *scope;
  GHashTable *shared;
  GHashTable *by_base_name; /* -> GPtrArray of the names of files */
  GHashTable *visited;
  char *root; /* the unmeasured source, as it is shown */
};

static bool visit(const struct search *search, const char *name, GError **why);

static bool visit_included(const struct search *search, const char *base_name, GError **why) {
  if (!strchr(base_name, '.') && g_ascii_isupper(base_name[0]))
    return fail(why, "%s is not measured, and includes a file that a macro names", search->root);
  const GPtrArray *names = g_hash_table_lookup(search->by_base_name, base_name);
  for (unsigned n = 0; names && n < names->len; n++)
    if (!visit(search, names->pdata[n], why))
      return false;
  return true;
}

static bool visit(const struct search *search, const char *name, GError **why) {
  if (!g_hash_table_add(search->visited, (char *)name))
    return true;
  g_autofree char *path = path_of(search->scope, name);
  g_autofree char *shown = shown_name(path);
  g_autofree char *text = NULL;
  if (g_hash_table_contains(search->scope->mirror->changed, name) &&
      !is_ignored(search->scope, path))
    return fail(why, "%s is not measured, and includes %s, which has changed", search->root, shown);
  if (!g_file_get_contents(path, &text, NULL, why))
    return false;
  g_autoptr(GPtrArray) items = items_of(text);
  for (unsigned i = 0; i < items->len; i++) {
    const struct item *item = items->pdata[i];
    for (unsigned n = 0; n < item->used->len; n++)
      if (g_hash_table_contains(search->shared, item->used->pdata[n]))
        return fail(why, "%s is not measured, and may use `%s`, which the change reaches",
                    search->root, (const char *)item->used->pdata[n]);
    for (unsigned n = 0; n < item->included->len; n++)
      if (!visit_included(search, item->included->pdata[n], why))
        return false;
  }
  return true;
}

static void index_name(void *name, [[maybe_unused]] void *value, void *by_base_name) {
  char *slash = strrchr(name, '/');
  char *base_name = slash ? slash + 1 : name;
  if (!g_hash_table_contains(by_base_name, base_name))
    g_hash_table_insert(by_base_name, base_name, g_ptr_array_new());
  g_ptr_array_add(g_hash_table_lookup(by_base_name, base_name), name);
}

bool unmeasured_code_is_untouched(const struct file_scope *scope, GHashTable *shared,
                                  GError **why) {
  g_autoptr(GHashTable) visited = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) by_base_name =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
  g_hash_table_foreach(scope->mirror->tracked, index_name, by_base_name);
  g_hash_table_foreach(scope->mirror->changed, index_name, by_base_name);
  g_autoptr(GRegex) is_source =
      g_regex_new("\\.(c|cc|cpp|cxx|c\\+\\+|s|sx|asm)$", G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
  g_autoptr(GList) names = sorted_names(scope->mirror->tracked);
  for (const GList *name = names; name; name = name->next) {
    g_autofree char *path = path_of(scope, name->data);
    if (!g_regex_match(is_source, path, 0, NULL) || g_hash_table_contains(scope->measured, path) ||
        is_ignored(scope, path))
      continue;
    g_autofree char *root = shown_name(path);
    if (!visit(&(struct search){scope, shared, by_base_name, visited, root}, name->data, why))
      return false;
  }
  return true;
}
