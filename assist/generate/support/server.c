/* Runs candidates against a unit, which is built with the plugin and sanitizers. On the host it
   reads them from stdin and forks for each; firmware has a batch linked in. */
#include "platform.h"
#include "protocol.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,performance-no-int-to-ptr):
   the compiler chose the names, and candidates hold addresses */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#ifndef GEN_HITS
#define GEN_HITS gen_hits
#define GEN_HITS_SIZE 1
#endif

/* A count of blocks, and not a time, so that a seed gives the same tests on a busy machine. */
enum { MAX_BLOCKS = 250000, MAX_COMPARISONS = 160, SITES = 1024, STACK_FILL = 2048 };

extern volatile unsigned char GEN_HITS[];
void *gen_address(unsigned symbol);
void gen_call(unsigned function, void **objects);

static void emit(struct gen_record record);
static void *allocate(unsigned long size);
__attribute__((noreturn)) static void finish(enum gen_ending ending, unsigned line);

static void *objects[GEN_MAX_OBJECTS], *way_out[5], *volatile *last_block;
static unsigned long sizes[GEN_MAX_OBJECTS];
static const struct gen_step *watches[GEN_MAX_WATCHES];
static gen_bits before[GEN_MAX_WATCHES];
static unsigned object_count, watch_count, blocks, comparisons, is_running;
static unsigned char fill, visits[SITES];

static void emit_text(const char *text) {
  for (; text && *text; text++)
    emit((struct gen_record){GEN_RECORD_TEXT, 0, (unsigned char)*text, 0});
}

__attribute__((noreturn)) static void fault(const char *what, const char *file, unsigned line) {
  emit_text(what);
  emit_text("\n");
  emit_text(file);
  finish(GEN_FAULTED, line);
}

void gen_leave(const char *stub, int is_failure) {
  if (is_failure) {
    emit_text("a call of ");
    fault(stub, 0, 0);
  }
  __builtin_longjmp(way_out, 1);
}

void __sanitizer_cov_trace_pc(void) {
  if (last_block)
    *last_block = __builtin_return_address(0);
  if (is_running && ++blocks > MAX_BLOCKS)
    fault("no return within the limit", 0, 0);
}

static void compared(const void *code, uint64_t a, uint64_t b) {
  uint32_t site = (uint32_t)((uintptr_t)code - (uintptr_t)gen_call);
  if (is_running && comparisons < MAX_COMPARISONS && visits[site % SITES] < 3) {
    visits[site % SITES]++;
    comparisons++;
    emit((struct gen_record){GEN_RECORD_COMPARISON, site, a, b});
  }
}

#define TRACE(name, type, bits_of)                                                                 \
  void __sanitizer_cov_trace_##name(type a, type b) {                                              \
    compared(__builtin_return_address(0), bits_of(a), bits_of(b));                                 \
  }
