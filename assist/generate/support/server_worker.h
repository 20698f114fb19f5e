/* The part of server.c for a worker: a confined process that runs one candidate after another.
   After each it puts the program's data back and frees what was allocated, which costs a fiftieth
   of a fork. It learns which pages to put back from the first write to each. */
#include <errno.h>
#include <link.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

enum { MAX_RECORDS = 1 << 20, CPU_SECONDS = 2, WALL_SECONDS = 30, BELL = 200 };
enum { MAX_WRITTEN_PAGES = 512, MAX_ALLOCATIONS = 1 << 18, SIGNAL_STACK = 1 << 16 };
enum { MAX_STACK = 1 << 21, CHECKED_FRAME = 4096, WIDE_GAP = 4096 };
enum { STATUS_RETIRED = 40, STATUS_UNCONFINED };

/* In nanoseconds. */
enum {
  COST_OF_PAGE = 150,
  COST_OF_ALLOCATION = 250,
  COST_OF_KILOBYTE = 300,
  COST_OF_SIGNAL = 4000
};

const char *__asan_get_report_description(void);
void __asan_get_shadow_mapping(size_t *scale, size_t *offset);
void *__asan_region_is_poisoned(const void *start, size_t size);
void __asan_poison_memory_region(const volatile void *start, size_t size);
void __asan_unpoison_memory_region(const volatile void *start, size_t size);
int __sanitizer_get_ownership(const volatile void *block);
int __sanitizer_install_malloc_and_free_hooks(void (*allocated)(const volatile void *, size_t),
                                              void (*freed)(const volatile void *));
extern char __data_start[], _end[];

/* What outlives a worker. */
static struct {
  uint32_t record_count, first_record; /* in all, and before the candidate in hand */
  uint32_t step_count, next_step;
  struct gen_step steps[GEN_MAX_STEPS * GEN_MAX_BATCH];
  struct gen_record records[MAX_RECORDS];
} *shared;

/* What outlives a candidate. */
static struct {
  char *data, *copy, *thread_data, *thread_copy;
  size_t page_size, data_size, thread_size;
  unsigned page_count, allocation_count;
  void *last_block;
  const char *stack_top, *stack_bottom;
  uint64_t cost;
  int must_retire;
  size_t pages[MAX_WRITTEN_PAGES];
  const volatile void *allocations[MAX_ALLOCATIONS];
  char signal_stack[SIGNAL_STACK];
} *worker;

