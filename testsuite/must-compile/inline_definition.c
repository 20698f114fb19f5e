/* flags: -O0 -fchecking */
#include <stdlib.h>
inline int twice(int a) { return a ? 2 * a : 0; }
__attribute__((always_inline, gnu_inline)) extern inline int thrice(int a) { return a ? 3 * a : 0; }
__attribute__((always_inline, gnu_inline)) extern inline int atoi(const char *text) {
  return *text;
}
int (*only_its_address)(const char *) = atoi;
int never_called(int a) {
  if (0)
    return twice(a);
  return thrice(a);
}
int main(void) { return never_called(0) + only_its_address("0"); }
