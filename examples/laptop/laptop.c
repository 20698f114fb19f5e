/* Stands in for a laptop on a rig: does the steps on its command line, and records them. It fails
   only if the printer comes after the camera and before the application is opened. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "structcov.h"

int main(int argc, char **argv) {
  bool has_camera = false;
  bool is_port_shared = false;
  for (int step = 1; step < argc; step++) {
    structcov_event(argv[step]);
    has_camera |= strcmp(argv[step], "camera") == 0;
    is_port_shared |= has_camera && strcmp(argv[step], "printer") == 0;
    if (is_port_shared && strcmp(argv[step], "open") == 0) {
      puts("the application cannot open the printer's port");
      return 1;
    }
  }
  return 0;
}
