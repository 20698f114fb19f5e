/* Gets the files of a revision from git, and compares their items with today's. */
#include "report/gate/revision.h"

#include <string.h>

#include "report/gate/git.h"
#include "report/sources.h"

static GHashTable *new_names(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void free_file(void *data) {
  struct file_change *file = data;
  g_ptr_array_unref(file->items);
  g_ptr_array_unref(file->differs);
  g_clear_pointer(&file->before, g_ptr_array_unref);
  g_free(file);
}

void revision_free(struct revision *revision) {
  GHashTable *tables[] = {revision->paths,   revision->changed, revision->added,
                          revision->deleted, revision->tracked, revision->files};
  for (size_t t = 0; t < G_N_ELEMENTS(tables); t++)
    g_hash_table_unref(tables[t]);
  g_clear_pointer(&revision->orphans, g_ptr_array_unref);
  g_free(revision->top);
  g_free(revision->commit);
  g_free(revision);
}

static bool find_commit(struct revision *revision, const char *name, GError **error) {
  g_autofree char *peeled = g_strconcat(name, "^{commit}", NULL);
  g_autofree char *named =
      git_line(revision->top, GIT("rev-parse", "--verify", "--end-of-options", peeled), NULL);
  if (!named || !g_ascii_isxdigit(named[0]))
    return fail(error, "git knows no commit '%s' in %s; check the name, or fetch it", name,
                revision->top);
  revision->commit = git_line(revision->top, GIT("merge-base", named, "HEAD"), NULL);
  if (revision->commit)
    return true;
  return fail(error, "'%s' and HEAD share no history here; in a shallow clone, fetch more", name);
}

static bool list_differences(struct revision *revision, const char *filter, GHashTable *names,
                             GError **error) {
  return git_names(revision->top,
                   GIT("diff", "--name-only", "-z", "--no-renames", "--no-relative",
                       "--ignore-submodules=none", filter, revision->commit, "--"),
                   names, error);
}

static void add_path(void *name, [[maybe_unused]] void *value, void *data) {
  struct revision *revision = data;
  g_hash_table_add(revision->paths, g_canonicalize_filename(name, revision->top));
}

struct revision *revision_open(const char *folder, const char *name, GError **error) {
  g_autoptr(Revision) revision = g_new0(struct revision, 1);
  *revision =
      (struct revision){.paths = new_names(),
                        .changed = new_names(),
                        .added = new_names(),
                        .deleted = new_names(),
                        .tracked = new_names(),
                        .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file)};
  g_autofree char *top = git_line(folder, GIT("rev-parse", "--show-toplevel"), error);
  if (!top)
    return NULL;
  revision->top = resolved_path(top);
  if (!find_commit(revision, name, error) ||
      !list_differences(revision, "--diff-filter=ad", revision->changed, error) ||
      !list_differences(revision, "--diff-filter=A", revision->added, error) ||
      !list_differences(revision, "--diff-filter=D", revision->deleted, error) ||
      !git_names(top, GIT("ls-files", "-z", "--others", "--exclude-standard"), revision->added,
                 error) ||
      !git_names(top, GIT("ls-files", "-z"), revision->tracked, error))
    return NULL;
  g_hash_table_foreach(revision->changed, add_path, revision);
  g_hash_table_foreach(revision->added, add_path, revision);
  return g_steal_pointer(&revision);
}

/* Returns NULL for a path outside the working tree. */
static const char *name_in(const struct revision *revision, const char *path) {
  size_t length = strlen(revision->top);
  return g_str_has_prefix(path, revision->top) && path[length] == '/' ? path + length + 1 : NULL;
}

static bool is_listed(GHashTable *names, const char *name) {
  return name && g_hash_table_contains(names, name);
}

/* As config.h is made from config.h.in, and parser.c from parser.y. */
static gboolean could_generate(void *input, [[maybe_unused]] void *value, void *output) {
  g_autofree char *from = g_path_get_basename(input);
  g_autofree char *to = g_path_get_basename(output);
  return !g_str_has_suffix(from, ".c") && !g_str_has_suffix(from, ".h") &&
         strncmp(from, to, strcspn(to, ".") + 1) == 0;
}

bool revision_has_changed(const struct revision *revision, const char *path) {
  if (is_listed(revision->tracked, name_in(revision, path)))
    return g_hash_table_contains(revision->paths, path);
  /* Of a submodule, git names only the folder. */
  g_autofree char *above = g_strdup(path);
  for (char *slash; !g_hash_table_contains(revision->paths, above); *slash = '\0')
    if (!(slash = strrchr(above, '/')))
      return g_hash_table_find(revision->changed, could_generate, (char *)path);
  return true;
}

