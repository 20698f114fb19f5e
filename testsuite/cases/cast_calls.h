#pragma GCC system_header
static inline int their_function(void) { return 0; }
#define THEIR_CALL() their_function()
#define AS_INT(value) (int)value
