/* Stubs' answers, fixed addresses and the state of firmware, for generated tests. */
#include "platform.h"

enum { MAX_ANSWERS = 512 };

static struct answer {
  unsigned stub, argument, width;
  unsigned calls_to_wait; /* it passes zero once, and wraps around */
  gen_bits bit, value;
} answers[MAX_ANSWERS];
static unsigned answer_count;
unsigned char gen_fill;

void gen_fill_bytes(volatile void *object, unsigned long size, unsigned char value) {
  typedef volatile unsigned long __attribute__((may_alias)) word;
  volatile unsigned char *byte = object, *end = byte + size;
  while (byte < end && GEN_ADDRESS(byte) % sizeof(word) != 0)
    *byte++ = value;
  for (; (unsigned long)(end - byte) >= sizeof(word); byte += sizeof(word))
    *(word *)byte = ~0UL / 0xff * value;
  while (byte < end)
    *byte++ = value;
}

/* How many of the bits that are left lie in the byte of the first. */
static unsigned bits_in_byte(gen_bits bit, unsigned left) {
  unsigned room = 8 - (unsigned)(bit % 8);
  return room < left ? room : left;
}

void gen_put(volatile void *object, gen_bits bit, unsigned width, gen_bits value) {
  volatile unsigned char *bytes = object;
  for (unsigned count; width > 0; width -= count, bit += count, value >>= count) {
    count = bits_in_byte(bit, width);
    unsigned mask = ((1U << count) - 1) << bit % 8;
    bytes[bit / 8] = (unsigned char)((bytes[bit / 8] & ~mask) | (value << bit % 8 & mask));
  }
}

gen_bits gen_get(const volatile void *object, gen_bits bit, unsigned width) {
  const volatile unsigned char *bytes = object;
  gen_bits value = 0;
  for (unsigned done = 0, count; done < width; done += count, bit += count) {
    count = bits_in_byte(bit, width - done);
    value |= (gen_bits)(bytes[bit / 8] >> bit % 8 & ((1U << count) - 1)) << done;
  }
  return value;
}

gen_bits gen_float(float value) { return gen_get(&value, 0, sizeof value * 8); }
gen_bits gen_double(double value) { return gen_get(&value, 0, sizeof value * 8); }

void gen_give(unsigned stub, unsigned call, unsigned argument, gen_bits bit, unsigned width,
              gen_bits value) {
  if (answer_count < MAX_ANSWERS)
    answers[answer_count++] = (struct answer){stub, argument, width, call, bit, value};
}

void gen_reset_stubs(void) { answer_count = 0; }

unsigned gen_arguments_wanted(unsigned stub) {
  unsigned count = 0;
  for (const struct answer *a = answers; a < answers + answer_count; a++)
    if (a->stub == stub && a->calls_to_wait == 0 && a->argument != GEN_RESULT &&
        a->argument >= count)
      count = a->argument + 1;
  return count;
}

void gen_answer(unsigned stub, void *result, void *const *arguments, unsigned count) {
  for (struct answer *a = answers; a < answers + answer_count; a++) {
    if (a->stub != stub || a->calls_to_wait-- != 0)
      continue;
    void *object = a->argument < count ? arguments[a->argument] : 0;
    if (a->argument == GEN_RESULT)
      object = result;
    if (object)
      gen_put(object, a->bit, a->width, a->value);
  }
}

#ifdef GEN_OUTPUT

int GEN_OUTPUT(int byte);
extern char gen_data_start[], gen_data_end[], gen_bss_start[], gen_bss_end[];

void gen_write_byte(char byte) { GEN_OUTPUT(byte); }

void gen_print(const char *text) {
  while (*text)
    gen_write_byte(*text++);
}

unsigned long gen_state_size(void) { return (unsigned long)(gen_data_end - gen_data_start) + 1; }

void gen_save_state(char *copy) {
  for (volatile char *byte = gen_data_start; byte != gen_data_end; byte++)
    *copy++ = *byte;
}

void gen_restore_state(const char *copy) {
  for (volatile char *byte = gen_data_start; byte != gen_data_end; byte++)
    *byte = *copy++;
  for (volatile char *byte = gen_bss_start; byte != gen_bss_end; byte++)
    *byte = 0;
}

#else

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* So large a request fails, in the search and in the suite alike. */
enum { MAX_ALLOCATION = 1 << 24 };

void *gen_allocate(unsigned stub, void *old, gen_bits count, gen_bits size, int is_cleared) {
  void *result = &result;
  gen_answer(stub, &result, 0, 0);
  if (!result || __builtin_mul_overflow(count, size, &size) || size > MAX_ALLOCATION) {
    errno = ENOMEM;
    return 0;
  }
  result = realloc(old, (size_t)size);
  if (result && !old)
    gen_fill_bytes(result, (unsigned long)size, is_cleared ? 0 : gen_fill);
  return result;
}

void *gen_new(gen_bits size) { return calloc(1, (size_t)size); }

/* What newlib's headers expect of the C library, for a unit that is built with them on the host. */
enum { REENT_WORDS = 1024, CHARACTERS = 256 };
static gen_bits reent[REENT_WORDS];
void *gen_impure_pointer __asm__("_impure_ptr") __attribute__((weak)) = reent;
unsigned char gen_classes[1 + CHARACTERS] __asm__("_ctype_") __attribute__((weak));
int *gen_errno(void) __asm__("__errno") __attribute__((weak));

int *gen_errno(void) { return &errno; }

/* The bits are those of newlib's <ctype.h>, and the table starts with EOF. */
__attribute__((constructor)) static void classify_characters(void) {
  for (int c = 0; c < CHARACTERS; c++) {
    const int classes[] = {isupper(c),
                           islower(c),
                           isdigit(c),
                           isspace(c),
                           ispunct(c),
                           iscntrl(c),
                           isxdigit(c) && !isdigit(c),
                           c == ' '};
    for (unsigned bit = 0; bit < sizeof classes / sizeof *classes; bit++)
      gen_put(&gen_classes[1 + c], bit, 1, classes[bit] != 0);
  }
}

/* A page that is taken stays as it is: several registers share one. */
void gen_map(gen_bits address, gen_bits size) {
  gen_bits page_size = (gen_bits)getpagesize();
  for (gen_bits page = address - address % page_size; page < address + size; page += page_size)
    /* NOLINTNEXTLINE(bugprone-unused-return-value): a test that needs the page then faults */
    (void)mmap((void *)(uintptr_t)page, page_size, PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
}

#endif
