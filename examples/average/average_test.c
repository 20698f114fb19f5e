/* usage: tests empty|two-numbers */
#include "average.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int check(char *input, const char *wanted) {
  static char output[64];
  stdin = fmemopen(input, strlen(input), "r");
  stdout = fmemopen(output, sizeof output, "w");
  average();
  fflush(stdout);
  return strcmp(output, wanted) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], "empty") == 0)
    return check("-1", "0 0.000000\n");
  if (argc == 2 && strcmp(argv[1], "two-numbers") == 0)
    return check("5 7 -1", "12 6.000000\n");
  return EXIT_FAILURE;
}