static GPtrArray *items_then(const struct revision *revision, const char *name, GError **error) {
  g_autofree char *object = g_strconcat(revision->commit, ":", name, NULL);
  g_autoptr(GString) text = git_output(revision->top, GIT("cat-file", "blob", object), error);
  return text ? items_of(text->str) : NULL;
}

static bool is_c_file(const char *name) {
  return g_regex_match_simple("\\.(c|h|inc|def)$", name, G_REGEX_RAW, 0);
}

/* A renamed or split file is a new one whose items a deleted one had. */
static bool find_orphans(struct revision *revision, GError **error) {
  if (revision->orphans)
    return true;
  revision->orphans = items_of("");
  GHashTableIter each;
  g_hash_table_iter_init(&each, revision->deleted);
  for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
    if (!is_c_file(name))
      continue;
    GPtrArray *items = items_then(revision, name, error);
    if (!items)
      return false;
    g_ptr_array_extend_and_steal(revision->orphans, items);
  }
  return true;
}

/* Adds to `lacking` each of `items` that `others` has no match for; a match serves once. */
static void add_unmatched(GPtrArray *lacking, const GPtrArray *items, const GPtrArray *others) {
  g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
  for (unsigned i = 0; i < others->len; i++) {
    char *tokens = ((struct item *)others->pdata[i])->tokens->str;
    g_hash_table_insert(
        counts, tokens,
        GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, tokens)) + 1));
  }
  for (unsigned i = 0; i < items->len; i++) {
    char *tokens = ((struct item *)items->pdata[i])->tokens->str;
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, tokens));
    if (count == 0)
      g_ptr_array_add(lacking, items->pdata[i]);
    else
      g_hash_table_insert(counts, tokens, GUINT_TO_POINTER(count - 1));
  }
}

/* What a deleted file had and a new one has was not taken away. */
static void drop_moved(struct revision *revision, struct file_change *deleted) {
  GHashTableIter each;
  g_hash_table_iter_init(&each, revision->added);
  for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
    g_autofree char *path = g_build_filename(revision->top, name, NULL);
    const struct file_change *added =
        is_c_file(name) ? revision_compare(revision, path, NULL) : NULL;
    if (!added)
      continue;
    g_autoptr(GPtrArray) gone = deleted->differs;
    deleted->differs = g_ptr_array_new();
    add_unmatched(deleted->differs, gone, added->items);
  }
}

static bool find_differences(struct revision *revision, const char *path, struct file_change *file,
                             GError **error) {
  const char *name = name_in(revision, path);
  bool is_deleted = is_listed(revision->deleted, name);
  if (is_deleted || is_listed(revision->changed, name)) {
    if (!(file->before = items_then(revision, name, error)))
      return false;
    add_unmatched(file->differs, file->items, file->before);
    add_unmatched(file->differs, file->before, file->items);
    if (is_deleted)
      drop_moved(revision, file);
  } else if (revision_has_changed(revision, path)) {
    if (!find_orphans(revision, error))
      return false;
    file->is_new = true;
    add_unmatched(file->differs, file->items, revision->orphans);
  }
  return true;
}

const struct file_change *revision_compare(struct revision *revision, const char *path,
                                           GError **error) {
  struct file_change *file = g_hash_table_lookup(revision->files, path);
  if (file)
    return file;
  bool is_deleted = is_listed(revision->deleted, name_in(revision, path));
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, is_deleted ? NULL : error) && !is_deleted)
    return NULL;
  file =
      g_memdup2(&(struct file_change){items_of(text ? text : ""), NULL, g_ptr_array_new(), false},
                sizeof *file);
  /* A failure is not kept, or the next caller would take the file for unchanged. */
  if (!find_differences(revision, path, file, error)) {
    free_file(file);
    return NULL;
  }
  g_hash_table_insert(revision->files, g_strdup(path), file);
  return file;
}

GPtrArray *revision_find(const struct revision *revision, const char *base_name) {
  GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
  GHashTable *tables[] = {revision->tracked, revision->added, revision->deleted};
  for (size_t t = 0; t < G_N_ELEMENTS(tables); t++) {
    GHashTableIter each;
    g_hash_table_iter_init(&each, tables[t]);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
      const char *slash = strrchr(name, '/');
      if (g_str_equal(slash ? slash + 1 : name, base_name))
        g_ptr_array_add(found, g_build_filename(revision->top, name, NULL));
    }
  }
  return found;
}