static void *map(size_t size, int sharing) {
  return mmap(NULL, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

/* The last records are kept for the candidates' endings. */
static void emit(struct gen_record record) {
  if (shared->record_count < MAX_RECORDS - (record.tag == GEN_RECORD_END ? 0 : GEN_MAX_BATCH))
    shared->records[shared->record_count++] = record;
}

static int compare_addresses(const void *left, const void *right) {
  uintptr_t a = (uintptr_t)*(void *const *)left, b = (uintptr_t)*(void *const *)right;
  return (a > b) - (a < b);
}

/* To be put in order, the blocks all get the largest size, and what is too much is poisoned. The
   two orders leave different gaps, so a stray access that lands in a neighbour does so only once.
 */
static void allocate_objects(enum gen_layout layout) {
  unsigned long largest = 0;
  void *blocks_in_order[GEN_MAX_OBJECTS];
  for (unsigned o = 0; o < object_count && layout != GEN_ANY_ORDER; o++)
    largest = sizes[o] > largest ? sizes[o] : largest;
  largest += layout == GEN_DESCENDING ? largest + WIDE_GAP : 0;
  for (unsigned o = 0; o < object_count; o++)
    objects[o] = blocks_in_order[o] = gen_new(largest ? largest : sizes[o]);
  if (!largest)
    return;
  qsort(blocks_in_order, object_count, sizeof *blocks_in_order, compare_addresses);
  for (unsigned o = 0; o < object_count; o++) {
    objects[o] = blocks_in_order[layout == GEN_ASCENDING ? o : object_count - 1 - o];
    __asan_poison_memory_region((char *)objects[o] + sizes[o], largest - sizes[o]);
  }
}

/* ASan's own mmap would want a shadow for the shadow. */
static void map_register(uint64_t address, uint64_t size) {
#ifdef __x86_64__
  size_t scale, offset;
  __asan_get_shadow_mapping(&scale, &offset);
  for (uint64_t page = ((address >> scale) + offset) & -worker->page_size;
       page <= ((address + size) >> scale) + offset; page += worker->page_size)
    syscall(SYS_mmap, page, worker->page_size, PROT_READ | PROT_WRITE,
            MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
#endif
  gen_map(address, size);
}

static int is_live(const void *address) { return !__asan_region_is_poisoned(address, 1); }

static void note_block(void *code, const char *frame) {
  worker->last_block = code;
  if (frame < worker->stack_bottom) {
    worker->stack_bottom = frame;
    if (worker->stack_top - frame > MAX_STACK)
      fault("a stack overflow", 0, 0);
  }
}

__attribute__((noreturn)) static void retire(void) {
  syscall(SYS_exit_group, STATUS_RETIRED);
  __builtin_unreachable();
}

static void end_candidate(enum gen_ending ending, unsigned line, unsigned block_count) {
  emit((struct gen_record){GEN_RECORD_END, ending, block_count, line});
  while (shared->steps[shared->next_step++].action != GEN_STEP_END)
    continue;
  shared->first_record = shared->record_count;
}

static void finish(enum gen_ending ending, unsigned line) {
  if (ending == GEN_FAULTED && line == 0 && worker->last_block && blocks <= GEN_MAX_BLOCKS)
    emit((struct gen_record){GEN_RECORD_PLACE, 0, (uintptr_t)worker->last_block, 0});
  emit((struct gen_record){GEN_RECORD_COST, 0,
                           worker->cost + (uint64_t)worker->page_count * COST_OF_PAGE, 0});
  end_candidate(ending, line, blocks);
  if (worker->must_retire)
    retire();
  __builtin_longjmp(next_candidate, 1);
}

/* ASan's own reports cannot be left by a jump, so the common ones are made here. */
void __asan_on_error(void) {
  worker->must_retire = 1;
  fault(__asan_get_report_description(), 0, 0);
}

static const char *name_of_poison(unsigned char shadow) {
  switch (shadow) {
  case 0xfa:
    return "heap-buffer-overflow";
  case 0xfd:
    return "heap-use-after-free";
  case 0xf9:
    return "global-buffer-overflow";
  case 0xf8:
    return "stack-use-after-scope";
  default:
    return "stack-buffer-overflow";
  }
}

static void check_access(const void *start, size_t size) {
  if (size > UINT32_MAX / 2 || (uintptr_t)start > UINTPTR_MAX - size)
    fault("an invalid memory access", 0, 0);
  const void *bad = __asan_region_is_poisoned(start, size);
  if (!bad)
    return;
  size_t scale, offset;
  __asan_get_shadow_mapping(&scale, &offset);
  const unsigned char *shadow = (const unsigned char *)(((uintptr_t)bad >> scale) + offset);
  fault(name_of_poison(shadow[*shadow < 1U << scale]), 0, 0);
}

#define REPORT(access, size)                                                                       \
  void __asan_report_##access##size##_noabort(const void *start) {                                 \
    check_access(start, size);                                                                     \
    fault("an invalid memory access", 0, 0);                                                       \
  }
#define REPORTS(size) REPORT(load, size) REPORT(store, size)
REPORTS(1)
REPORTS(2)
REPORTS(4)
REPORTS(8)
REPORTS(16)

/* The linker sends the unit's calls here. */
#define CHECKED(result, name, second_type, second_size)                                            \
  result __real_##name(void *first, second_type second, size_t size);                              \
  result __wrap_##name(void *first, second_type second, size_t size) {                             \
    if (is_running) {                                                                              \
      check_access(first, size);                                                                   \
      check_access((const void *)(uintptr_t)second, second_size);                                  \
      worker->cost += size / 8;                                                                    \
    }                                                                                              \
    return __real_##name(first, second, size);                                                     \
  }
CHECKED(void *, memcpy, const void *, size)
CHECKED(void *, memmove, const void *, size)
CHECKED(void *, memset, int, 0)
CHECKED(int, memcmp, const void *, size)

/* Returns the test's object that the address is in or just past, or object_count. */
static unsigned object_around(const void *address) {
  unsigned o = 0;
  while (o < object_count && (uintptr_t)address - (uintptr_t)objects[o] > sizes[o])
    o++;
  return o;
}

/* The difference would change with the addresses, and the test with it. ASan's own check is slow.
 */
void __sanitizer_ptr_sub(const void *left, const void *right) {
  if (!is_running)
    return;
  worker->cost += object_count;
  if (!left != !right || object_around(left) != object_around(right))
    fault("a subtraction of pointers into different objects", 0, 0);
}

void __real_free(void *block);
void __wrap_free(void *block) {
  if (is_running && block && !__sanitizer_get_ownership(block))
    fault("a free of what is not allocated", 0, 0);
  __real_free(block);
}

static void note_allocation(const volatile void *block, size_t size) {
  worker->cost += COST_OF_ALLOCATION + size / 1024 * COST_OF_KILOBYTE;
  if (worker->allocation_count < MAX_ALLOCATIONS)
    worker->allocations[worker->allocation_count++] = block;
  else
    worker->must_retire = 1;
}

static void ignore_release(const volatile void *block) { (void)block; }

/* ASan's memcpy would refuse the gaps between variables. */
static void copy_page(void *to, const void *from) {
  typedef volatile uint64_t __attribute__((vector_size(16), may_alias)) chunk;
  for (size_t c = 0, count = worker->page_size / sizeof(chunk); c < count; c++)
    ((chunk *)to)[c] = ((const chunk *)from)[c];
}

static int save_page(const char *address) {
  size_t page = (size_t)(address - worker->data) / worker->page_size * worker->page_size;
  if (address < worker->data || page >= worker->data_size)
    return 0;
  for (unsigned p = 0; p < worker->page_count; p++)
    if (worker->pages[p] == page)
      return 0;
  copy_page(worker->copy + page, worker->data + page);
  worker->cost += 3UL * COST_OF_SIGNAL;
  if (worker->page_count < MAX_WRITTEN_PAGES)
    worker->pages[worker->page_count++] = page;
  else
    worker->must_retire = 1;
  return mprotect(worker->data + page, worker->page_size, PROT_READ | PROT_WRITE) == 0;
}

static void copy_bytes(volatile char *to, const char *from, size_t size) {
  while (size-- > 0)
    to[size] = from[size];
}

/* The program itself is the first object. */
static int save_thread_data(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size, (void)unused;
  for (unsigned h = 0; h < object->dlpi_phnum; h++)
    if (object->dlpi_phdr[h].p_type == PT_TLS)
      worker->thread_size = object->dlpi_phdr[h].p_memsz;
  worker->thread_data = object->dlpi_tls_data;
  worker->thread_copy = map(worker->thread_size + 1, MAP_PRIVATE);
  copy_bytes(worker->thread_copy, worker->thread_data, worker->thread_size);
  return 1;
}

static void restore(void) {
  copy_bytes(worker->thread_data, worker->thread_copy, worker->thread_size);
  for (unsigned p = 0; p < worker->page_count; p++)
    copy_page(worker->data + worker->pages[p], worker->copy + worker->pages[p]);
  for (unsigned a = 0; a < worker->allocation_count; a++)
    if (__sanitizer_get_ownership(worker->allocations[a]))
      __real_free((void *)worker->allocations[a]);
  const char *bottom = worker->stack_bottom - CHECKED_FRAME;
  __asan_unpoison_memory_region(bottom, (size_t)(worker->stack_top - bottom));
  worker->stack_bottom = worker->stack_top;
  worker->last_block = NULL;
  worker->allocation_count = 0;
  worker->cost = worker->thread_size;
  errno = 0;
}

/* Externals are stubs already. This stops what is left, such as a system call in asm. */
static void confine(void) {
#define RETURN(verdict) BPF_STMT(BPF_RET | BPF_K, verdict)
#define UNLESS(value, skipped) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, skipped)
#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define ALLOW(call) UNLESS(call, 1), RETURN(SECCOMP_RET_ALLOW)
#define ALLOW_ON_BELL(call, otherwise)                                                             \
  UNLESS(call, 4), LOAD(args[0]), ALLOW(BELL), RETURN(otherwise)
  struct sock_filter rules[] = {
      LOAD(nr),
#ifdef SYS_mmap2
      ALLOW(SYS_mmap2),
#else
      ALLOW(SYS_mmap),
#endif
      ALLOW(SYS_munmap), ALLOW(SYS_madvise), ALLOW(SYS_mprotect), ALLOW(SYS_exit_group),
      ALLOW(SYS_sigaltstack), ALLOW(SYS_rt_sigprocmask), ALLOW(SYS_rt_sigreturn),
      ALLOW(SYS_setitimer), ALLOW(SYS_clock_gettime), ALLOW(SYS_futex), ALLOW(SYS_getpid),
      ALLOW(SYS_gettid), ALLOW_ON_BELL(SYS_read, SECCOMP_RET_TRAP),
      /* ASan writes a line to stderr before it calls __asan_on_error. */
      ALLOW_ON_BELL(SYS_write, SECCOMP_RET_ERRNO | EIO), RETURN(SECCOMP_RET_TRAP)};
  struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0) {
    perror("cannot confine the code under test with seccomp");
    _exit(STATUS_UNCONFINED);
  }
}

