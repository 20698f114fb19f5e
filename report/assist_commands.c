/* Starts structcov-assist. */
#include "report/assist_commands.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "report/sources.h"
#include "report/status.h"

int command_assist([[maybe_unused]] int argc, char **argv) {
  g_autofree char *self = resolved_path("/proc/self/exe");
  g_autofree char *folder = g_path_get_dirname(self);
  argv[-1] = self; /* so that it can start this program in turn */
  /* It is beside this program in a build, and under libexec once installed. */
  for (const char *const *place = (const char *const[]){".", "../libexec/structcov", NULL}; *place;
       place++) {
    g_autofree char *path = g_build_filename(folder, *place, "structcov-assist", NULL);
    execv(path, argv - 1);
  }
  print_message("cannot start structcov-assist, which has the command '%s': %s", argv[0],
                g_strerror(errno));
  return STATUS_BAD_INPUT;
}
