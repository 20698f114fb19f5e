/* Run files are named LAYOUT-TEST-SLOT.scov, and a process takes the first slot that is not locked.
   So a folder holds as many files for a test as ran at once, and a rebuilt program has other names.

   A mapping holds on to the lock of its file, so the kernel frees the slot however the process
   ends. A new file gets its name only when it is whole. */
#include "runtime/posix/run_file.h"

#include "runtime/posix/module.h"

#include <sys/file.h>
#include <unistd.h>

/* The slot is of no use to this process: try the next. */
#define SLOT_TAKEN (-EEXIST)

static size_t size_of_file(const struct run_header *header) {
  return (size_t)header->hits_offset + header->hits_size;
}

static uint8_t *hits_of(struct run_header *header) {
  return (uint8_t *)header + header->hits_offset;
}

static void unmap_file(struct run_file *file, const struct run_header *sizes) {
  if (file->header)
    SYSTEM(munmap, file->header, size_of_file(sizes));
  file->header = NULL;
}

/* Reading ahead would fill the page cache with the zeros of probes that are never hit. */
static long map_on_demand(void *address, size_t size, long descriptor, size_t offset) {
  long result = system_map(address, size, descriptor, offset);
  if (!is_failure(result))
    SYSTEM(madvise, result, size, MADV_RANDOM);
  return result;
}

static long map_file(struct run_file *file, long descriptor, const struct run_header *wanted) {
  long result = system_reserve(descriptor, size_of_file(wanted));
  if (result == 0)
    result = map_on_demand(NULL, size_of_file(wanted), descriptor, 0);
  if (is_failure(result))
    return result;
  file->header = (struct run_header *)result;
  return 0;
}

static long attach_hits(struct run_header *header, long descriptor) {
  module_add_hits(hits_of(header));
  if (!module_pages() || header->hits_size == 0)
    return 0;
  long result = map_on_demand(module_pages(), header->hits_size, descriptor, header->hits_offset);
  return is_failure(result) ? result : 0;
}

static long publish(long folder, const char *draft, const char *name, bool replaces) {
  long result = replaces ? SYSTEM(renameat, folder, draft, folder, name)
                         : SYSTEM(linkat, folder, draft, folder, name, 0);
#ifdef SYS_renameat2
  enum { NO_REPLACE = 1 };
  if (result == -EPERM && !replaces) /* a file system without hard links */
    result = SYSTEM(renameat2, folder, draft, folder, name, NO_REPLACE);
#endif
  return result;
}

static long create_file(struct run_file *file, long folder, const struct run_header *wanted,
                        const char *test, bool replaces) {
  static struct text draft;
  text_set(&draft, ".draft-");
  text_add_hex(&draft, run_hash(system_time(), &file->owner, sizeof file->owner));
  long descriptor = system_open(folder, draft.bytes, O_RDWR | O_CREAT | O_EXCL);
  if (descriptor < 0)
    return descriptor;
  SYSTEM(flock, descriptor, LOCK_EX | LOCK_NB);
  long result = map_file(file, descriptor, wanted);
  if (result == 0) {
    *file->header = *wanted;
    module_describe(file->header, test);
    result = publish(folder, draft.bytes, file->name.bytes, replaces);
  }
  SYSTEM(unlinkat, folder, draft.bytes, 0);
  if (result == 0)
    result = attach_hits(file->header, descriptor);
  SYSTEM(close, descriptor);
  file->is_new = true;
  return result;
}

static bool is_same_layout(const struct run_header *found, const struct run_header *wanted) {
  return found->magic == RUN_MAGIC && found->version == RUN_VERSION &&
         found->layout == wanted->layout && found->description_size == wanted->description_size &&
         found->checksum == run_checksum(found);
}

/* A file that is in use, damaged or of a later attempt is left as it is. */
static long reuse_file(struct run_file *file, long folder, long descriptor,
                       const struct run_header *wanted, const char *test) {
  if (SYSTEM(flock, descriptor, LOCK_EX | LOCK_NB) < 0 ||
      system_file_size(descriptor) != (long)size_of_file(wanted))
    return SLOT_TAKEN;
  long result = map_file(file, descriptor, wanted);
  if (result < 0)
    return result;
  struct run_header *found = file->header;
  if (!is_same_layout(found, wanted))
    return SLOT_TAKEN;
  if (found->attempt != wanted->attempt) {
    if (found->start > wanted->start)
      return SLOT_TAKEN;
    unmap_file(file, wanted);
    return create_file(file, folder, wanted, test, true);
  }
  if (found->progress == RUN_FINISHED)
    found->progress = RUN_RUNNING;
  else if (found->progress == RUN_RUNNING)
    found->progress = RUN_CUT_SHORT;
  file->is_new = false;
  return attach_hits(found, descriptor);
}

static long take_slot(struct run_file *file, long folder, const struct run_header *wanted,
                      const char *test) {
  long descriptor = system_open(folder, file->name.bytes, O_RDWR | O_NOFOLLOW);
  if (descriptor == -ENOENT)
    return create_file(file, folder, wanted, test, false);
  if (descriptor < 0) /* a link, or another user's file */
    return SYSTEM(faccessat, folder, ".", W_OK | X_OK) == 0 &&
                   (descriptor == -ELOOP || descriptor == -EACCES || descriptor == -EISDIR)
               ? SLOT_TAKEN
               : descriptor;
  long result = reuse_file(file, folder, descriptor, wanted, test);
  SYSTEM(close, descriptor);
  return result;
}

long run_file_open(struct run_file *file, long folder, const struct test *test) {
  if (!text_fits(&test->name))
    return -ENAMETOOLONG;
  static struct run_header wanted = {.magic = RUN_MAGIC,
                                     .version = RUN_VERSION,
                                     .verdict = RUN_NO_VERDICT,
                                     .progress = RUN_RUNNING};
  wanted.attempt = test->attempt;
  wanted.start = test->start;
  module_measure(&wanted, test->name.bytes);
  file->owner = SYSTEM(getpid);
  file->opened = test->attempt ? test->start : system_time();

  long result = SLOT_TAKEN;
  for (unsigned slot = 0; result == SLOT_TAKEN; slot++) {
    text_set(&file->name, "");
    text_add_hex(&file->name, wanted.layout);
    text_add(&file->name, "-");
    text_add_hex(&file->name, run_hash(RUN_HASH_SEED, test->name.bytes, test->name.length));
    text_add(&file->name, test->attempt ? "-attempt-" : "-");
    text_add_hex(&file->name, slot);
    text_add(&file->name, RUN_SUFFIX);
    result = take_slot(file, folder, &wanted, test->name.bytes);
    if (result < 0)
      unmap_file(file, &wanted);
  }
  return result;
}

void run_file_finish(struct run_file *file) {
  struct run_header *header = file->header;
  if (!header)
    return;
  if (!module_pages())
    module_add_hits(hits_of(header));
  if (file->owner == SYSTEM(getpid)) {
    uint64_t now = system_time();
    uint64_t duration = now > file->opened ? now - file->opened : 0;
    if (duration > header->duration)
      header->duration = duration;
    if (header->progress == RUN_RUNNING)
      header->progress = RUN_FINISHED;
  }
  unmap_file(file, header);
}

void run_file_detach(void) {
  struct run_header sizes;
  module_measure(&sizes, "");
  if (module_pages())
    system_map(module_pages(), sizes.hits_size, -1, 0);
  else
    module_clear_hits();
}
