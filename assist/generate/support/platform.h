/* What differs between the host and firmware, for which GEN_OUTPUT names a function like putchar.
 */
#ifndef GEN_PLATFORM_H
#define GEN_PLATFORM_H

#include "generated.h"

/* What memory holds that the code under test has not initialised. */
extern unsigned char gen_fill;
void gen_fill_bytes(volatile void *object, unsigned long size, unsigned char value);

#ifdef GEN_OUTPUT
void gen_write_byte(char byte);
void gen_print(const char *text);
unsigned long gen_state_size(void);
void gen_save_state(char *copy);
void gen_restore_state(const char *copy);
#endif

#endif
