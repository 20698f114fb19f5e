/* Runs one case as firmware, and writes out whether it passed and what it hit. */
#include <structcov.h>

int structcov_case(int count, char **arguments);
void WRITE_BYTE(char byte);

int main(void) {
  static char name[] = "case";
  static char *arguments[] = {name, 0};
  const char *text;
  STRUCTCOV_SET_OUTPUT(WRITE_BYTE);
  if (structcov_case(1, arguments) == 0)
    for (text = "\nstructcov case returned 0\n"; *text; text++)
      WRITE_BYTE(*text);
  STRUCTCOV_DUMP();
  return 0;
}
