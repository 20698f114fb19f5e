/* Checks a revision out, and runs the compiler on it. */
#include "assist/suite/mirror.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>

#include "assist/program/compile.h"
#include "model/sidecar.h"
#include "report/folders.h"
#include "report/gate/git.h"
#include "report/sources.h"

static char *mirrored(const struct mirror *mirror, const char *path) {
  return g_strconcat(mirror->folder, path, NULL);
}

/* Returns NULL for a path outside the working tree. */
static const char *name_in(const struct mirror *mirror, const char *path) {
  size_t length = strlen(mirror->top);
  if (!g_str_has_prefix(path, mirror->top) || (path[length] && path[length] != '/'))
    return NULL;
  return path + length + (path[length] == '/');
}

void mirror_free(struct mirror *mirror) {
  temporary_remove(mirror->temporary);
  g_hash_table_unref(mirror->changed);
  g_hash_table_unref(mirror->untracked);
  g_hash_table_unref(mirror->tracked);
  g_free(mirror->top);
  g_free(mirror);
}

static bool list_files(struct mirror *mirror, const char *commit, GError **error) {
  const char *const *others = GIT("ls-files", "-z", "--others", "--exclude-standard");
  return git_names(mirror->top,
                   GIT("diff", "--name-only", "-z", "--no-renames", "--no-relative",
                       "--ignore-submodules=none", commit, "--"),
                   mirror->changed, error) &&
         git_names(mirror->top, others, mirror->changed, error) &&
         git_names(mirror->top, others, mirror->untracked, error) &&
         git_names(mirror->top, GIT("ls-files", "-z"), mirror->tracked, error);
}

static bool check_out(const struct mirror *mirror, const char *commit, GError **error) {
  g_autofree char *index = mirrored(mirror, "/.index");
  g_autofree char *prefix = g_strconcat("--prefix=", mirror->folder, mirror->top, "/", NULL);
  g_setenv("GIT_INDEX_FILE", index, true);
  g_autofree char *has_read = git_line(mirror->top, GIT("read-tree", commit), error);
  g_autofree char *has_written =
      has_read ? git_line(mirror->top, GIT("checkout-index", "--all", prefix), error) : NULL;
  g_unsetenv("GIT_INDEX_FILE");
  return has_written;
}

/* A file that cannot be copied is missed when the unit is compiled. */
static void copy_unknown_source(const struct mirror *mirror, const char *path) {
  const char *name = name_in(mirror, path);
  g_autofree char *copy = mirrored(mirror, path);
  g_autofree char *folder = g_path_get_dirname(copy);
  g_autofree char *text = NULL;
  gsize size;
  bool is_added = name && g_hash_table_contains(mirror->changed, name) &&
                  !g_hash_table_contains(mirror->untracked, name);
  if (!is_added && !g_file_test(copy, G_FILE_TEST_EXISTS) &&
      g_file_get_contents(path, &text, &size, NULL) && g_mkdir_with_parents(folder, S_IRWXU) == 0)
    g_file_set_contents_full(copy, text, (gssize)size, G_FILE_SET_CONTENTS_NONE, S_IRUSR, NULL);
}

static void add_unit_files(const struct mirror *mirror, const struct origin *origin) {
  g_autofree char *directory = compile_directory(origin);
  g_autofree char *copy = mirrored(mirror, directory);
  g_mkdir_with_parents(copy, S_IRWXU);
  for (uint32_t s = 0; s < origin->unit->source_count; s++)
    if (origin->unit->sources[s].sha256)
      copy_unknown_source(mirror, origin->sources[s]);
}