#define TRACE_INTEGERS(size, type)                                                                 \
  TRACE(cmp##size, type, (uint64_t)) TRACE(const_cmp##size, type, (uint64_t))
TRACE_INTEGERS(1, uint8_t)
TRACE_INTEGERS(2, uint16_t)
TRACE_INTEGERS(4, uint32_t)
TRACE_INTEGERS(8, uint64_t)
TRACE(cmpf, float, gen_float)
TRACE(cmpd, double, gen_double)

void __sanitizer_cov_trace_switch(uint64_t value, const uint64_t *cases) {
  if (cases[0] > 0)
    compared(__builtin_return_address(0), value, cases[2 + blocks % cases[0]]);
}

/* What UBSan's checks call, with their place first. Its own library is slow, and not on targets. */
struct source_place {
  const char *file;
  unsigned line;
};
#define UNDEFINED(name, what)                                                                      \
  void __ubsan_handle_##name(const struct source_place *at) { fault(what, at->file, at->line); }
UNDEFINED(add_overflow, "signed overflow")
UNDEFINED(sub_overflow, "signed overflow")
UNDEFINED(mul_overflow, "signed overflow")
UNDEFINED(negate_overflow, "signed overflow")
UNDEFINED(divrem_overflow, "division by zero or overflow")
UNDEFINED(shift_out_of_bounds, "a shift out of range")
UNDEFINED(out_of_bounds, "an index out of bounds")
UNDEFINED(type_mismatch_v1, "a null or misaligned pointer, or too small an object")
UNDEFINED(load_invalid_value, "an invalid value of its type")
UNDEFINED(float_cast_overflow, "a float out of an integer's range")
UNDEFINED(pointer_overflow, "pointer overflow")
UNDEFINED(vla_bound_not_positive, "an array size that is not positive")
UNDEFINED(nonnull_arg, "a null argument")
UNDEFINED(nonnull_return_v1, "a null result")
UNDEFINED(invalid_builtin, "an invalid argument of a built-in function")
UNDEFINED(builtin_unreachable, "code that is declared unreachable")

static char *address_of(uint32_t base, uint64_t index) {
  if (base == GEN_BASE_OBJECT)
    return objects[index];
  if (base == GEN_BASE_SYMBOL)
    return gen_address((unsigned)index);
  return base == GEN_BASE_FIXED ? (char *)(uintptr_t)index : 0;
}

static gen_bits read_watch(unsigned w) {
  return gen_get(address_of(watches[w]->root, watches[w]->index), watches[w]->bit,
                 watches[w]->width);
}

static void set(const struct gen_step *step) {
  gen_bits value = GEN_ADDRESS(address_of(step->base, step->object)) + step->bits;
  if (step->root == GEN_BASE_STUB)
    gen_give((unsigned)step->index, step->occurrence, step->argument, step->bit, step->width,
             value);
  else
    gen_put(address_of(step->root, step->index), step->bit, step->width, value);
}

static void fill_bytes(volatile unsigned char *bytes, unsigned long size, unsigned char value) {
  while (size-- > 0)
    bytes[size] = value;
}

__attribute__((noinline)) static void fill_stack(void) {
  unsigned char stack[STACK_FILL];
  fill_bytes(stack, sizeof stack, fill);
}

static void call(const struct gen_step *step) {
  for (unsigned o = step->object; o <= step->object + step->argument; o++)
    fill_bytes(objects[o], sizes[o], 0);
  gen_reset_stubs();
  for (const struct gen_step *setting = step + 1; setting->action == GEN_STEP_SET; setting++)
    set(setting);
  for (unsigned w = 0; w < watch_count; w++)
    before[w] = read_watch(w);
  fill_stack();
  gen_call((unsigned)step->index, objects + step->object);
}

static void take(const struct gen_step *step) {
  if (step->action == GEN_STEP_OBJECT) {
    sizes[object_count] = (unsigned long)step->bits;
    objects[object_count] = allocate(sizes[object_count]);
    object_count++;
  }
#ifndef GEN_OUTPUT
  if (step->action == GEN_STEP_MAP)
    gen_map(step->index, step->bits);
#endif
  if (step->action == GEN_STEP_WATCH)
    watches[watch_count++] = step;
  for (uint64_t n = 0; step->action == GEN_STEP_CALL && n < step->bits; n++)
    call(step);
}

__attribute__((noreturn)) static void report(enum gen_ending ending) {
  is_running = 0;
  for (unsigned w = 0; w < watch_count; w++)
    emit((struct gen_record){GEN_RECORD_WATCH, 0, before[w], read_watch(w)});
  for (unsigned long h = 0; h < GEN_HITS_SIZE; h++)
    if (GEN_HITS[h])
      emit((struct gen_record){GEN_RECORD_HIT, 0, h, GEN_HITS[h]});
  finish(ending, 0);
}

__attribute__((noreturn)) static void run(const struct gen_step *steps) {
  object_count = watch_count = blocks = comparisons = 0;
  fill = (unsigned char)steps->bits;
  fill_bytes(GEN_HITS, GEN_HITS_SIZE, 0);
  fill_bytes(visits, SITES, 0);
  if (__builtin_setjmp(way_out))
    report(GEN_LEFT);
  is_running = 1;
  for (const struct gen_step *step = steps; step->action != GEN_STEP_END; step++)
    take(step);
  report(GEN_RETURNED);
}

#ifdef GEN_OUTPUT
#include "server_firmware.h"
#else
#include "server_host.h"
#endif
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,performance-no-int-to-ptr) */
