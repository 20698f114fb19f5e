/* Runs git. */
#include "report/gate/git.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "model/printable.h"

/* Files in memory take any bytes, NULs too, and never fill up as a pipe does. */
static GString *take_capture(int file) {
  GString *text = g_string_new(NULL);
  char buffer[BUFSIZ];
  for (ssize_t size; (size = pread(file, buffer, sizeof buffer, (off_t)text->len)) > 0;)
    g_string_append_len(text, buffer, size);
  close(file);
  return text;
}

static void redirect_output(void *file) { dup2(*(int *)file, STDOUT_FILENO); }

GString *git_output(const char *folder, const char *const *arguments, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add(builder, "git");
  g_strv_builder_addv(builder, (const char **)arguments);
  g_auto(GStrv) command = g_strv_builder_end(builder);
  int capture = memfd_create("git", MFD_CLOEXEC);
  if (capture < 0) {
    fail(error, "cannot run git: %s", g_strerror(errno));
    return NULL;
  }
  g_autofree char *complaint = NULL;
  g_autoptr(GError) cause = NULL;
  int status;
  bool has_run = g_spawn_sync(folder, command, NULL, G_SPAWN_SEARCH_PATH, redirect_output, &capture,
                              NULL, &complaint, &status, &cause);
  g_autoptr(GString) output = take_capture(capture);
  if (has_run && status == 0)
    return g_steal_pointer(&output);
  if (has_run) {
    g_autofree char *shown = printable(g_strstrip(g_strdelimit(complaint, "\n\t", ' ')));
    fail(error, "git %s failed in %s: %s", arguments[0], folder, shown);
  } else {
    fail(error, "cannot run git; install it (%s)", cause->message);
  }
  return NULL;
}

char *git_line(const char *folder, const char *const *arguments, GError **error) {
  g_autoptr(GString) output = git_output(folder, arguments, error);
  return output ? g_strndup(output->str, strcspn(output->str, "\n")) : NULL;
}

bool git_names(const char *folder, const char *const *arguments, GHashTable *names,
               GError **error) {
  g_autoptr(GString) output = git_output(folder, arguments, error);
  for (size_t at = 0; output && at < output->len; at += strlen(output->str + at) + 1)
    g_hash_table_add(names, g_strdup(output->str + at));
  return output;
}
