/* Appends events to a log beside the run files. Only units that record events carry this.

   It shares no state with the rest of the runtime, which keeps the current test in the environment.
   Nothing is buffered, locked or left open, so threads, signal handlers and crashes are safe. */
#include "runtime/core/descriptor.h"
#include "runtime/core/hits.h"
#include "runtime/events/format.h"
#include "runtime/posix/environment.h"
#include "runtime/posix/folder.h"

#include <sys/auxv.h>
#include <sys/uio.h>

/* structcov.h declares this for users. */
RUNTIME_ENTRY void __structcov_log_event(const char *name);

extern const struct unit_descriptor __start_structcov_units[] __attribute__((visibility("hidden")));
extern const struct unit_descriptor __stop_structcov_units[] __attribute__((visibility("hidden")));

static struct folder log_folder;
static uint64_t build_id, process_id;

static void start_log(void) {
  folder_find(&log_folder);
  for (const struct unit_descriptor *unit = __start_structcov_units;
       (uintptr_t)unit < (uintptr_t)__stop_structcov_units; unit++)
    build_id += event_unit_hash(unit->fingerprint);
  /* Libraries and forked children see the same bytes; and unlike a pid, they do not come again. */
  process_id = run_hash(RUN_HASH_SEED, (const void *)getauxval(AT_RANDOM), 16);
}

__attribute__((used, section(".init_array.00000"))) static void (*start_entry)(void) = start_log;

static long open_log(uint64_t run) {
  char name[] = "0123456789abcdef" EVENT_LOG_SUFFIX;
  for (int digit = 0; digit < 16; digit++, run <<= 4)
    name[digit] = "0123456789abcdef"[run >> 60];
  long folder = folder_open(&log_folder);
  long log =
      folder < 0 ? folder : system_open(folder, name, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW);
  SYSTEM(close, folder);
  return log;
}

static void warn_once(void) {
  static const char message[] = "structcov: events are not recorded: the folder for runs is full "
                                "or not writable; fix that, or set " FOLDER_VARIABLE "\n";
  static bool has_warned;
  if (!has_warned)
    SYSTEM(write, 2, message, sizeof message - 1);
  has_warned = true;
}

void __structcov_log_event(const char *name) {
  const char *attempt = system_variable(ATTEMPT_VARIABLE);
  const char *test = system_variable(TEST_VARIABLE);
  test = test ? test : "";
  name = name ? name : "";
  struct event_record record = {.magic = EVENT_MAGIC,
                                .version = EVENT_VERSION,
                                .name_size = (uint32_t)string_size(name),
                                .is_attempt = attempt != NULL,
                                .run = attempt ? take_hex(&attempt) : process_id,
                                .test = run_hash(RUN_HASH_SEED, test, string_size(test)),
                                .build = build_id,
                                .time = system_time()};
  struct iovec parts[] = {{&record, sizeof record}, {(void *)name, record.name_size}};
  long log = open_log(record.run);
  if (SYSTEM(writev, log, parts, 2) != (long)(sizeof record + record.name_size))
    warn_once();
  SYSTEM(close, log);
}
