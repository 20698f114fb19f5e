/* The kernel and a little text handling, without the C library.

   The program may define its own `open` or `strlen`, instrumented or mocked. Calling those would
   credit code that no test ran. Direct system calls also leave errno alone. */
#ifndef RUNTIME_POSIX_SYSTEM_H
#define RUNTIME_POSIX_SYSTEM_H

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>

/* Each returns the call's result, or a negated errno. */
long system_call(long number, long a, long b, long c, long d, long e);
#define SYSTEM(...) SYSTEM_PADDED(__VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define SYSTEM_PADDED(name, a, b, c, d, e, ...)                                                    \
  system_call(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e))
long system_open(long folder, const char *name, int flags);
/* Maps writable memory, at `address` unless that is NULL; zeros if `file` is negative. */
long system_map(void *address, size_t size, long file, size_t offset);
/* Gives a file `size` bytes of disk, so that storing through a mapping cannot raise SIGBUS. */
long system_reserve(long file, size_t size);
/* The size of a regular file; an error for any other kind, and for one that has been deleted. */
long system_file_size(long file);

static inline bool is_failure(long result) { return (unsigned long)result > -4096UL; }

/* Microseconds since 1970. */
uint64_t system_time(void);

/* Returns a variable's value; NULL if it is unset or empty, or the program is setuid. */
const char *system_variable(const char *name);

/* Text that stays terminated. What does not fit is dropped, and `length` goes on counting. */
struct text {
  size_t length;
  char bytes[PATH_MAX];
};

/* Sets a variable. `*entry` starts as NULL and keeps the
   memory for the next call; that is never freed, as the environment outlives a library. */
void system_set_variable(char **entry, const char *name, const struct text *value);

size_t string_size(const char *string); /* with the terminator */
void text_set(struct text *text, const char *string);
void text_add(struct text *text, const char *string);
void text_add_hex(struct text *text, uint64_t number);
static inline bool text_fits(const struct text *text) { return text->length < sizeof text->bytes; }

/* Reads lowercase hex digits, and moves past them and one separator. */
uint64_t take_hex(const char **cursor);

#endif
