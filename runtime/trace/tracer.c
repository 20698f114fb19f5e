/* What trace and integrity builds call. Unlike the rest of the runtime it is exported, so that a
   program and its libraries write one log. */
#include "runtime/posix/peers.h"
#include "runtime/trace/log.h"

#define TRACER_ENTRY __attribute__((used, visibility("default")))

/* Each `function` and `check` is the text that describes one, and is known by its address. */
TRACER_ENTRY uintptr_t __structcov_trace_enter(const char *function, uintptr_t limit);
TRACER_ENTRY void __structcov_trace_step(const char *function, uintptr_t frame, uintptr_t step,
                                         uintptr_t to, uintptr_t from, uintptr_t size);
/* The bytes of a string with its terminator, or `most`. */
TRACER_ENTRY uintptr_t __structcov_trace_string(const char *string, uintptr_t most);
/* The bytes of `string` that comparing it with `other` reads. */
TRACER_ENTRY uintptr_t __structcov_trace_compared(const char *string, const char *other,
                                                  uintptr_t most);
TRACER_ENTRY void __structcov_check(const char *check, uintptr_t holds);

enum { CHECKS_LIMIT = 256, WIPE_ON_FORK = 18 };

struct stream {
  struct log log;
  uint32_t test; /* the value of test_count that the log last named; 0 until it is open */
  struct site {
    const void *key;
    uint32_t mark;
  } sites[LOG_SITE_COUNT];
};

/* A forked child finds this zeroed, and so starts its own logs. */
static struct process {
  void *lock_holder;
  struct stream trace, checks;
} *process;

static uint32_t test_count = 1, frame_count, trace_limit;

static void *this_thread(void) { return &errno; }

static void count_test(uint32_t verdict, const struct test *next) {
  (void)verdict;
  (void)next;
  __atomic_add_fetch(&test_count, 1, __ATOMIC_RELAXED);
}

static bool start_process(void) {
  long memory = system_map(NULL, sizeof *process, -1, 0);
  if (is_failure(memory))
    return false;
  SYSTEM(madvise, memory, sizeof *process, WIPE_ON_FORK);
  struct process *none = NULL;
  __atomic_compare_exchange_n(&process, &none, (struct process *)memory, false, __ATOMIC_RELEASE,
                              __ATOMIC_RELAXED);
  own_peer.switch_test = count_test;
  return true;
}

/* Returns false in a signal handler that interrupted the holder. */
static bool take_lock(void) {
  for (void *holder = NULL; !__atomic_compare_exchange_n(
           &process->lock_holder, &holder, this_thread(), true, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
       holder = NULL)
    if (holder == this_thread())
      return false;
  return true;
}

/* Returns a stream that is open and has named the current test, or NULL. */
static struct stream *ready_stream(bool is_trace) {
  static bool was_traced;
  if (!process && !start_process())
    return NULL;
  struct stream *stream = is_trace ? &process->trace : &process->checks;
  if (__atomic_load_n(&stream->test, __ATOMIC_ACQUIRE) == test_count)
    return stream;
  if (!take_lock())
    return NULL;
  if (stream->test == 0)
    log_open(&stream->log, is_trace ? TRACE_SUFFIX : CHECKS_SUFFIX,
             is_trace ? trace_limit : CHECKS_LIMIT, is_trace && was_traced);
  was_traced |= is_trace;
  log_append_test(&stream->log);
  __atomic_store_n(&stream->test, test_count, __ATOMIC_RELEASE);
  __atomic_store_n(&process->lock_holder, NULL, __ATOMIC_RELEASE);
  return stream;
}

/* Returns NULL if the log has ended, as it does when there are too many sites. */
static struct site *find_site(struct stream *stream, const void *key) {
  if (!stream || !stream->log.header || stream->log.header->end != LOG_WHOLE)
    return NULL;
  uint32_t first = (uint32_t)(uintptr_t)key * 2654435761U >> 14;
  for (uint32_t i = 0; i < LOG_SITE_COUNT; i++) {
    struct site *site = &stream->sites[(first + i) % LOG_SITE_COUNT];
    const void *found = __atomic_load_n(&site->key, __ATOMIC_RELAXED);
    if (!found && __atomic_compare_exchange_n(&site->key, &found, key, false, __ATOMIC_RELAXED,
                                              __ATOMIC_RELAXED))
      return site;
    if (found == key)
      return site;
  }
  stream->log.header->end = LOG_OUT_OF_ROOM;
  return NULL;
}

void __structcov_trace_step(const char *function, uintptr_t frame, uintptr_t step, uintptr_t to,
                            uintptr_t from, uintptr_t size) {
  struct stream *stream = ready_stream(true);
  struct site *site = find_site(stream, function);
  if (!site)
    return;
  /* NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): a log with a header has sites. */
  uint32_t number = (uint32_t)(site - stream->sites);
  if (!site->mark)
    log_append_text(&stream->log, RECORD_FUNCTION, number, function);
  site->mark = 1;
  struct record record = {RECORD_STEP, number % LOG_SITE_COUNT, (uint32_t)step, (uint32_t)frame};
  struct record_access access = {to, from, size};
  if (to || from)
    record.kind = RECORD_ACCESS;
  log_append(&stream->log, record, &access, to || from ? sizeof access : 0);
}

uintptr_t __structcov_trace_enter(const char *function, uintptr_t limit) {
  uint32_t frame = __atomic_add_fetch(&frame_count, 1, __ATOMIC_RELAXED);
  trace_limit = (uint32_t)limit;
  __structcov_trace_step(function, frame, 0, (uintptr_t)this_thread(), 0, 0);
  return frame;
}

uintptr_t __structcov_trace_compared(const char *string, const char *other, uintptr_t most) {
  uintptr_t size = 0;
  while (string && other && size < most) {
    size++;
    if (!string[size - 1] || string[size - 1] != other[size - 1])
      break;
  }
  return size;
}

uintptr_t __structcov_trace_string(const char *string, uintptr_t most) {
  return __structcov_trace_compared(string, string, most);
}

/* Each outcome of a check is logged once for each test. */
void __structcov_check(const char *check, uintptr_t holds) {
  struct stream *stream = ready_stream(false);
  struct site *site = find_site(stream, check + (holds != 0));
  if (!site || site->mark == stream->test)
    return;
  log_append_text(&stream->log, holds ? RECORD_HELD : RECORD_BROKEN, 0, check);
  site->mark = stream->test;
}
