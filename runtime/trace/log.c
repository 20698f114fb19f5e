/* Logs are named TEST-SLOT. The whole limit is mapped at once, and the file grows under it. */
#include "runtime/trace/log.h"

#include "runtime/core/format.h"
#include "runtime/posix/environment.h"
#include "runtime/posix/folder.h"

#include <sys/file.h>

enum { MIB_SHIFT = 20, FIRST_RESERVATION = 4096 };

static const char *variable_or_empty(const char *name) {
  const char *value = system_variable(name);
  return value ? value : "";
}

static uint64_t current_attempt(void) {
  const char *text = variable_or_empty(ATTEMPT_VARIABLE);
  return take_hex(&text);
}

/* A mapping holds the lock, so a log that is still being written stays. */
static void remove_if_superseded(const char *path) {
  static struct log_header found;
  long file = system_open(AT_FDCWD, path, O_RDONLY | O_NOFOLLOW);
  if (file < 0)
    return;
  if (SYSTEM(read, file, &found, sizeof found) == sizeof found && found.magic == LOG_MAGIC &&
      found.attempt != 0 && current_attempt() != 0 && found.attempt != current_attempt() &&
      SYSTEM(flock, file, LOCK_EX | LOCK_NB) == 0)
    SYSTEM(unlinkat, AT_FDCWD, path, 0);
  SYSTEM(close, file);
}

static long create_log(struct text *path, const char *suffix) {
  static struct folder folder;
  if (folder.path.length == 0)
    folder_find(&folder);
  long file = folder_open(&folder);
  if (file < 0)
    return file;
  SYSTEM(close, file);
  const char *test = variable_or_empty(TEST_VARIABLE);
  file = -EEXIST;
  for (unsigned slot = 0; file == -EEXIST; slot++) {
    text_set(path, folder.path.bytes);
    text_add(path, "/");
    text_add_hex(path, run_hash(RUN_HASH_SEED, test, string_size(test)));
    text_add(path, "-");
    text_add_hex(path, slot);
    text_add(path, suffix);
    if (!text_fits(path))
      return -ENAMETOOLONG;
    remove_if_superseded(path->bytes);
    file = system_open(AT_FDCWD, path->bytes, O_RDWR | O_CREAT | O_EXCL);
  }
  return file;
}

void log_open(struct log *log, const char *suffix, uint32_t limit, bool is_forked) {
  static const char warning[] =
      "structcov: cannot write a log of this run; set " FOLDER_VARIABLE " to another folder\n";
  long file = create_log(&log->path, suffix);
  long result = file < 0 ? file : system_reserve(file, FIRST_RESERVATION);
  if (result == 0) {
    SYSTEM(flock, file, LOCK_EX | LOCK_NB);
    result = system_map(NULL, (size_t)limit << MIB_SHIFT, file, 0);
  }
  SYSTEM(close, file);
  if (is_failure(result)) {
    SYSTEM(write, 2, warning, sizeof warning - 1);
    return;
  }
  log->reserved = FIRST_RESERVATION;
  log->header = (struct log_header *)result;
  *log->header = (struct log_header){.magic = LOG_MAGIC,
                                     .version = LOG_VERSION,
                                     .is_forked = is_forked,
                                     .attempt = current_attempt(),
                                     .size = sizeof *log->header,
                                     .limit = limit};
}

static enum log_end make_room(struct log *log, uint32_t size) {
  uint32_t limit = log->header->limit << MIB_SHIFT;
  if (size > limit)
    return LOG_REACHED_LIMIT;
  if (size <= __atomic_load_n(&log->reserved, __ATOMIC_ACQUIRE))
    return LOG_WHOLE;
  uint32_t wanted = size + size / 2 < limit ? size + size / 2 : limit;
  long file = system_open(AT_FDCWD, log->path.bytes, O_RDWR | O_NOFOLLOW);
  long result = file < 0 ? file : system_reserve(file, wanted);
  SYSTEM(close, file);
  if (result < 0)
    return LOG_OUT_OF_ROOM;
  __atomic_store_n(&log->reserved, wanted, __ATOMIC_RELEASE);
  return LOG_WHOLE;
}

static uint32_t padded(size_t size) { return (uint32_t)(size + 3) / 4 * 4; }

void log_append(struct log *log, struct record record, const void *bytes, size_t size) {
  struct log_header *header = log->header;
  if (!header || header->end != LOG_WHOLE)
    return;
  uint32_t total = (uint32_t)sizeof record + padded(size);
  uint32_t at = __atomic_load_n(&header->size, __ATOMIC_RELAXED);
  do {
    enum log_end end = make_room(log, at + total);
    if (end != LOG_WHOLE) {
      header->end = end;
      return;
    }
  } while (!__atomic_compare_exchange_n(&header->size, &at, at + total, true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED));
  struct record *place = (struct record *)((char *)header + at);
  for (size_t i = 0; i < size; i++)
    ((char *)(place + 1))[i] = ((const char *)bytes)[i];
  place->value = record.value;
  place->frame = record.frame;
  place->site = record.site;
  __atomic_thread_fence(__ATOMIC_RELEASE);
  place->kind = record.kind;
}

void log_append_text(struct log *log, enum record_kind kind, uint32_t site, const char *text) {
  size_t size = string_size(text);
  log_append(log, (struct record){(uint8_t)kind, site % LOG_SITE_COUNT, padded(size), 0}, text,
             size);
}

void log_append_test(struct log *log) {
  static struct text text;
  text_set(&text, "");
  text_add_hex(&text, current_attempt());
  text_add(&text, ":");
  text_add_hex(&text, system_time());
  text_add(&text, ":");
  text_add(&text, variable_or_empty(TEST_VARIABLE));
  log_append_text(log, RECORD_TEST, 0, text.bytes);
}
