/* The one atomic operation of runtime/core that ARMv6-M, for which the runtime is compiled, lacks.
   The unit that carries the runtime says whether its core has exclusive access, which unlike
   masking also works in unprivileged code and against an NMI. */
#include <stdbool.h>
#include <stdint.h>

#ifdef __thumb__
__attribute__((used)) bool exchange_byte(volatile uint8_t *byte, const uint8_t *expected,
                                         uint8_t desired) __asm__("__atomic_compare_exchange_1");

bool exchange_byte(volatile uint8_t *byte, const uint8_t *expected, uint8_t desired) {
  unsigned found;
  unsigned scratch;
  __asm__ volatile(".syntax unified\n"
                   ".if .Lstructcov_has_exclusives\n"
                   "1: ldrexb %0, [%2]\n cmp %0, %3\n bne 2f\n"
                   "strexb %1, %4, [%2]\n cmp %1, #0\n bne 1b\n"
                   "2: clrex\n"
                   ".else\n"
                   "mrs %1, primask\n cpsid i\n"
                   "ldrb %0, [%2]\n cmp %0, %3\n bne 2f\n strb %4, [%2]\n"
                   "2: msr primask, %1\n"
                   ".endif"
                   : "=&l"(found), "=&l"(scratch)
                   : "l"(byte), "l"(*expected), "l"(desired)
                   : "cc", "memory");
  return found == *expected;
}
#endif
