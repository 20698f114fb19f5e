// Branches, loops, calls and variables that a system macro spells make no obligation and no node.
// expect larger statement=1/1 branch=0/0 node=1/1 edge=0/0 all-uses=2/2 all-du-paths=2/2
// expect lower statement=1/1 call=0/0 mcdc=0/0 node=1/1 all-uses=1/1
// expect is_x mcdc=1/1 node=3/3 edge=2/2 all-uses=2/2 all-du-paths=2/2
// expect failed call=0/0 all-uses=0/0
// expect checked node=1/1 all-uses=0/0
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <sys/param.h>
int larger(int a, int b) { return MAX(a, b); }
int lower(int c) { return tolower(c); }
int is_x(int c) {
  if (tolower(c) == 'x')
    return 1;
  return 0;
}
int failed(void) { return errno; }
void checked(int a) { assert(a > 0 || lower(a)); }
int main(void) {
  checked(1);
  failed();
  return larger(1, 2) + lower('A') + is_x('X') + is_x('y') - 'a' - 3;
}
