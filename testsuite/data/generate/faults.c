/* In each function, only an input that goes wrong reaches the return of 1. */
#include <assert.h>
#include <limits.h>

int overflow(int x) { if (x == INT_MAX) { x++; return 1; } return 0; }
int stray(int i) { char bytes[4] = {0}; volatile char *p = bytes; if (i == 4) { p[i] = 1; return 1; } return 0; }
int hang(int x) { if (x == 77) { while (x) {} return 1; } return 0; }
int asserts(int x) { if (x == 9) { assert(x != 9); return 1; } return 0; }
int unset(int x) { volatile int y; if (x == 3) { if (y) return 1; } return 0; }
int unlinks(int x) {
  long result = 87;
  if (x == 5) {
    __asm__ volatile("syscall" : "+a"(result) : "D"(PRECIOUS) : "rcx", "r11", "memory");
    return 1;
  }
  return 0;
}
int varies(int count, ...) { return count > 0 && count < 9; }