/* Ending in a handler leaves no core file. */
static void on_signal(int number, siginfo_t *signal, void *context) {
  (void)context;
  if (number == SIGSEGV && save_page(signal->si_addr))
    return;
  if (!is_running)
    _exit(1);
  worker->cost += COST_OF_SIGNAL;
  if (number == SIGPROF || number == SIGALRM) {
    worker->must_retire = 1; /* it may hold a lock */
    worker->cost += CPU_SECONDS * UINT64_C(1000000000);
    fault("no return within the limit", 0, 0);
  }
  if (number == SIGSYS)
    fault("a system call", 0, 0);
  fault(number == SIGSEGV || number == SIGBUS ? "an invalid memory access" : "a trap", 0, 0);
}

/* ASan maps shadow for its whole gap, where registers can lie. A wild pointer would find readable
   memory there that no other build has, so each register gets its own. */
static void unmap_shadow_of_gap(void) {
#ifdef __x86_64__
  const uintptr_t first = 0x8fff7000, end = UINT64_C(0x4091ff7000);
  munmap((void *)first, end - first);
#endif
}

static void prepare_worker(const char *stack_top) {
  static const int signals[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL, SIGTRAP,
                                SIGABRT, SIGPROF, SIGALRM, SIGSYS};
  unmap_shadow_of_gap();
  worker = map(sizeof *worker, MAP_PRIVATE);
  worker->page_size = (size_t)getpagesize();
  worker->data = __data_start - (uintptr_t)__data_start % worker->page_size;
  worker->data_size = (size_t)(_end - worker->data);
  worker->copy = map(worker->data_size, MAP_PRIVATE);
  dl_iterate_phdr(save_thread_data, NULL);
  worker->stack_top = worker->stack_bottom = stack_top;
  sigaltstack(&(stack_t){.ss_sp = worker->signal_stack, .ss_size = SIGNAL_STACK}, NULL);
  for (size_t s = 0; s < sizeof signals / sizeof *signals; s++)
    sigaction(signals[s],
              &(struct sigaction){.sa_sigaction = on_signal,
                                  .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER},
              NULL);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  __sanitizer_install_malloc_and_free_hooks(note_allocation, ignore_release);
  confine();
  mprotect(worker->data, worker->data_size, PROT_READ);
}

static void set_timer(int timer, int seconds) {
  setitimer((__itimer_which_t)timer, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

/* At each ring of the bell, runs what is left of the batch and rings back. */
__attribute__((noreturn, noinline)) static void work(void) {
  prepare_worker(__builtin_frame_address(0));
  char ring;
  for (int is_used = 0; syscall(SYS_read, BELL, &ring, 1) == 1;) {
    set_timer(ITIMER_REAL, WALL_SECONDS);
    for (; shared->next_step < shared->step_count; is_used = 1) {
      const struct gen_step *first = &shared->steps[shared->next_step];
      if (first->argument && is_used)
        retire();
      set_timer(ITIMER_PROF, CPU_SECONDS);
      run_candidate(first);
      restore();
    }
    set_timer(ITIMER_REAL, 0);
    syscall(SYS_write, BELL, &ring, 1);
  }
  retire();
}