static GHashTable *new_names(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

struct mirror *mirror_open(const char *folder, const char *revision, const GPtrArray *origins,
                           GError **error) {
  g_autofree char *top = git_line(folder, GIT("rev-parse", "--show-toplevel"), error);
  if (!top)
    return NULL;
  g_autofree char *peeled = g_strconcat(revision, "^{commit}", NULL);
  g_autofree char *commit =
      git_line(top, GIT("rev-parse", "--verify", "--end-of-options", peeled), NULL);
  if (!commit || !g_ascii_isxdigit(commit[0])) {
    fail(error, "git knows no commit '%s' in %s; check the name, or fetch it", revision, top);
    return NULL;
  }
  struct temporary *temporary = temporary_folder(error);
  if (!temporary)
    return NULL;
  g_autoptr(Mirror) mirror = g_new(struct mirror, 1);
  *mirror = (struct mirror){temporary,   temporary->path, resolved_path(top),
                            new_names(), new_names(),     new_names()};
  if (!list_files(mirror, commit, error) || !check_out(mirror, commit, error))
    return NULL;
  for (unsigned u = 0; u < origins->len; u++)
    add_unit_files(mirror, origins->pdata[u]);
  return g_steal_pointer(&mirror);
}

bool mirror_has_unit(const struct mirror *mirror, const struct origin *origin) {
  g_autofree char *copy = mirrored(mirror, origin->sources[0]);
  return g_file_test(copy, G_FILE_TEST_EXISTS);
}

bool mirror_matches(const struct mirror *mirror, const struct origin *origin) {
  for (uint32_t s = 0; s < origin->unit->source_count; s++) {
    g_autofree char *copy = mirrored(mirror, origin->sources[s]);
    if (!source_has_text(&origin->unit->sources[s], copy))
      return false;
  }
  return true;
}

static void move_into_mirror(const struct mirror *mirror, GPtrArray *command) {
  for (unsigned w = 1; w < command->len; w++) {
    char *word = command->pdata[w];
    g_autofree char *path = g_path_is_absolute(word) ? resolved_path(word) : NULL;
    if (path && name_in(mirror, path)) {
      command->pdata[w] = mirrored(mirror, path);
      g_free(word);
    }
  }
  g_ptr_array_add(command, g_strconcat("-fplugin-arg-structcov-mirror=", mirror->folder, NULL));
  g_ptr_array_add(command, g_strconcat("-fmacro-prefix-map=", mirror->folder, "=", NULL));
}

/* Runs the unit's command with the output at `stem`, and returns the file at `stem` + `suffix`. */
static GBytes *compile(const struct mirror *mirror, const struct origin *origin, bool is_old,
                       const char *const *mode, const char *suffix, GError **error) {
  g_autofree char *folder = mirrored(mirror, "/.output-XXXXXX");
  if (!g_mkdtemp(folder)) {
    fail(error, "cannot create %s: %s", folder, g_strerror(errno));
    return NULL;
  }
  g_autoptr(GPtrArray) command = compile_command(origin);
  if (is_old)
    move_into_mirror(mirror, command);
  for (; *mode; mode++)
    g_ptr_array_add(command, g_strdup(*mode));
  const char *root = is_old ? mirror->folder : "";
  g_ptr_array_add(command, g_strconcat("-o", folder, "/unit.out", NULL));
  g_ptr_array_add(command, g_strconcat(root, origin->sources[0], NULL));
  g_autofree char *compiled_in = compile_directory(origin);
  g_autofree char *directory = g_strconcat(root, compiled_in, NULL);
  g_autofree char *result = g_strconcat(folder, "/unit", suffix, NULL);
  char *text;
  gsize size;
  if (!run_command(command, directory, error) || !g_file_get_contents(result, &text, &size, error))
    return NULL;
  g_unlink(result);
  return g_bytes_new_take(text, size);
}

struct unit *mirror_compile(const struct mirror *mirror, const struct origin *origin,
                            GError **error) {
  static const char *const mode[] = {"-w", "-S", "-xc", NULL};
  g_autoptr(GBytes) xml = compile(mirror, origin, true, mode, SIDECAR_SUFFIX, error);
  return xml ? sidecar_parse(xml, origin->sources[0], error) : NULL;
}

char *mirror_preprocess(const struct mirror *mirror, const struct origin *origin, bool is_old,
                        GError **error) {
  static const char *const mode[] = {"-w", "-E", "-P", "-xc", NULL};
  g_autoptr(GBytes) text = compile(mirror, origin, is_old, mode, ".out", error);
  if (!text)
    return NULL;
  gsize size = g_bytes_get_size(text);
  return size > 0 ? g_strndup(g_bytes_get_data(text, NULL), size) : g_strdup("");
}
