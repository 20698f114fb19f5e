/* Runs candidates against a unit, which is built with the plugin and sanitizers. On the host it
   reads batches of them from stdin; firmware has one batch linked in. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#include "platform.h"
#include "protocol.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,performance-no-int-to-ptr):
   the compiler chose the names, and candidates hold addresses */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#ifndef GEN_HITS
#define GEN_HITS gen_hits
#endif

/* Firmware has little memory, and each record costs it a line of output. */
#ifdef GEN_OUTPUT
enum { MAX_COMPARISONS = 160, MAX_BLOCK_RECORDS = 0, SITES = 512, STACK_FILL = 2048 };
#else
enum { MAX_COMPARISONS = 600, MAX_BLOCK_RECORDS = 4000, SITES = 8192, STACK_FILL = 16384 };
#endif
enum { MAX_HIT_RANGES = 2 };

extern volatile unsigned char GEN_HITS[];
void *gen_address(unsigned symbol);
void gen_call(unsigned function, void **objects);

/* Each platform has these. */
static void emit(struct gen_record record);
static void allocate_objects(enum gen_layout layout);
static int is_live(const void *address);
#ifndef GEN_OUTPUT
static void map_register(uint64_t address, uint64_t size);
#endif
static void note_block(void *code, const char *frame);
__attribute__((noreturn)) static void finish(enum gen_ending ending, unsigned line);

static void *objects[GEN_MAX_OBJECTS], *way_out[5], *next_candidate[5];
static unsigned long sizes[GEN_MAX_OBJECTS];
static const struct gen_step *watches[GEN_MAX_WATCHES], *hit_ranges[MAX_HIT_RANGES];
static gen_bits before[GEN_MAX_WATCHES];
static unsigned object_count, watch_count, hit_range_count;
static unsigned blocks, comparisons, block_records, is_running;
static unsigned char comparison_visits[SITES], block_visits[SITES];

static void emit_text(const char *text) {
  while (text && *text) {
    uint64_t characters = 0;
    for (unsigned shift = 0; shift < 64 && *text; shift += 8)
      characters |= (uint64_t)(unsigned char)*text++ << shift;
    emit((struct gen_record){GEN_RECORD_TEXT, 0, characters, 0});
  }
}

/* Those of a run that goes wrong earn nothing, but tell the search how far it got. */
static void emit_hits(void) {
  is_running = 0;
  for (unsigned r = 0; r < hit_range_count; r++)
    for (uint64_t h = hit_ranges[r]->index; h < hit_ranges[r]->index + hit_ranges[r]->bits; h++)
      if (GEN_HITS[h])
        emit((struct gen_record){GEN_RECORD_HIT, 0, h, GEN_HITS[h]});
  hit_range_count = 0;
}

__attribute__((noreturn)) static void fault(const char *what, const char *file, unsigned line) {
  emit_hits();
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

#include "server_checks.h"

static char *address_of(uint32_t base, uint64_t index) {
  if (base == GEN_BASE_OBJECT)
    return objects[index];
  if (base == GEN_BASE_SYMBOL)
    return gen_address((unsigned)index);
  return base == GEN_BASE_FIXED ? (char *)(uintptr_t)index : 0;
}

/* What the code has freed seems unchanged, so that no test reads it. */
static gen_bits read_watch(unsigned w) {
  const char *root = address_of(watches[w]->root, watches[w]->index);
  return is_live(root) ? gen_get(root, watches[w]->bit, watches[w]->width) : before[w];
}

static void set(const struct gen_step *step) {
  gen_bits value = GEN_ADDRESS(address_of(step->base, step->object)) + step->bits;
  char *root = address_of(step->root, step->index);
  if (step->root == GEN_BASE_STUB)
    gen_give((unsigned)step->index, step->occurrence, step->argument, step->bit, step->width,
             value);
  else if (step->root != GEN_BASE_OBJECT || is_live(root))
    gen_put(root, step->bit, step->width, value);
  else
    fault("", 0, 0);
}

__attribute__((noinline)) static void fill_stack(void) {
  unsigned char stack[STACK_FILL];
  gen_fill_bytes(stack, sizeof stack, gen_fill);
}

static void call(const struct gen_step *step) {
  for (unsigned o = step->object; o <= step->object + step->argument; o++)
    gen_fill_bytes(objects[o], sizes[o], 0);
  gen_reset_stubs();
  for (const struct gen_step *setting = step + 1; setting->action == GEN_STEP_SET; setting++)
    set(setting);
  for (unsigned w = 0; w < watch_count; w++)
    before[w] = read_watch(w);
  fill_stack();
  gen_call((unsigned)step->index, objects + step->object);
}

static void take(const struct gen_step *step) {
  if (step->action == GEN_STEP_HITS) {
    gen_fill_bytes(GEN_HITS + step->index, (unsigned long)step->bits, 0);
    hit_ranges[hit_range_count++] = step;
  }
#ifndef GEN_OUTPUT
  if (step->action == GEN_STEP_MAP) {
    map_register(step->index, step->bits);
    gen_fill_bytes(address_of(GEN_BASE_FIXED, step->index), (unsigned long)step->bits, 0);
  }
#endif
  if (step->action == GEN_STEP_WATCH)
    watches[watch_count++] = step;
  for (uint64_t n = 0; step->action == GEN_STEP_CALL && n < step->bits; n++)
    call(step);
}

__attribute__((noreturn)) static void report(enum gen_ending ending) {
  emit_hits();
  for (unsigned w = 0; w < watch_count; w++)
    emit((struct gen_record){GEN_RECORD_WATCH, 0, before[w], read_watch(w)});
  finish(ending, 0);
}

__attribute__((noreturn, noinline)) static void run(const struct gen_step *steps) {
  object_count = watch_count = hit_range_count = blocks = comparisons = block_records = 0;
  gen_fill = (unsigned char)steps->bits;
  gen_fill_bytes(comparison_visits, SITES, 0);
  gen_fill_bytes(block_visits, SITES, 0);
  if (__builtin_setjmp(way_out))
    report(GEN_LEFT);
  is_running = 1;
  for (const struct gen_step *step = steps; step->action != GEN_STEP_CALL; step++)
    if (step->action == GEN_STEP_OBJECT)
      sizes[object_count++] = (unsigned long)step->bits;
  allocate_objects((enum gen_layout)steps->index);
  for (const struct gen_step *step = steps; step->action != GEN_STEP_END; step++)
    take(step);
  report(GEN_RETURNED);
}

/* Returns once `finish` has jumped to next_candidate. */
__attribute__((noinline)) static void run_candidate(const struct gen_step *steps) {
  if (__builtin_setjmp(next_candidate) == 0)
    run(steps);
}

#ifdef GEN_OUTPUT
#include "server_firmware.h"
#else
#include "server_worker.h"

#include "server_host.h"
#endif
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,performance-no-int-to-ptr) */
