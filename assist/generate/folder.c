/* Keeps the manifest, in which each line is "SHA-256 NAME". */
#include "assist/generate/folder.h"

#include <stdio.h>
#include <string.h>

#include "report/folders.h"
#include "report/output.h"

#define MANIFEST ".structcov-generated"
#define MANIFEST_HEADER "structcov generate 1\n"
enum { CHECKSUM_LENGTH = 64 };

static char *line_for(const char *name, const char *text, size_t size) {
  g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)text, size);
  return g_strdup_printf("%s %s\n", sum, name);
}

/* Returns "" if there is none. */
static char *read_manifest(const char *folder) {
  g_autofree char *path = g_build_filename(folder, MANIFEST, NULL), *text = NULL;
  bool is_known =
      g_file_get_contents(path, &text, NULL, NULL) && g_str_has_prefix(text, MANIFEST_HEADER);
  return g_strdup(is_known ? text + strlen(MANIFEST_HEADER) : "");
}

static bool check_ours(const char *folder, const char *name, const char *manifest, GError **error) {
  g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
  size_t size = 0;
  bool is_link = g_file_test(path, G_FILE_TEST_IS_SYMLINK);
  if (!is_link && !g_file_test(path, G_FILE_TEST_EXISTS))
    return true;
  g_autofree char *line =
      !is_link && g_file_get_contents(path, &text, &size, NULL) ? line_for(name, text, size) : NULL;
  return (line && strstr(manifest, line)) ||
         fail(error,
              "%s was not written by structcov generate, or was edited since; move it, or "
              "choose another folder",
              path);
}

bool folder_check(const char *folder, GError **error) {
  g_autofree char *manifest = read_manifest(folder);
  if (g_file_test(folder, G_FILE_TEST_EXISTS) && !g_file_test(folder, G_FILE_TEST_IS_DIR))
    return fail(error, "%s is not a folder", folder);
  return check_ours(folder, "Makefile", manifest, error) &&
         (*manifest || check_ours(folder, BUILD_FOLDER, manifest, error));
}

static bool write_into(const char *folder, const char *name, const char *text, GError **error) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return output_write(path, text, strlen(text), error);
}

static void remove_earlier(const char *folder, const char *manifest, GTree *files) {
  g_auto(GStrv) lines = g_strsplit(manifest, "\n", -1);
  for (char **line = lines; *line; line++) {
    const char *name = strlen(*line) > CHECKSUM_LENGTH ? *line + CHECKSUM_LENGTH + 1 : "/";
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!strchr(name, '/') && !g_tree_lookup(files, name) &&
        check_ours(folder, name, manifest, NULL))
      (void)remove(path);
  }
  g_autofree char *build = g_build_filename(folder, BUILD_FOLDER, NULL);
  remove_tree(build);
}

bool folder_replace(const char *folder, GTree *files, GError **error) {
  g_autofree char *old = read_manifest(folder);
  g_autoptr(GString) manifest = g_string_new(MANIFEST_HEADER);
  for (GTreeNode *file = g_tree_node_first(files); file; file = g_tree_node_next(file)) {
    const char *text = g_tree_node_value(file);
    g_autofree char *line = line_for(g_tree_node_key(file), text, strlen(text));
    g_string_append(manifest, line);
    if (!check_ours(folder, g_tree_node_key(file), old, error))
      return false;
  }
  if (!make_folder(folder, error))
    return false;
  /* After an interruption, the files of both generations are still known to be ours. */
  g_autofree char *both = g_strconcat(manifest->str, old, NULL);
  if (!write_into(folder, MANIFEST, both, error))
    return false;
  for (GTreeNode *file = g_tree_node_first(files); file; file = g_tree_node_next(file))
    if (!write_into(folder, g_tree_node_key(file), g_tree_node_value(file), error))
      return false;
  remove_earlier(folder, old, files);
  return write_into(folder, MANIFEST, manifest->str, error);
}
