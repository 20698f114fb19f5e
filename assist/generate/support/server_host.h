/* The part of server.c for the host: forks a confined child for each candidate on stdin. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_RECORDS = 1 << 20, CPU_SECONDS = 2, WALL_SECONDS = 30, TEXT_SIZE = 512, PLACES = 256 };

const char *__asan_get_report_description(void);
void __sanitizer_symbolize_pc(void *pc, const char *format, char *text, size_t size);

static struct {
  void *volatile last_block;
  uint32_t count;
  struct gen_record records[MAX_RECORDS];
} * shared;

static void emit(struct gen_record record) {
  if (shared->count < MAX_RECORDS)
    shared->records[shared->count++] = record;
}

static void *allocate(unsigned long size) { return calloc(1, size); }

static void finish(enum gen_ending ending, unsigned line) {
  emit((struct gen_record){GEN_RECORD_END, ending, blocks, line});
  syscall(SYS_exit_group, 0);
  __builtin_unreachable();
}

void __asan_on_error(void) { fault(__asan_get_report_description(), 0, 0); }

/* Externals are stubs already. This stops what is left, such as a system call in asm. */
static void confine(void) {
#define ALLOW(call)                                                                                \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
#ifdef SYS_mmap2
      ALLOW(SYS_mmap2),
#else
      ALLOW(SYS_mmap),
#endif
      ALLOW(SYS_munmap), ALLOW(SYS_madvise), ALLOW(SYS_exit_group), ALLOW(SYS_sigaltstack),
      ALLOW(SYS_rt_sigprocmask), ALLOW(SYS_clock_gettime), ALLOW(SYS_futex), ALLOW(SYS_getpid),
      ALLOW(SYS_gettid),
      /* ASan writes a line to stderr before it calls __asan_on_error. */
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_write, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EIO),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP)};
  struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0) {
    perror("cannot confine the code under test with seccomp");
    exit(2);
  }
}

/* Ending in a handler leaves no core file. */
static void on_signal(int number) {
  if (number == SIGPROF || number == SIGALRM)
    fault("no return within the limit", 0, 0);
  if (number == SIGSYS)
    fault("a system call", 0, 0);
  fault(number == SIGSEGV || number == SIGBUS ? "an invalid memory access" : "a trap", 0, 0);
}

static void run_confined(const struct gen_step *steps) {
  static const int signals[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL, SIGTRAP,
                                SIGABRT, SIGPROF, SIGALRM, SIGSYS};
  static char stack[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  for (size_t s = 0; s < sizeof signals / sizeof *signals; s++)
    sigaction(signals[s], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK},
              NULL);
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS}, NULL);
  alarm(WALL_SECONDS);
  last_block = &shared->last_block;
  confine();
  run(steps);
}

/* Returns "LINE FILE". The symbolizer is slow, and most faults come again. */
static const char *place_of(void *block) {
  static struct {
    void *block;
    char text[TEXT_SIZE];
  } places[PLACES];
  size_t slot = (uintptr_t)block % PLACES;
  if (places[slot].block != block)
    __sanitizer_symbolize_pc(places[slot].block = block, "%l %s", places[slot].text, TEXT_SIZE);
  return places[slot].text;
}

/* Ends the records of a child that did not, and gives a fault the place of its last block. */
static void complete_records(void) {
  struct gen_record end = {GEN_RECORD_END, GEN_FAULTED, 0, 0};
  if (shared->count > 0 && shared->records[shared->count - 1].tag == GEN_RECORD_END)
    end = shared->records[--shared->count];
  else {
    shared->count = 0;
    emit_text("a crash\n");
  }
  if (end.site == GEN_FAULTED && end.b == 0 && shared->last_block && end.a <= MAX_BLOCKS) {
    char *file;
    end.b = strtoul(place_of(shared->last_block), &file, 10);
    emit_text(*file ? file + 1 : file);
  }
  emit(end);
}

int __wrap_main(void) {
  static struct gen_step steps[GEN_MAX_STEPS];
  shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  for (size_t count = 0; count < GEN_MAX_STEPS && fread(&steps[count], sizeof *steps, 1, stdin);) {
    if (steps[count++].action != GEN_STEP_END)
      continue;
    count = shared->count = 0;
    shared->last_block = NULL;
    pid_t child = fork();
    if (child == 0)
      run_confined(steps);
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child ||
        (WIFEXITED(status) && WEXITSTATUS(status) == 2))
      return 2;
    complete_records();
    if (!fwrite(shared->records, sizeof *shared->records, shared->count, stdout) || fflush(stdout))
      return 2;
  }
  return 0;
}
