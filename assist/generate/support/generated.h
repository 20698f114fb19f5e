/* What generated tests use. It goes before the code under test, so it includes no header. */
#ifndef GEN_GENERATED_H
#define GEN_GENERATED_H

typedef unsigned long long gen_bits;

struct gen_test {
  const char *name;
  void (*run)(void);
};

/* A stub's result, in place of an argument's position. */
#define GEN_RESULT 0xffffU

/* Writes and reads `width` bits, from bit `bit` of a little-endian object. */
void gen_put(volatile void *object, gen_bits bit, unsigned width, gen_bits value);
gen_bits gen_get(const volatile void *object, gen_bits bit, unsigned width);
gen_bits gen_float(float value);
gen_bits gen_double(double value);

/* At its call number `call`, from 0, the stub puts the value in its result or where an argument
   points. A result that is not given is zero. */
void gen_give(unsigned stub, unsigned call, unsigned argument, gen_bits bit, unsigned width,
              gen_bits value);
void gen_reset_stubs(void);

/* For stubs: how many arguments the current call needs, and its effects. */
unsigned gen_arguments_wanted(unsigned stub);
void gen_answer(unsigned stub, void *result, void *const *arguments, unsigned count);

/* Ends the call under test, from a stub that does not return. */
__attribute__((__noreturn__)) void gen_leave(const char *stub, int is_failure);
void gen_expect_no_return(void);

/* For the stubs of malloc, calloc and realloc, which work unless their result is given as null. */
void *gen_allocate(unsigned stub, void *old, gen_bits count, gen_bits size, int is_cleared);

/* Returns zeroed memory that the code under test may free. */
void *gen_new(gen_bits size);

/* Puts zeroed memory at a fixed address. */
void gen_map(gen_bits address, gen_bits size);
void gen_check(int holds, const char *text, const char *file, unsigned line);

#define GEN_CHECK(condition) gen_check(condition, #condition, __FILE__, __LINE__)
#define GEN_RETURNS(stub, call, width, value) gen_give(stub, call, GEN_RESULT, 0, width, value)
#define GEN_ADDRESS(pointer) ((gen_bits)(__UINTPTR_TYPE__)(pointer))
#define GEN_EXPORT __attribute__((__externally_visible__))
#define GEN_OWN(function) ((__typeof__(function) *volatile){function})
#define GEN_ALIGNED __attribute__((__aligned__(16)))

/* Sends this unit's calls of an external function to a stub. Other objects keep the real one. */
#ifdef __thumb__
#define GEN_REPLACE(name, stub) __asm__(".thumb_set " name ", " #stub)
#else
#define GEN_REPLACE(name, stub) __asm__(".set " name ", " #stub)
#endif

/* Writable storage for an external that is constant or has no size. */
#define GEN_STORAGE(name, size) __asm__(".local " name "\n.comm " name ", " #size ", 16")

/* Firmware cannot fork, so each test restores what lies between these labels. */
#define GEN_LABELS(section, name)                                                                  \
  ".pushsection " section "\n.globl " name "_start\n" name "_start:\n.subsection 99\n.globl " name \
  "_end\n" name "_end:\n.popsection\n"
#define GEN_MARK_STATE __asm__(GEN_LABELS(".data", "gen_data") GEN_LABELS(".bss", "gen_bss"))

#endif
