// A cast does not change who spelled the call in it.
// expect theirs call=0/0
// expect ours call=1/1
#include "cast_calls.h"
static int mine(void) { return 0; }
int theirs(void) { return (int)THEIR_CALL(); }
int ours(void) { return AS_INT(mine()); }
int main(void) { return theirs() + ours(); }
