/* usage: tests YEAR leap|common */
#include "leap_year.h"

#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
  if (argc != 3)
    return EXIT_FAILURE;
  bool wanted = strcmp(argv[2], "leap") == 0;
  return is_leap_year((int)strtol(argv[1], NULL, 10)) == wanted ? EXIT_SUCCESS : EXIT_FAILURE;
}
