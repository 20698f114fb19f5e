/* A signal handler could not remove a folder while other threads fill it, and would miss SIGKILL.
   So a shell waits on a pipe, which closes when this process ends. It has its own process group,
   which Ctrl-C does not reach. */
#include "report/temporary.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/folders.h"
#include "report/sources.h"

/* Returns 0 if it cannot, which matters only to a command that is then stopped. */
static pid_t start_sweeper(char *path, int input) {
  char *command[] = {"sh", "-c", "read -r _; command -p rm -rf -- \"$1\"", "sh", path, NULL};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t sweeper;
  int failure = posix_spawn(&sweeper, "/bin/sh", &actions, &attributes, command, (char *[]){NULL});
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return failure ? 0 : sweeper;
}

struct temporary *temporary_adopt(const char *path) {
  struct temporary *temporary = g_new(struct temporary, 1);
  *temporary = (struct temporary){g_strdup(path), 0, -1};
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) == 0) {
    temporary->sweeper = start_sweeper(temporary->path, ends[0]);
    temporary->lifeline = ends[1];
    close(ends[0]);
  }
  return temporary;
}

struct temporary *temporary_folder(GError **error) {
  g_autofree char *made = g_dir_make_tmp("structcov-XXXXXX", error);
  g_autofree char *path = made ? resolved_path(made) : NULL;
  return path ? temporary_adopt(path) : NULL;
}

void temporary_remove(struct temporary *temporary) {
  remove_tree(temporary->path);
  if (temporary->sweeper > 0) {
    kill(temporary->sweeper, SIGKILL);
    waitpid(temporary->sweeper, NULL, 0);
  }
  if (temporary->lifeline >= 0)
    close(temporary->lifeline);
  g_free(temporary->path);
  g_free(temporary);
}
